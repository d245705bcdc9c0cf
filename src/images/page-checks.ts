import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { groupBy, lowest } from '../common/lists.js';
import type { SummedPart } from './checksums.js';
import { examineImage, type ImageExtension, InvalidImageError } from './inspect-image.js';

/** Both sides must be this short, since a strip's last slice may be one pixel high. */
const MAX_BLANK_PIXELS = 4;
export const COMPARED_BYTES = 32 * 1024;
const SHA_256 = /(?<![\da-f])[\da-f]{64}(?![\da-f])/i;

export interface CheckedPage {
  extension: ImageExtension;
  isBlank: boolean;
  /** Its SHA-256, if only that shows it to be the page as it was uploaded. */
  proof?: string;
}

/** Enough to tell that two pages are the same picture. */
export interface PageContent {
  bytes: number;
  crc: number;
}

export type JudgedPage = Omit<CheckedPage, 'extension'> & PageContent;

/** Compressed pictures of one size that end alike are the same, so the rest need not be summed. */
export function contentOf(bytes: number, end: Buffer): PageContent {
  return { bytes, crc: crc32(end.subarray(-COMPARED_BYTES)) };
}

/** MangaDex puts a page's SHA-256 in its name, and so do we for a page that needs the proof. */
export function checksumIn(fileName: string): string | undefined {
  return SHA_256.exec(fileName)?.[0].toLowerCase();
}

/**
 * Checks a page, given by its path or its bytes. One that matches its `checksum` is whole, whatever its structure.
 * @throws InvalidImageError
 */
export async function checkPage(
  image: string | Buffer,
  checksum?: string,
  onSummed?: (part: SummedPart) => void,
): Promise<CheckedPage> {
  const isProven = async (): Promise<boolean> => checksum !== undefined && (await sha256Of(image)) === checksum;
  try {
    const { extension, size } = await examineImage(image, onSummed);
    const isBlank = size !== null && Math.max(size.width, size.height) <= MAX_BLANK_PIXELS;
    return { extension, isBlank, proof: isBlank && (await isProven()) ? checksum : undefined };
  } catch (error) {
    if (!(error instanceof InvalidImageError) || !error.extension || !(await isProven())) throw error;
    return { extension: error.extension, isBlank: false, proof: checksum };
  }
}

async function sha256Of(image: string | Buffer): Promise<string> {
  return createHash('sha256')
    .update(typeof image === 'string' ? await readFile(image) : image)
    .digest('hex');
}

/** How often the one value occurs that stands for most of the pages; 0 if there is none. */
export function countOfDominant(values: readonly unknown[]): number {
  const same = lowest(groupBy(values, (value) => value).values(), ({ length }) => [-length]) ?? [];
  // A credit page may stand at both ends.
  const closing = values.length > 2 && values[0] === same[0] && values.at(-1) === same[0] ? 1 : 0;
  const count = same.length - closing;
  return count > 1 && count * 2 > values.length - closing ? same.length : 0;
}

/** Why these pages are no chapter, as a clause; null if they may be one. */
export function flawOf(pages: readonly JudgedPage[]): string | null {
  const blanks = pages.filter(({ isBlank }) => isBlank);
  const unproven = blanks.filter(({ proof }) => !proof);
  // One blank at either end is a spacer or a visit counter. Anywhere else, it stands in for a page.
  const isSpacer = unproven.length === 1 && (unproven[0] === pages[0] || unproven[0] === pages.at(-1));
  if (blanks.length * 2 > pages.length || (unproven.length > 0 && !isSpacer)) {
    const which = blanks.length === 1 ? 'is a blank' : 'are blanks';
    return `${blanks.length} of its ${pages.length} pages ${which} of a pixel or so`;
  }
  const repeats = countOfDominant(pages.map(({ bytes, crc }) => `${bytes} ${crc}`));
  return repeats > 0 ? `${repeats} of its ${pages.length} pages are one and the same picture` : null;
}
