import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { readZip } from '../../common/files/zip.js';
import { readBytes } from '../../common/http/http-body.js';
import { readFileNumber } from '../../common/numbers/file-number.js';
import { parseRange } from '../../common/ranges.js';
import { limitBytes, type SizeLimit } from '../../common/size-limits.js';
import { decodeText } from '../../common/text/decode-text.js';
import { oneLine } from '../../common/text/text.js';
import { COMIC_INFO, readComicInfo } from './comic-info.js';
import type { Book } from './folder.entities.js';
import { isZipName } from './names.js';

const COMIC_INFO_BYTES: SizeLimit = { max: 1024 * 1024, description: 'the limit of 1 MB' };

type Identity = Pick<Book, 'kind' | 'chapterNumber' | 'seriesName' | 'isImageFolder'>;

/** Which chapter a file or a folder of images is: by its ComicInfo.xml first, and then by its name. */
export async function identifyBook(path: string, seriesNames: readonly string[]): Promise<Identity> {
  const isImageFolder = (await stat(path)).isDirectory();
  // A damaged archive still has its name, and `verify` is what reports the damage.
  const xml = await comicInfoOf(path, isImageFolder).catch(() => null);
  const fields = xml ? readComicInfo(decodeText(xml)) : new Map<string, string>();
  const known = { isImageFolder, seriesName: oneLine(fields.get('series') ?? '', 500) || null };

  const stated = parseRange(fields.get('number')?.replace(',', '.'));
  if (stated && stated[0] !== stated[1]) return { ...known, kind: 'volume', chapterNumber: null };
  if (stated) return { ...known, kind: 'chapter', chapterNumber: stated[0] };
  const named = readFileNumber(basename(path), seriesNames);
  return { ...known, kind: named.kind, chapterNumber: named.kind === 'chapter' ? named.value : null };
}

async function comicInfoOf(path: string, isImageFolder: boolean): Promise<Buffer | null> {
  if (isImageFolder) {
    return readBytes(limitBytes(createReadStream(join(path, COMIC_INFO)), COMIC_INFO_BYTES, COMIC_INFO));
  }
  if (!isZipName(path)) return null;
  return readZip(path, async (entries) => {
    const entry = entries.find(({ name }) => basename(name).toLowerCase() === COMIC_INFO.toLowerCase());
    return entry ? readBytes(entry.read(COMIC_INFO_BYTES, COMIC_INFO)) : null;
  });
}
