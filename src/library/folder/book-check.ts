import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { entriesOf } from '../../common/files/files.js';
import { isUnsupportedZip, readZip } from '../../common/files/zip.js';
import { readBytes } from '../../common/http/http-body.js';
import { PAGE_BYTES } from '../../common/size-limits.js';
import { decodeMarkup } from '../../common/text/decode-text.js';
import { isSystemError, messageOf } from '../../common/text/text.js';
import { InvalidImageError } from '../../images/inspect-image.js';
import { checkPage, checksumIn, contentOf, flawOf, type JudgedPage } from '../../images/page-checks.js';
import { isComicInfoName, readComicInfo } from './comic-info.js';
import { isImageName } from './names.js';

/** Image types that other tools store and that cannot be checked here. They are no damage. */
const UNCHECKED_TYPE = /\.(?:jxl|bmp|tiff?|hei[cf]|jp2)$/i;

const THUMBNAIL_FOLDER = /(?:^|\/)(?:__MACOSX|@eaDir|\.thumbnails)\//;

interface BookFile {
  name: string;
  read(): Promise<Buffer>;
}

/**
 * Reads all of an archive or a folder of images, one file at a time and in memory. Says what is wrong, or gives null.
 * Undefined means that it cannot tell.
 * @throws the disk's errors, and the signal's reason.
 */
export async function findDamage(
  path: string,
  isImageFolder: boolean,
  signal?: AbortSignal,
): Promise<string | null | undefined> {
  try {
    return await (isImageFolder ? checkFiles(await filesIn(path), signal) : checkZip(path, signal));
  } catch (error) {
    signal?.throwIfAborted();
    if (isSystemError(error)) throw error;
    return isUnsupportedZip(error) ? undefined : describeUnreadable(error);
  }
}

export function describeUnreadable(error: unknown): string {
  const cause = messageOf(error).replace(/\.$/, '');
  const isCutShort = /end of central directory/i.test(cause);
  return `It cannot be read as an archive (${isCutShort ? 'it is cut short, or no ZIP' : cause}).`;
}

function checkZip(path: string, signal?: AbortSignal): Promise<string | null> {
  const check: Parameters<typeof readZip<string | null>>[1] = (entries) =>
    checkFiles(
      entries.map((entry) => ({ name: entry.name, read: () => readBytes(entry.read(PAGE_BYTES, entry.name)) })),
      signal,
    );
  return readZip(path, check, { isThorough: true });
}

async function filesIn(folder: string): Promise<BookFile[]> {
  const names = (await entriesOf(folder)).map(({ name }) => name);
  return names
    .filter((name) => isImageName(name) || isComicInfoName(name))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => ({ name, read: () => readFile(join(folder, name)) }));
}

async function checkFiles(files: readonly BookFile[], signal?: AbortSignal): Promise<string | null> {
  const pages: JudgedPage[] = [];
  let statedCount = 0;
  const images = files.filter(({ name }) => isImageName(posix.basename(name)) && !THUMBNAIL_FOLDER.test(name));
  // A dot hides a file, unless the series' name begins with one.
  const visible = images.filter(({ name }) => !posix.basename(name).startsWith('.'));
  const pageFiles = new Set(visible.length > 0 ? visible : images);
  for (const file of files) {
    signal?.throwIfAborted();
    const [name, bytes] = [posix.basename(file.name), await file.read()];
    if (isComicInfoName(name)) statedCount = Number(readComicInfo(decodeMarkup(bytes)).get('pagecount'));
    if (!pageFiles.has(file)) continue;
    try {
      const page = UNCHECKED_TYPE.test(name) ? { isBlank: false } : await checkPage(bytes, checksumIn(name));
      pages.push({ ...page, ...contentOf(bytes.length, bytes) });
    } catch (error) {
      if (!(error instanceof InvalidImageError)) throw error;
      return `${file.name} ${error.message}.`;
    }
  }
  if (pages.length === 0) return 'It has no pages.';
  if (pages.length < statedCount) return `It has ${pages.length} of its ${statedCount} pages.`;
  const flaw = flawOf(pages);
  return flaw && `${flaw}.`;
}
