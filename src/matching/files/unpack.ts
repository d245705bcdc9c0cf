import { setImmediate } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { isGzipped } from '../../common/files/gzip.js';
import { codeOf } from '../../common/text/text.js';
import { UnreadableCollectionError } from './collection.js';

/** A few milliseconds of work for a reader, after which other requests get their turn. */
const CHUNK_BYTES = 256 * 1024;

/** A file's contents, piece by piece. No more is unpacked than the caller takes. */
export async function* unpack(bytes: Buffer): AsyncIterable<Buffer> {
  for await (const chunk of isGzipped(bytes) ? gunzip(bytes) : slices(bytes)) {
    yield chunk;
    await setImmediate();
  }
}

function* slices(bytes: Buffer): Iterable<Buffer> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES);
}

async function* gunzip(bytes: Buffer): AsyncIterable<Buffer> {
  try {
    yield* createGunzip({ chunkSize: CHUNK_BYTES }).end(bytes);
  } catch (error) {
    const fault = codeOf(error) === 'Z_BUF_ERROR' ? 'cut off' : 'damaged';
    throw new UnreadableCollectionError(`The file is ${fault}, and cannot be unpacked. Copy or export it again.`, {
      cause: error,
    });
  }
}
