import { createHash } from 'node:crypto';

/** Stands for a text where all that matters is whether it has changed. */
export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 12);
}
