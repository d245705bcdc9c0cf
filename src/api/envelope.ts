import { applyDecorators, HttpCode, HttpException, HttpStatus, type Type } from '@nestjs/common';
import {
  ApiExtraModels,
  ApiOperation,
  ApiProperty,
  ApiPropertyOptional,
  ApiResponse,
  getSchemaPath,
} from '@nestjs/swagger';

const FIELD_STATUSES = [400, 409, 422];

export interface Success<Data> {
  success: true;
  data: Data;
  message?: string;
}

export class Failure {
  @ApiProperty({ type: Boolean, enum: [false] }) success!: false;
  @ApiProperty({ description: 'Names the field or the cause.' }) error!: string;
  @ApiProperty({ description: 'For programs: such as `invalid_field`, `unknown_field`, `conflict` or `not_found`.' })
  code!: string;
  @ApiPropertyOptional({ description: 'The first field that is wrong, if one is.' }) field?: string;
}

/** A refusal whose reply has fields beside `error`. */
export class DetailedException extends HttpException {
  constructor(
    status: number,
    message: string,
    readonly details: object,
  ) {
    super(message, status);
  }
}

export function ok<Data>(data: Data, message?: string): Success<Data> {
  return { success: true, data, message };
}

export function failure(error: string, details?: object, status = 400): Failure {
  // A message about a field begins with its name, and every other with a capital or a domain.
  const [, unknown, field] =
    (FIELD_STATUSES.includes(status) && /^(Unknown field: )?([a-z]\w*)(?=[ ,]|\.$)/.exec(error)) || [];
  const ofField = field && status === 400 ? (unknown ? 'unknown_field' : 'invalid_field') : undefined;
  return { success: false, error, code: ofField ?? HttpStatus[status]?.toLowerCase() ?? 'error', field, ...details };
}

/** Sets a route's status, and documents it with `data` inside the envelope. */
export function Answers(status: number, data: Type, summary: string): MethodDecorator {
  const properties = {
    success: { type: 'boolean', enum: [true] },
    data: { $ref: getSchemaPath(data) },
    message: { type: 'string' },
  };
  return applyDecorators(
    HttpCode(status),
    ApiOperation({ summary }),
    ApiExtraModels(data),
    ApiResponse({
      status,
      description: 'Done.',
      schema: { type: 'object', required: ['success', 'data'], properties },
    }),
    ApiResponse({ status: '4XX', description: 'Refused; nothing was changed.', type: Failure }),
  );
}
