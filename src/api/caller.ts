import { HttpException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

/** The status by which proxies log a caller that has left. Nobody receives it. */
const CALLER_LEFT = 499;

/** For long work whose only product is its reply. */
export function untilCallerLeaves({ raw }: FastifyReply): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => controller.abort(new HttpException('The caller has left.', CALLER_LEFT));
  if (raw.destroyed) abort();
  raw.once('close', abort);
  return controller.signal;
}
