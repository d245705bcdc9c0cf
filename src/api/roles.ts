import { applyDecorators, createParamDecorator, SetMetadata } from '@nestjs/common';
import { ApiExtension } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';

/** Each may do all that those before it may. */
export const ROLES = ['metrics', 'viewer', 'editor', 'admin'] as const;
export type Role = (typeof ROLES)[number];

export const NEEDED_ROLE = Symbol('needed role');

/** The lowest role that may use a route. One that states none is for `admin`. */
export const NeedsRole = (role: Role): MethodDecorator & ClassDecorator =>
  applyDecorators(SetMetadata(NEEDED_ROLE, role), ApiExtension('x-role', role));

export function isAtLeast(role: Role, needed: Role): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(needed);
}

/** Whoever has sent a request. */
export interface KeyHolder {
  /** The key's name, as the history shows it. */
  actor: string;
  role: Role;
  /** Null for a key from the settings. */
  keyId: string | null;
}

export const keyHolders = new WeakMap<FastifyRequest, KeyHolder>();

/** Gives a parameter the request's `KeyHolder`. It is undefined on an open route, and after another credential. */
export const SentBy = createParamDecorator((_: unknown, context) =>
  keyHolders.get(context.switchToHttp().getRequest<FastifyRequest>()),
);
