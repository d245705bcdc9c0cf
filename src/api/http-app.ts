import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { PRODUCT_NAME, PRODUCT_VERSION } from '../common/product.js';
import { MINUTE_MS } from '../common/time/clock.js';
import type { Settings } from '../config/settings.js';
import { acceptBodies, MAX_BODY_BYTES } from './bodies.js';
import { failure } from './envelope.js';
import { checkKeyBeforeBody } from './key-before-body.js';

export function createHttpAdapter(): FastifyAdapter {
  const adapter = new FastifyAdapter({
    bodyLimit: MAX_BODY_BYTES,
    // For a request to arrive: enough for the largest import on a slow line.
    requestTimeout: 2 * MINUTE_MS,
    routerOptions: { maxParamLength: 300, ignoreTrailingSlash: true },
    // By the time the server closes, work has ended, and only event streams and idle clients are left.
    forceCloseConnections: true,
    frameworkErrors: (error: FastifyError, _: FastifyRequest, reply: FastifyReply) =>
      void reply.status(400).send(failure(error.message)),
  });
  acceptBodies(adapter.getInstance());
  adapter.getInstance().addHook('onSend', (_request, reply, payload, done) => {
    reply.header('x-content-type-options', 'nosniff');
    done(null, payload);
  });
  // Swagger finds the API relative to its own address, which must therefore not lie a folder deeper.
  adapter.getInstance().addHook('onRequest', (request, reply, done) => {
    if (/^\/docs\/(index\.html)?(\?|$)/.test(request.url)) void reply.redirect('../docs');
    else done();
  });
  return adapter;
}

/** The early key check, CORS and Swagger. Call it before the app listens. */
export function configureHttp(app: NestFastifyApplication, { corsOrigins }: Settings): void {
  checkKeyBeforeBody(app);
  if (corsOrigins.length > 0) {
    app.enableCors({
      origin: corsOrigins.includes('*') ? '*' : corsOrigins,
      methods: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
    });
  }
  SwaggerModule.setup('docs', app, () => describeApi(app), {
    customSiteTitle: `${PRODUCT_NAME} API`,
    raw: ['json'],
    // Swagger would otherwise show a badge from another host.
    swaggerOptions: { validatorUrl: null, showExtensions: true },
  });
}

export function describeApi(app: NestFastifyApplication): OpenAPIObject {
  const config = new DocumentBuilder()
    .setTitle(PRODUCT_NAME)
    .setDescription('Keeps a manga library in step with its sources.')
    .setVersion(PRODUCT_VERSION)
    // Relative, so that "Try it out" works behind a proxy and under a sub-path.
    .addServer('.')
    .addApiKey({ type: 'apiKey', in: 'header', name: 'X-API-Key' }, 'key')
    .addBearerAuth()
    .addSecurityRequirements('key')
    .addSecurityRequirements('bearer')
    .build();
  return SwaggerModule.createDocument(app, config);
}
