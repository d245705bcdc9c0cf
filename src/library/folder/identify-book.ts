import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { entriesOf, unlessAbsent } from '../../common/files/files.js';
import { isUnsupportedZip, readZip } from '../../common/files/zip.js';
import { readBytes } from '../../common/http/http-body.js';
import { readFileNumber, readStatedNumber, readVolumeContents } from '../../chapter-numbers/file-number.js';
import { isInRanges, parseRange } from '../../chapter-numbers/ranges.js';
import { limitBytes, type SizeLimit, TooLargeError } from '../../common/size-limits.js';
import { decodeMarkup } from '../../common/text/decode-text.js';
import { isSystemError, oneLine } from '../../common/text/text.js';
import { describeUnreadable } from './book-check.js';
import { COMIC_INFO, isComicInfoName, readComicInfo } from './comic-info.js';
import type { Book } from './folder.entities.js';
import { isZipName } from './names.js';

const COMIC_INFO_BYTES: SizeLimit = { max: 1024 * 1024, description: 'the limit of 1 MB' };
/** Readers go by a file's content, so one of these that is named `.cbz` is not damaged. */
const OTHER_SIGNATURE = /^(?:Rar!|7z\xbc\xaf|%PDF|.{257}ustar)/s;
const SIGNATURE_BYTES = 262;

type Identity = Omit<Book, 'mangaId' | 'name' | 'fingerprint'>;

/** Which chapter a file or a folder of images is: by its ComicInfo.xml first, and then by its name. */
export async function identifyBook(path: string, seriesNames: readonly string[]): Promise<Identity> {
  const stats = await stat(path);
  const isImageFolder = stats.isDirectory();
  let fields = new Map<string, string>();
  let damage: string | null = null;
  try {
    const xml = await comicInfoOf(path, isImageFolder);
    if (xml) fields = readComicInfo(decodeMarkup(xml));
  } catch (error) {
    // A damaged archive still has its name.
    const isOfContents = !isImageFolder && !isSystemError(error) && !(error instanceof TooLargeError);
    if (isOfContents && !isUnsupportedZip(error) && (await isZipFile(path))) damage = describeUnreadable(error);
  }
  const seriesName = oneLine(fields.get('series') ?? '', 500) || null;
  return {
    isImageFolder,
    seriesName,
    sourceUrl: oneLine(fields.get('web') ?? '', 2000) || null,
    damage,
    sizeBytes: isImageFolder ? await sizeOfFolder(path) : stats.size,
    ...readNumbers(basename(path), fields.get('number') ?? '', seriesNames),
  };
}

function readNumbers(
  name: string,
  statedNumber: string,
  seriesNames: readonly string[],
): Pick<Book, 'kind' | 'chapterNumber' | 'holds'> {
  const named = readFileNumber(name, seriesNames);
  const read = readStatedNumber(statedNumber) ?? named;
  const { chapters, volumes } =
    named.kind === 'volume' ? readVolumeContents(name, seriesNames) : { chapters: [], volumes: [] };
  // Taggers put a volume's own number into `Number`.
  const countsVolumes = read.kind === 'chapter' && isInRanges(read.value, volumes);
  if (read.kind !== 'volume' && !countsVolumes) {
    return { kind: read.kind, chapterNumber: read.kind === 'chapter' ? read.value : null, holds: null };
  }
  const stated = parseRange(statedNumber);
  const statesChapters = stated !== null && !stated.every((number) => isInRanges(number, volumes));
  return { kind: 'volume', chapterNumber: null, holds: { chapters: statesChapters ? [stated] : chapters, volumes } };
}

async function sizeOfFolder(path: string): Promise<number> {
  let bytes = 0;
  for (const { name } of (await entriesOf(path)).filter((entry) => entry.isFile())) {
    bytes += (await unlessAbsent(stat(join(path, name)), null))?.size ?? 0;
  }
  return bytes;
}

/** Named as a ZIP, and not plainly something else. */
export async function isZipFile(path: string): Promise<boolean> {
  if (!isZipName(path)) return false;
  const start = await readBytes(createReadStream(path, { end: SIGNATURE_BYTES - 1 }));
  return !OTHER_SIGNATURE.test(start.toString('latin1'));
}

async function comicInfoOf(path: string, isImageFolder: boolean): Promise<Buffer | null> {
  if (isImageFolder) {
    return readBytes(limitBytes(createReadStream(join(path, COMIC_INFO)), COMIC_INFO_BYTES, COMIC_INFO));
  }
  if (!isZipName(path)) return null;
  return readZip(path, async (entries) => {
    const entry = entries.find(({ name }) => isComicInfoName(basename(name)));
    return entry ? readBytes(entry.read(COMIC_INFO_BYTES, COMIC_INFO)) : null;
  });
}
