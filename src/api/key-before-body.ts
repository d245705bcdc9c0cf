import { NotFoundException } from '@nestjs/common';
import { MetadataScanner, ModulesContainer } from '@nestjs/core';
import { type NestFastifyApplication, RouteConfig } from '@nestjs/platform-fastify';
import { ApiKeyGuard, type RouteOwners } from './api-key.guard.js';

/** Nest asks its guards only once a body has been read, which anyone could use to fill the memory. */
export function checkKeyBeforeBody(app: NestFastifyApplication): void {
  tellRoutesTheirOwners(app);
  const guard = app.get(ApiKeyGuard);
  app
    .getHttpAdapter()
    .getInstance()
    .addHook('preParsing', (request, _reply, body, done) => {
      const { method, url, headers, is404, routeOptions } = request;
      const hasBody = Number(headers['content-length']) > 0 || 'transfer-encoding' in headers;
      const { owners = [] } = routeOptions.config as { owners?: RouteOwners };
      const refuse = (error: Error): void => done(is404 ? new NotFoundException(`Cannot ${method} ${url}`) : error);
      if (!hasBody || method === 'GET') done(null, body);
      else guard.assertAdmitted(request, owners, true).then(() => done(null, body), refuse);
    });
}

/** Of a route's decorators, only its config reaches Fastify's hooks. */
function tellRoutesTheirOwners(app: NestFastifyApplication): void {
  const configKey = RouteConfig({}).KEY;
  const controllers = [...app.get(ModulesContainer).values()].flatMap((module) => [...module.controllers.values()]);
  for (const { metatype: controller } of controllers) {
    const methods = controller?.prototype as Record<string, object>;
    for (const handler of new MetadataScanner().getAllMethodNames(methods).map((name) => methods[name] as object)) {
      const config = Reflect.getMetadata(configKey, handler) as object | undefined;
      Reflect.defineMetadata(configKey, { ...config, owners: [handler, controller] }, handler);
    }
  }
}
