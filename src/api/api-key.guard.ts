import {
  applyDecorators,
  type CanActivate,
  type ExecutionContext,
  Injectable,
  SetMetadata,
  type Type,
  UnauthorizedException,
} from '@nestjs/common';
import { ModuleRef, Reflector } from '@nestjs/core';
import { ApiSecurity } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { AdminKeys } from './admin-keys.js';

const OPEN = Symbol('open');

/** Marks a route that needs no key. Every other route is closed. */
export const Open = (): MethodDecorator & ClassDecorator => applyDecorators(SetMetadata(OPEN, true), ApiSecurity({}));

const OTHER_CREDENTIAL = Symbol('other credential');

/** Another way into a route than the admin key. */
export interface OtherCredential {
  admits(request: FastifyRequest): boolean;
}

/** `credential` must be a provider. */
export const AlsoAdmits = (credential: Type<OtherCredential>): MethodDecorator & ClassDecorator =>
  SetMetadata(OTHER_CREDENTIAL, credential);

@Injectable()
export class ApiKeyGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly adminKeys: AdminKeys,
    private readonly modules: ModuleRef,
  ) {}

  canActivate(context: ExecutionContext): boolean {
    const route = [context.getHandler(), context.getClass()];
    if (this.reflector.getAllAndOverride<boolean>(OPEN, route)) return true;
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    if (offeredKeys(request).some((key) => this.adminKeys.accepts(key))) return true;
    const credential = this.reflector.getAllAndOverride<Type<OtherCredential> | undefined>(OTHER_CREDENTIAL, route);
    if (credential && this.modules.get(credential, { strict: false }).admits(request)) return true;
    throw new UnauthorizedException('The API key is missing or wrong. Send it in X-API-Key or as a Bearer token.');
  }
}

export function offeredKeys({ headers }: FastifyRequest): string[] {
  const bearer = /^bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
  return [headers['x-api-key'], bearer].filter((key) => typeof key === 'string');
}

/** @deprecated Use `OtherCredential`. */
export type Admission = OtherCredential;
