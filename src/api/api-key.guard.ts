import {
  applyDecorators,
  type CanActivate,
  type ExecutionContext,
  Injectable,
  Logger,
  NotFoundException,
  type OnModuleInit,
  type Type,
  UnauthorizedException,
} from '@nestjs/common';
import { HttpAdapterHost, ModuleRef, Reflector } from '@nestjs/core';
import { ApiSecurity } from '@nestjs/swagger';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { MINUTE_MS } from '../common/time/clock.js';
import { AdminKeys } from './admin-keys.js';

const OPEN = Symbol('open');

/** On a class it marks each method too, since before Nest takes over, only a route's handler is known. */
function markRoutes(key: symbol, value: unknown): MethodDecorator & ClassDecorator {
  return (target: object, name?: string | symbol, method?: PropertyDescriptor) => {
    const ofClass =
      name === undefined ? Object.values(Object.getOwnPropertyDescriptors((target as Type).prototype)) : [];
    for (const { value: handler } of method ? [method] : ofClass) {
      if (typeof handler === 'function' && (method || !Reflect.hasOwnMetadata(key, handler)))
        Reflect.defineMetadata(key, value, handler);
    }
  };
}

/** Marks a route that needs no key. Every other route is closed. */
export const Open = (): MethodDecorator & ClassDecorator => applyDecorators(markRoutes(OPEN, true), ApiSecurity({}));

const OTHER_CREDENTIAL = Symbol('other credential');

/** Another way into a route than the admin key. */
export interface OtherCredential {
  admits(request: FastifyRequest): boolean;
  /** For one that covers the body: whether the headers make that worth reading. */
  mayAdmit?(request: FastifyRequest): boolean;
}

/** `credential` must be a provider. */
export const AlsoAdmits = (credential: Type<OtherCredential>): MethodDecorator & ClassDecorator =>
  markRoutes(OTHER_CREDENTIAL, credential);

@Injectable()
export class ApiKeyGuard implements CanActivate, OnModuleInit {
  private readonly logger = new Logger('Api');
  private refusals = { count: 0, loggedAtMs: -Infinity };

  constructor(
    private readonly reflector: Reflector,
    private readonly adminKeys: AdminKeys,
    private readonly modules: ModuleRef,
    private readonly http: HttpAdapterHost,
  ) {}

  /** Nest asks its guards only once a body has been read, which anyone could use to fill the memory. */
  onModuleInit(): void {
    // The `sync` command has no server.
    const fastify = (
      this.http.httpAdapter as HttpAdapterHost['httpAdapter'] | undefined
    )?.getInstance<FastifyInstance>();
    fastify?.addHook('preParsing', (request, _reply, body, done) => {
      const { method, url, headers, is404, routeOptions } = request;
      const hasBody = Number(headers['content-length']) > 0 || 'transfer-encoding' in headers;
      if (!hasBody || method === 'GET' || this.admits(request, [routeOptions.handler], true)) done(null, body);
      else done(is404 ? new NotFoundException(`Cannot ${method} ${url}`) : this.refusal(request));
    });
  }

  canActivate(context: ExecutionContext): boolean {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    if (this.admits(request, [context.getHandler(), context.getClass()], false)) return true;
    throw this.refusal(request);
  }

  private admits(
    request: FastifyRequest,
    route: Parameters<Reflector['getAllAndOverride']>[1],
    isBeforeBody: boolean,
  ): boolean {
    if (this.reflector.getAllAndOverride<boolean>(OPEN, route)) return true;
    if (offeredKeys(request).some((key) => this.adminKeys.accepts(key))) return true;
    const type = this.reflector.getAllAndOverride<Type<OtherCredential> | undefined>(OTHER_CREDENTIAL, route);
    const credential = type && this.modules.get(type, { strict: false });
    if (!credential) return false;
    return isBeforeBody ? (credential.mayAdmit?.(request) ?? true) : credential.admits(request);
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
