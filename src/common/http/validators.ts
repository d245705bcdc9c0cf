import type { IncomingHttpHeaders } from 'node:http';
import { ServiceError } from '../service-error.js';

const MAX_LENGTH = 200;

/** What lets a site answer 304, as the headers that ask it to. */
export type Validators = Partial<Record<'if-none-match' | 'if-modified-since', string>>;

/** Undefined if the reply has none. */
export function validatorsOf({ etag, 'last-modified': modified }: IncomingHttpHeaders): Validators | undefined {
  // A time has only whole seconds, so a tag is better.
  if (etag && etag.length <= MAX_LENGTH) return { 'if-none-match': etag };
  return modified && modified.length <= MAX_LENGTH ? { 'if-modified-since': modified } : undefined;
}

/** Null if the site answers that nothing has changed. */
export async function unlessUnchanged<Result>(
  validators: Validators | undefined,
  pending: Promise<Result>,
): Promise<Result | null> {
  try {
    return await pending;
  } catch (error) {
    if (validators && error instanceof ServiceError && error.failure.status === 304) return null;
    throw error;
  }
}
