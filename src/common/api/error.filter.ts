import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException, Logger } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { messageOf } from '../text/text.js';
import { failure } from './envelope.js';

/** Puts every error, Fastify's own included, into the failure envelope. */
@Catch()
export class ErrorFilter implements ExceptionFilter {
  private readonly logger = new Logger('Api');

  catch(error: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const status = statusOf(error);
    if (status === undefined) this.logger.error(error);
    const text = status === undefined ? 'Something went wrong here. The log has the details.' : explain(error, status);
    void reply.status(status ?? 500).send(failure(text));
  }
}

function statusOf(error: unknown): number | undefined {
  if (error instanceof HttpException) return error.getStatus();
  const status = (error as { statusCode?: number } | null)?.statusCode ?? 500;
  return status >= 400 && status < 500 ? status : undefined;
}

function explain(error: unknown, status: number): string {
  if (status === 413) return 'The body is too large. The limit is 1 MB.';
  if (status === 415) return 'The content type is not supported. Send JSON with Content-Type: application/json.';
  return messageOf(error);
}
