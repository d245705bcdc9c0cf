import { buffer } from 'node:stream/consumers';
import { isGzipped } from '../../common/files/gzip.js';
import { assertWithin, limitBytes, MB, type SizeLimit, TooLargeError } from '../../common/size-limits.js';
import { decodeMarkup, decodeText } from '../../common/text/decode-text.js';
import { UnreadableFileError } from '../../manga/csv/errors.js';
import { kindOfBinary, textOfFile } from '../../manga/csv/file-text.js';
import { type CollectionEntry, MAX_ENTRIES, UnreadableCollectionError } from './collection.js';
import { readTitleList } from './read-title-list.js';
import { findTitleTable, readTitleTable } from './read-title-table.js';
import { unpack } from './unpack.js';

export { type CollectionEntry, MAX_ENTRIES, UnreadableCollectionError };

/** The largest file that may be sent. */
export const COLLECTION_BYTES: SizeLimit = { max: 100 * MB, description: '100 MB' };
const TEXT_BYTES: SizeLimit = { max: 20 * MB, description: 'the limit of 20 MB for a list or an export' };

const SNIFFED_BYTES = 1024;
/** A backup begins with its first series, whose field is written as the byte of a line end. */
const SERIES_FIELD = 0x0a;
/** Control characters, but for white space and the mark with which some Windows tools end a file. */
const BINARY = /[^\P{Cc}\s\u0080-\u009f\cZ]/u;
const COLOUR_CODE = /[^\P{Cc}\s]\[[\d;]{0,20}m/gu;
/** `<Salt>` and `[Salt]` are titles. */
const XML_START = /^\s*<(?:\?xml|!--|!doctype|html|myanimelist)/i;
const JSON_START = /^\s*(?:\{\s*"|\[\s*[{"])/;
const RICH_TEXT_START = '{\\rtf';
const REMEDY = 'Send a Mihon, Tachiyomi or Suwayomi backup, a MyAnimeList export, or titles as text or CSV.';

/**
 * The series in a reader app's backup, a MyAnimeList export, or a list or table of titles. There is at least one.
 * @throws UnreadableCollectionError if the file is damaged, unknown, empty or past a limit.
 */
export async function readCollection(bytes: Buffer): Promise<CollectionEntry[]> {
  try {
    assertWithin(COLLECTION_BYTES, bytes.length, 'The file');
    const entries = await readByKind(bytes);
    if (entries.length === 0) throw new UnreadableCollectionError(`The file names no series. ${REMEDY}`);
    return entries;
  } catch (error) {
    if (!(error instanceof UnreadableFileError || error instanceof TooLargeError)) throw error;
    throw new UnreadableCollectionError(error.message, { cause: error });
  }
}

// The readers of backups and XML are slow to load, and most servers never need them.
async function readByKind(bytes: Buffer): Promise<CollectionEntry[]> {
  const start = await startOf(bytes);
  const text = decodeText(start).replace(COLOUR_CODE, '');
  const unknownKind = kindOfBinary(start) ?? kindOfUnknownText(text);
  if (unknownKind) throw new UnreadableCollectionError(`The file is ${unknownKind}. ${REMEDY}`);

  if (BINARY.test(text) && (start[0] === SERIES_FIELD || isGzipped(bytes))) {
    const { readBackup } = await import('./read-backup.js');
    return readBackup(unpack(bytes));
  }
  if (text.includes('\0')) throw new UnreadableCollectionError(`The file holds data of an unknown kind. ${REMEDY}`);

  const contents = await buffer(limitBytes(unpack(bytes), TEXT_BYTES, 'The text'));
  // A list of folders that was saved from a terminal has its colours.
  if (!XML_START.test(text)) return readTitles(textOfFile(contents).replace(COLOUR_CODE, ''));
  const { readMalExport } = await import('./read-mal-export.js');
  return readMalExport(decodeMarkup(contents));
}

async function startOf(bytes: Buffer): Promise<Buffer> {
  let start = Buffer.alloc(0);
  for await (const chunk of unpack(bytes)) {
    start = Buffer.concat([start, chunk]);
    if (start.length >= SNIFFED_BYTES) break;
  }
  return start.subarray(0, SNIFFED_BYTES);
}

function kindOfUnknownText(text: string): string | undefined {
  if (BINARY.test(text)) return undefined;
  if (text.startsWith(RICH_TEXT_START)) return 'rich text (.rtf)';
  return JSON_START.test(text) ? 'JSON, as the backups of some other apps are' : undefined;
}

function readTitles(text: string): Promise<CollectionEntry[]> {
  const table = findTitleTable(text);
  return table ? readTitleTable(text, table) : readTitleList(text);
}
