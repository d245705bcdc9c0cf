import { open } from 'node:fs/promises';
import { avif } from './avif.js';
import type { SummedPart } from './checksums.js';
import { FileCursor } from './file-cursor.js';
import { gif } from './gif.js';
import type { ImageExtension, ImageSize } from './image-format.js';
import { jpeg } from './jpeg.js';
import { png } from './png.js';
import { CutOffError, DamagedError } from './structure-errors.js';
import { webp } from './webp.js';

export type { ImageExtension };

const FORMATS = [jpeg, png, webp, gif, avif];
const HEAD_BYTES = 1024;
const HTML_TAG = /<(!doctype html|html|head|body|title|script|meta|div|h1|br|p)[\s/>]/i;

export interface ImageFacts {
  extension: ImageExtension;
  size: ImageSize | null;
}

/** The message completes the sentence "Page 3 ...". */
export class InvalidImageError extends Error {
  override readonly name = 'InvalidImageError';

  /** `extension` is that of the type which the file begins as, if any. */
  constructor(
    message: string,
    options?: ErrorOptions,
    readonly extension?: ImageExtension,
  ) {
    super(message, options);
  }
}

/** Like `examineImage`, for a caller that needs only the type. */
export async function inspectImage(path: string): Promise<ImageExtension> {
  return (await examineImage(path)).extension;
}

/**
 * Tells the type and size of an image, given by its path or its bytes, and checks that its structure is whole.
 * Pixels are not decoded. Bytes after the image are allowed, because sites append them.
 * `onSummed` hears of each checksum that is computed on the way.
 * @throws InvalidImageError if it is not a complete image of a known type. Disk errors pass through as they are.
 */
export async function examineImage(image: string | Buffer, onSummed?: (part: SummedPart) => void): Promise<ImageFacts> {
  if (typeof image !== 'string') return examine(new FileCursor(image, image.length, onSummed));
  const file = await open(image);
  try {
    return await examine(new FileCursor(file, (await file.stat()).size, onSummed));
  } finally {
    await file.close();
  }
}

async function examine(cursor: FileCursor): Promise<ImageFacts> {
  if (cursor.size === 0) throw new InvalidImageError('is empty');
  const buffered = await cursor.peekAtLeast(Math.min(cursor.size, HEAD_BYTES));
  const head = buffered.subarray(0, HEAD_BYTES);
  const format = FORMATS.find((candidate) => candidate.recognises(head));
  if (!format) throw new InvalidImageError(describeUnknownFile(head));

  const { extension, noun } = format;
  try {
    return { extension, size: await format.walk(cursor) };
  } catch (cause) {
    if (cause instanceof CutOffError) throw new InvalidImageError(`is ${noun} that is cut off`, { cause }, extension);
    if (cause instanceof DamagedError) {
      throw new InvalidImageError(`is ${noun} that is damaged (${cause.message})`, { cause }, extension);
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
