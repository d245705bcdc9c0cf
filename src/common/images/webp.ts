import type { FileCursor } from './file-cursor.js';
import type { ImageFormat } from './image-format.js';
import { CutOffError, DamagedError } from './structure-errors.js';

const CHUNK_HEADER_BYTES = 8;
const FRAME_HEADER_BYTES = 16;

/** The lossy and the lossless bitstream, each with the signature in its header. */
const BITSTREAMS = new Map([
  ['VP8 ', { headerBytes: 10, signatureAt: 3, signature: Buffer.from('9d012a', 'hex') }],
  ['VP8L', { headerBytes: 5, signatureAt: 0, signature: Buffer.from('2f', 'hex') }],
]);

interface Chunk {
  type: string;
  end: number;
}

export const webp: ImageFormat = {
  extension: 'webp',
  noun: 'a WebP',
  recognises: (head) => head.toString('latin1', 0, 4) === 'RIFF' && head.toString('latin1', 8, 12) === 'WEBP',
  walk,
};

async function walk(cursor: FileCursor): Promise<void> {
  const riff = await readChunkHeader(cursor);
  if (riff.end > cursor.size) throw new CutOffError();
  cursor.skip('WEBP'.length);

  let hasImage = false;
  for await (const chunk of chunksOf(cursor, riff)) {
    if (chunk.type === 'ANMF') {
      await checkAnimationFrame(cursor, chunk);
      hasImage = true;
    } else if (await isBitstream(cursor, chunk)) {
      hasImage = true;
    }
  }
  if (!hasImage) throw new DamagedError('it has no image data');
}

async function checkAnimationFrame(cursor: FileCursor, frame: Chunk): Promise<void> {
  cursor.skip(FRAME_HEADER_BYTES);
  let hasImage = false;
  for await (const chunk of chunksOf(cursor, frame)) {
    if (await isBitstream(cursor, chunk)) hasImage = true;
  }
  if (!hasImage) throw new DamagedError('a frame has no image data');
}

async function isBitstream(cursor: FileCursor, chunk: Chunk): Promise<boolean> {
  const bitstream = BITSTREAMS.get(chunk.type);
  if (!bitstream) return false;
  const { headerBytes, signatureAt, signature } = bitstream;
  if (chunk.end - cursor.position < headerBytes) return false;
  const header = await cursor.read(headerBytes);
  return header.subarray(signatureAt, signatureAt + signature.length).equals(signature);
}

/** Yields each chunk with the cursor at its content. */
async function* chunksOf(cursor: FileCursor, parent: Chunk): AsyncGenerator<Chunk> {
  while (cursor.position + CHUNK_HEADER_BYTES <= parent.end) {
    const chunk = await readChunkHeader(cursor);
    if (chunk.end > parent.end) throw new DamagedError('a chunk has an impossible length');
    yield chunk;
    // Chunks are padded to an even length, though some encoders leave the last one as it is.
    const paddedEnd = chunk.end + (chunk.end % 2);
    cursor.skipTo(Math.min(paddedEnd, parent.end));
  }
}

async function readChunkHeader(cursor: FileCursor): Promise<Chunk> {
  const header = await cursor.read(CHUNK_HEADER_BYTES);
  return { type: header.toString('latin1', 0, 4), end: cursor.position + header.readUInt32LE(4) };
}
