import {
  type ArgumentsHost,
  Catch,
  type ExceptionFilter,
  HttpException,
  Logger,
  PayloadTooLargeException,
} from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { codeOf, messageOf } from '../common/text/text.js';
import { DatabaseOutageError } from '../database/engine.js';
import { fileLimitOf, takesFile } from './bodies.js';
import { DetailedException, failure } from './envelope.js';

/** Puts every error, Fastify's own included, into the failure envelope. */
@Catch()
export class ErrorFilter implements ExceptionFilter {
  private readonly logger = new Logger('Api');

  catch(error: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const request = host.switchToHttp().getRequest<FastifyRequest>();
    const status = statusOf(error);
    if (status === undefined || error instanceof DatabaseOutageError) this.logger.error(error);
    const text =
      status === undefined ? 'Something went wrong here. The log has the details.' : explain(error, status, request);
    void reply
      .status(status ?? 500)
      .send(failure(text, error instanceof DetailedException ? error.details : undefined, status ?? 500));
  }
}

function statusOf(error: unknown): number | undefined {
  if (error instanceof HttpException) return error.getStatus();
  if (error instanceof DatabaseOutageError) return 503;
  const status = (error as { statusCode?: number } | null)?.statusCode ?? 500;
  return status >= 400 && status < 500 ? status : undefined;
}

function explain(error: unknown, status: number, request: FastifyRequest): string {
  const [limit, type] = takesFile(request)
    ? [fileLimitOf(request.routeOptions.config).description, 'text/csv']
    : ['1 MB', 'application/json'];
  if (error instanceof DatabaseOutageError) return 'The database cannot be used just now. Try again shortly.';
  if (codeOf(error) === 'FST_ERR_CTP_INVALID_JSON_BODY') return 'The body is not valid JSON.';
  // Bytes that are not UTF-8 change their length when they are read.
  if (codeOf(error) === 'FST_ERR_CTP_INVALID_CONTENT_LENGTH') return 'The body is not valid JSON in UTF-8.';
  if (status === 413 && !(error instanceof PayloadTooLargeException)) {
    return `The body is too large. The limit is ${limit}.`;
  }
  if (status === 415) return `The content type is not supported. Send the body with Content-Type: ${type}.`;
  return messageOf(error);
}
