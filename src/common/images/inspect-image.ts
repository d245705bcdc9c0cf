import { open } from 'node:fs/promises';
import { avif } from './avif.js';
import { FileCursor } from './file-cursor.js';
import { gif } from './gif.js';
import type { ImageExtension } from './image-format.js';
import { jpeg } from './jpeg.js';
import { png } from './png.js';
import { CutOffError, DamagedError } from './structure-errors.js';
import { webp } from './webp.js';

export type { ImageExtension };

const FORMATS = [jpeg, png, webp, gif, avif];
const HEAD_BYTES = 1024;
const HTML_TAG = /<(!doctype html|html|head|body|title|script|meta|div|h1|br|p)[\s/>]/i;

/** The message completes the sentence "Page 3 ...". */
export class InvalidImageError extends Error {
  override readonly name = 'InvalidImageError';
}

/**
 * Tells an image's type from its bytes, and checks that its structure is whole. Pixels are not decoded.
 * Bytes after the image are allowed, because sites append them.
 * @throws InvalidImageError if the file is not a complete image of a known type. Disk errors pass through as they are.
 */
export async function inspectImage(path: string): Promise<ImageExtension> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    if (size === 0) throw new InvalidImageError('is empty');
    return await inspect(new FileCursor(file, size));
  } finally {
    await file.close();
  }
}

async function inspect(cursor: FileCursor): Promise<ImageExtension> {
  const buffered = await cursor.peekAtLeast(Math.min(cursor.size, HEAD_BYTES));
  const head = buffered.subarray(0, HEAD_BYTES);
  const format = FORMATS.find((candidate) => candidate.recognises(head));
  if (!format) throw new InvalidImageError(describeUnknownFile(head));

  try {
    await format.walk(cursor);
    return format.extension;
  } catch (cause) {
    if (cause instanceof CutOffError) {
      throw new InvalidImageError(`is ${format.noun} that is cut off`, { cause });
    }
    if (cause instanceof DamagedError) {
      throw new InvalidImageError(`is ${format.noun} that is damaged (${cause.message})`, { cause });
    }
    throw cause;
  }
}

/** Sites often answer a request for an image with an error page, and status 200. */
function describeUnknownFile(head: Buffer): string {
  const text = head.toString('utf8').trimStart();
  if (text.startsWith('<') && !text.startsWith('<svg') && HTML_TAG.test(text)) return 'is a web page, not an image';
  return 'is not a JPEG, PNG, WebP, GIF or AVIF image';
}
