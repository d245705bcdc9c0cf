import { applyDecorators, HttpCode, HttpException, type Type } from '@nestjs/common';
import { ApiExtraModels, ApiOperation, ApiProperty, ApiResponse, getSchemaPath } from '@nestjs/swagger';

export interface Success<Data> {
  success: true;
  data: Data;
  message?: string;
}

export class Failure {
  @ApiProperty({ type: Boolean, enum: [false] }) success!: false;
  @ApiProperty({ description: 'Names the field or the cause.' }) error!: string;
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

export function failure(error: string, details?: object): Failure {
  return { success: false, error, ...details };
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
