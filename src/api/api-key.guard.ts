import {
  applyDecorators,
  type CanActivate,
  type ExecutionContext,
  Injectable,
  Logger,
  SetMetadata,
  type Type,
  UnauthorizedException,
} from '@nestjs/common';
import { ModuleRef, Reflector } from '@nestjs/core';
import { ApiSecurity } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { MINUTE_MS } from '../common/time/clock.js';
import { AdminKeys } from './admin-keys.js';

const OPEN = Symbol('open');

/** Marks a route that needs no key. Every other route is closed. */
export const Open = (): MethodDecorator & ClassDecorator => applyDecorators(SetMetadata(OPEN, true), ApiSecurity({}));

const OTHER_CREDENTIAL = Symbol('other credential');

/** Another way into a route than the admin key. */
export interface OtherCredential {
  admits(request: FastifyRequest): boolean;
  /** For one that covers the body: whether the headers make that worth reading. */
  mayAdmit?(request: FastifyRequest): boolean;
}

/** `credential` must be a provider. */
export const AlsoAdmits = (credential: Type<OtherCredential>): MethodDecorator & ClassDecorator =>
  SetMetadata(OTHER_CREDENTIAL, credential);

/** A route's method and its controller, either of which may say who is let in. */
export type RouteOwners = Parameters<Reflector['getAllAndOverride']>[1];

@Injectable()
export class ApiKeyGuard implements CanActivate {
  private readonly logger = new Logger('Api');
  private refusals = { count: 0, loggedAtMs: -Infinity };

  constructor(
    private readonly reflector: Reflector,
    private readonly adminKeys: AdminKeys,
    private readonly modules: ModuleRef,
  ) {}

  canActivate(context: ExecutionContext): boolean {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    if (this.admits(request, [context.getHandler(), context.getClass()])) return true;
    throw this.refusal(request);
  }

  admits(request: FastifyRequest, route: RouteOwners, isBeforeBody = false): boolean {
    if (this.reflector.getAllAndOverride<boolean>(OPEN, route)) return true;
    if (offeredKeys(request).some((key) => this.adminKeys.accepts(key))) return true;
    const type = this.reflector.getAllAndOverride<Type<OtherCredential> | undefined>(OTHER_CREDENTIAL, route);
    const credential = type && this.modules.get(type, { strict: false });
    if (!credential) return false;
    return isBeforeBody ? (credential.mayAdmit?.(request) ?? true) : credential.admits(request);
  }

  /** Wrong keys get one line a minute at most. */
  refusal(request: FastifyRequest): UnauthorizedException {
    const isWrong = offeredKeys(request).length > 0;
    if (isWrong) this.refusals.count++;
    if (isWrong && performance.now() - this.refusals.loggedAtMs > MINUTE_MS) {
      this.logger.warn(`${this.refusals.count} request(s) had a wrong key, the last from ${request.ip}.`);
      this.refusals = { count: 0, loggedAtMs: performance.now() };
    }
    return new UnauthorizedException('The API key is missing or wrong. Send it in X-API-Key or as a Bearer token.');
  }
}

export function offeredKeys({ headers }: FastifyRequest): string[] {
  const bearer = /^bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
  return [headers['x-api-key'], bearer].filter((key) => typeof key === 'string');
}

/** @deprecated Use `OtherCredential`. */
export type Admission = OtherCredential;
