import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { PassThrough, Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import { Zip, type ZipInputFile } from 'fflate';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { assertWithin, limitBytes, type SizeLimit } from '../size-limits.js';
import { messageOf } from '../text/text.js';
import { FILE_BUFFER_BYTES } from './files.js';

const MAX_ENTRIES = 20_000;
const CLUTTER = /(^|\/)(__MACOSX\/|\.|Thumbs\.db$)|\/$/i;

/** What the library says of a ZIP that it will not read, though other programs do. */
const UNSUPPORTED = /unsupported compression|encrypt|absolute path|invalid relative path|invalid comment length/i;

export interface ZipEntry {
  name: string;
  /** Unpacks the entry, counting its real size, and fails at the end if its checksum is wrong. */
  read(limit: SizeLimit, what: string): AsyncIterable<Buffer>;
}

/**
 * Hands over the files of a ZIP in natural order (2 before 10), without folders and what file managers leave.
 * With `isThorough` none is left out, and each one's own header must agree with the directory.
 */
export async function readZip<Result>(
  path: string,
  use: (entries: ZipEntry[]) => Promise<Result>,
  { isThorough = false } = {},
): Promise<Result> {
  const zip = await yauzl.openPromise(path, { autoClose: false });
  try {
    if (zip.entryCount > MAX_ENTRIES) throw new Error(`it has more than ${MAX_ENTRIES} entries`);
    const entries: ZipEntry[] = [];
    for await (const entry of zip.eachEntry()) {
      if (isThorough) await assertHeaderAgrees(zip, entry);
      else if (CLUTTER.test(entry.fileName.replace(/^\.\//, ''))) continue;
      entries.push({ name: entry.fileName, read: (limit, what) => readEntry(zip, entry, limit, what) });
    }
    return await use(entries.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true })));
  } finally {
    zip.close();
  }
}

export function isUnsupportedZip(error: unknown): boolean {
  return UNSUPPORTED.test(messageOf(error));
}

/** Some readers go by these headers, and never see the directory. */
async function assertHeaderAgrees(zip: ZipFile, entry: Entry): Promise<void> {
  const { compressionMethod, fileName } = await zip.readLocalFileHeaderPromise(entry);
  const isSameName =
    fileName.toString('latin1').replaceAll('\\', '/') === entry.fileNameRaw.toString('latin1').replaceAll('\\', '/');
  if (compressionMethod !== entry.compressionMethod || !isSameName) {
    throw new Error(`the header of ${entry.fileName} is damaged`);
  }
}

async function* readEntry(zip: ZipFile, entry: Entry, limit: SizeLimit, what: string): AsyncIterable<Buffer> {
  assertWithin(limit, entry.uncompressedSize, what);
  let checksum = 0;
  // Piped, because yauzl's own streams never tell an iterator that they have ended.
  const [source, chunks] = [await zip.openReadStreamPromise(entry), new PassThrough()];
  source.on('error', (error) => chunks.destroy(error)).pipe(chunks);
  try {
    for await (const chunk of limitBytes(chunks, limit, what)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
  } finally {
    source.destroy();
  }
  if (checksum !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`);
}

export type ZipContent =
  | { name: string; path: string }
  | { name: string; text: string }
  | { name: string; bytes: Buffer; crc: number }
  | { name: string; open: () => Readable };

/** A ZIP made as it is read, one file at a time. Images are stored as they are, since they do not compress. */
export function streamZip(contents: readonly ZipContent[]): Readable {
  return Readable.from(zipChunks(contents), { objectMode: false });
}

/** The checksums are Node's, which take a tenth of the time of any in JavaScript. */
export async function* zipChunks(contents: readonly ZipContent[]): AsyncIterable<Uint8Array> {
  const made: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    made.push(chunk);
  });
  for (const content of contents) {
    const file: ZipInputFile = { filename: content.name, size: 0, crc: 0, compression: 0 };
    zip.add(file);
    if ('bytes' in content) {
      // They take no more memory while they wait in `made`.
      append(file, content.bytes, content.crc);
    } else {
      for await (const chunk of chunksOf(content)) {
        append(file, chunk, crc32(chunk, file.crc));
        yield* made.splice(0);
      }
    }
    file.ondata?.(null, new Uint8Array(), true);
  }
  zip.end();
  yield* made;
}

function append(file: ZipInputFile, chunk: Buffer, crc: number): void {
  file.size += chunk.length;
  file.crc = crc;
  file.ondata?.(null, chunk as Buffer<ArrayBuffer>, false);
}

function chunksOf(content: Exclude<ZipContent, { bytes: Buffer }>): AsyncIterable<Buffer> | Iterable<Buffer> {
  if ('text' in content) return [Buffer.from(content.text)];
  return 'open' in content ? content.open() : readInPieces(content.path);
}

/** For files on this machine's own disk: a piece is read in less time than it takes to hand that to a thread. */
function* readInPieces(path: string): Iterable<Buffer> {
  const file = openSync(path, 'r');
  try {
    for (let left = fstatSync(file).size; left > 0;) {
      const buffer = Buffer.allocUnsafeSlow(Math.min(left, FILE_BUFFER_BYTES));
      const bytesRead = readSync(file, buffer);
      if (bytesRead === 0) throw new Error(`${path} was cut short while it was read.`);
      left -= bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    closeSync(file);
  }
}
