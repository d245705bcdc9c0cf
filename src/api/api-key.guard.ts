import {
  applyDecorators,
  type CanActivate,
  type ExecutionContext,
  ForbiddenException,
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
import { ADMIN, AdminKeys } from './admin-keys.js';
import { NamedKeys } from './keys/named-keys.js';
import { isAtLeast, type KeyHolder, keyHolders, NEEDED_ROLE, type Role } from './roles.js';

const OPEN = Symbol('open');

/** Marks a route that needs no key. Every other route is closed. */
export const Open = (): MethodDecorator & ClassDecorator => applyDecorators(SetMetadata(OPEN, true), ApiSecurity({}));

const OTHER_CREDENTIAL = Symbol('other credential');

/** Another way into a route than an API key. */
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
    private readonly namedKeys: NamedKeys,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    await this.assertAdmitted(context.switchToHttp().getRequest<FastifyRequest>(), [
      context.getHandler(),
      context.getClass(),
    ]);
    return true;
  }

  /** @throws HttpException */
  async assertAdmitted(request: FastifyRequest, route: RouteOwners, isBeforeBody = false): Promise<void> {
    if (this.reflector.getAllAndOverride<boolean>(OPEN, route)) return;
    const holder = await this.holderOf(request);
    const needed = this.reflector.getAllAndOverride<Role | undefined>(NEEDED_ROLE, route) ?? 'admin';
    if (holder && isAtLeast(holder.role, needed)) return void keyHolders.set(request, holder);
    const type = this.reflector.getAllAndOverride<Type<OtherCredential> | undefined>(OTHER_CREDENTIAL, route);
    const credential = type && this.modules.get(type, { strict: false });
    if (credential && (isBeforeBody ? (credential.mayAdmit?.(request) ?? true) : credential.admits(request))) return;
    if (!holder) throw this.refusal(request);
    throw new ForbiddenException(
      `This needs the role ${needed}, and the key "${holder.actor}" has the role ${holder.role}.`,
    );
  }

  private async holderOf(request: FastifyRequest): Promise<KeyHolder | null> {
    const offered = offeredKeys(request);
    if (offered.some((key) => this.adminKeys.accepts(key))) return ADMIN;
    for (const key of offered) {
      const holder = await this.namedKeys.holderOf(key);
      if (holder) return holder;
    }
    return null;
  }

  /** Wrong keys get one line a minute at most. */
  private refusal(request: FastifyRequest): UnauthorizedException {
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
