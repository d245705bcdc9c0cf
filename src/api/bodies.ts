import { PayloadTooLargeException, UnsupportedMediaTypeException } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { IMPORT_BYTES, type SizeLimit } from '../common/size-limits.js';

export const MAX_BODY_BYTES = 1024 * 1024;

/** A route's limit for files is far more than JSON can be parsed in without stalling other requests. */
const MAX_JSON_MB = 5;

export const FILE_TYPES = ['text/csv', 'text/plain'];

const rawBodies = new WeakMap<FastifyRequest, string>();

/** The bytes of a JSON body as they were sent, which is what a signature covers. */
export function rawBodyOf(request: FastifyRequest): Buffer {
  return Buffer.from(rawBodies.get(request) ?? '');
}

/** True for a route marked with `@RouteConfig({ takesFile: true })`, which gets its body as bytes. */
export function takesFile({ routeOptions }: FastifyRequest): boolean {
  return 'takesFile' in routeOptions.config;
}

/** A route that takes a file may give its own `fileLimit`. */
export function fileLimitOf(config: object): SizeLimit {
  return (config as { fileLimit?: SizeLimit }).fileLimit ?? IMPORT_BYTES;
}

/** Fastify's own parser would refuse the empty body that clients send to actions. */
export function acceptBodies(fastify: FastifyInstance): void {
  fastify.addHook('onRoute', (route) => {
    if (route.config && 'takesFile' in route.config) route.bodyLimit = fileLimitOf(route.config).max;
  });
  fastify.removeAllContentTypeParsers();
  // A field named `__proto__` or `constructor` is refused later, by its name.
  const parseJson = fastify.getDefaultJsonParser('ignore', 'ignore');
  fastify.addContentTypeParser('application/json', { parseAs: 'string' }, (request, text: string, done) => {
    if (Buffer.byteLength(text) > MAX_JSON_MB * 1024 * 1024) {
      done(
        new PayloadTooLargeException(`The body is too large. The limit for JSON is ${MAX_JSON_MB} MB. Send a file.`),
      );
      return;
    }
    rawBodies.set(request, text);
    if (text.trim() === '') done(null);
    else void parseJson(request, text, done);
  });
  // Browsers and spreadsheets call a CSV many things, so a file's type is not believed either way.
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (request, body: Buffer, done) => {
    if (takesFile(request)) done(null, body);
    else done(body.length > 0 ? new UnsupportedMediaTypeException() : null);
  });
}
