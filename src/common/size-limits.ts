import { FinalError } from './service-error.js';

export const MB = 1024 * 1024;

export interface SizeLimit {
  max: number;
  /** Completes "… is over". */
  description: string;
}

export const PAGE_BYTES: SizeLimit = { max: 50 * MB, description: 'the limit of 50 MB for a page' };
export const DOCUMENT_BYTES: SizeLimit = { max: 20 * MB, description: 'the limit of 20 MB for a document' };
export const CHAPTER_BYTES: SizeLimit = { max: 2048 * MB, description: 'the limit of 2 GB for a chapter' };
export const IMPORT_BYTES: SizeLimit = { max: 20 * MB, description: '20 MB' };
export const CHAPTER_PAGES: SizeLimit = { max: 2000, description: 'the limit of 2,000 pages for a chapter' };
export const SERIES_CHAPTERS: SizeLimit = { max: 20_000, description: 'the limit of 20,000 chapters for a series' };

export class TooLargeError extends FinalError {}

export function assertWithin(limit: SizeLimit, amount: number, what: string): void {
  if (amount > limit.max) throw new TooLargeError(`${what} is over ${limit.description}.`);
}

/** Passes a stream on, and stops it as soon as it has gone past the limit. */
export async function* limitBytes(
  chunks: AsyncIterable<Buffer>,
  limit: SizeLimit,
  what: string,
): AsyncIterable<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    assertWithin(limit, bytes, what);
    yield chunk;
  }
}
