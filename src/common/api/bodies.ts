import { BadRequestException, UnsupportedMediaTypeException } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { IMPORT_BYTES } from '../size-limits.js';
import { decodeText } from '../text/decode-text.js';
import { messageOf } from '../text/text.js';

export const MAX_BODY_BYTES = 1024 * 1024;

export const FILE_TYPES = ['text/csv', 'text/plain'];

const rawBodies = new WeakMap<FastifyRequest, Buffer>();

/** The bytes of a JSON body as they were sent, which is what a signature covers. */
export function rawBodyOf(request: FastifyRequest): Buffer {
  return rawBodies.get(request) ?? Buffer.alloc(0);
}

/** True for a route marked with `@RouteConfig({ takesFile: true })`, which gets its body as bytes. */
export function takesFile({ routeOptions }: FastifyRequest): boolean {
  return 'takesFile' in routeOptions.config;
}

/** Replaces Fastify's parsers, which refuse the empty body that clients send to actions. */
export function acceptBodies(fastify: FastifyInstance): void {
  fastify.addHook('onRoute', (route) => {
    if (route.config && 'takesFile' in route.config) route.bodyLimit = IMPORT_BYTES.max;
  });
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('application/json', { parseAs: 'buffer' }, (request, body: Buffer, done) => {
    rawBodies.set(request, body);
    const text = decodeText(body).trim();
    try {
      done(null, text ? JSON.parse(text) : undefined);
    } catch (error) {
      done(new BadRequestException(`The body is not valid JSON: ${messageOf(error)}`));
    }
  });
  // Browsers and spreadsheets call a CSV many things, so a file's type is not believed either way.
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (request, body: Buffer, done) => {
    if (takesFile(request)) done(null, body);
    else done(body.length > 0 ? new UnsupportedMediaTypeException() : null);
  });
}
