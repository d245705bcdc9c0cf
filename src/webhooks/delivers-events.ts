import { applyDecorators } from '@nestjs/common';
import { ApiExtraModels, ApiOperation, getSchemaPath } from '@nestjs/swagger';
import { DELIVERED_EVENT_SCHEMAS, STREAMED_EVENT_SCHEMAS } from '../events/event-schemas.js';

const SIGNATURE_HEADERS = ['webhook-id', 'webhook-timestamp', 'webhook-signature'];

/** Documents the calls that follow from a route. Put it below `Answers`, whose summary it would otherwise blank. */
export function DeliversEvents(): MethodDecorator {
  const schema = { oneOf: DELIVERED_EVENT_SCHEMAS.map((event) => ({ $ref: getSchemaPath(event) })) };
  const post = {
    summary: 'An event, in the format `standard`',
    security: [],
    parameters: SIGNATURE_HEADERS.map((name) => ({
      name,
      in: 'header' as const,
      required: true,
      schema: { type: 'string' },
    })),
    requestBody: { required: true, content: { 'application/json': { schema } } },
    responses: {
      '2XX': { description: 'It has arrived.' },
      '410': { description: 'Disables the subscription.' },
      default: { description: 'It is tried again.' },
    },
  };
  return applyDecorators(
    ApiExtraModels(...DELIVERED_EVENT_SCHEMAS, ...STREAMED_EVENT_SCHEMAS),
    ApiOperation({ callbacks: { event: { '{$request.body#/url}': { post } } } }),
  );
}
