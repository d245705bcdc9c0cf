import { BadRequestException } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { decodeText } from '../text/decode-text.js';
import { messageOf } from '../text/text.js';

/** Replaces Fastify's JSON parser, which refuses the empty body that clients send to actions. */
export function acceptJsonBodies(fastify: FastifyInstance): void {
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_request, body: Buffer, done) => {
    const text = decodeText(body).trim();
    try {
      done(null, text ? JSON.parse(text) : undefined);
    } catch (error) {
      done(new BadRequestException(`The body is not valid JSON: ${messageOf(error)}`));
    }
  });
}
