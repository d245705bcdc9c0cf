import type { FileCursor } from './file-cursor.js';
import type { ImageFormat, ImageSize } from './image-format.js';
import { CutOffError, DamagedError } from './structure-errors.js';

const CHUNK_HEADER_BYTES = 8;
const FRAME_HEADER_BYTES = 16;
const SIZE_BITS = 14;
const SIZE_MASK = 2 ** SIZE_BITS - 1;

/** The lossy and the lossless bitstream, each with the signature in its header. */
const BITSTREAMS = new Map([
  ['VP8 ', { headerBytes: 10, signatureAt: 3, signature: Buffer.from('9d012a', 'hex'), sizeIn: lossySize }],
  ['VP8L', { headerBytes: 5, signatureAt: 0, signature: Buffer.from('2f', 'hex'), sizeIn: losslessSize }],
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

/** An animation's size is taken to be its first frame's. */
async function walk(cursor: FileCursor): Promise<ImageSize> {
  const riff = await readChunkHeader(cursor);
  if (riff.end > cursor.size) throw new CutOffError();
  cursor.skip('WEBP'.length);

  let size: ImageSize | null = null;
  for await (const chunk of chunksOf(cursor, riff)) {
    const found = await (chunk.type === 'ANMF' ? readAnimationFrame(cursor, chunk) : readBitstream(cursor, chunk));
    size ??= found;
  }
  if (!size) throw new DamagedError('it has no image data');
  return size;
}

async function readAnimationFrame(cursor: FileCursor, frame: Chunk): Promise<ImageSize> {
  cursor.skip(FRAME_HEADER_BYTES);
  let size: ImageSize | null = null;
  for await (const chunk of chunksOf(cursor, frame)) size ??= await readBitstream(cursor, chunk);
  if (!size) throw new DamagedError('a frame has no image data');
  return size;
}

/** Null for a chunk of another kind. */
async function readBitstream(cursor: FileCursor, chunk: Chunk): Promise<ImageSize | null> {
  const bitstream = BITSTREAMS.get(chunk.type);
  if (!bitstream) return null;
  const { headerBytes, signatureAt, signature, sizeIn } = bitstream;
  if (chunk.end - cursor.position < headerBytes) return null;
  const header = await cursor.read(headerBytes);
  return header.subarray(signatureAt, signatureAt + signature.length).equals(signature) ? sizeIn(header) : null;
}

function lossySize(header: Buffer): ImageSize {
  return { width: header.readUInt16LE(6) & SIZE_MASK, height: header.readUInt16LE(8) & SIZE_MASK };
}

function losslessSize(header: Buffer): ImageSize {
  const bits = header.readUInt32LE(1);
  return { width: (bits & SIZE_MASK) + 1, height: ((bits >> SIZE_BITS) & SIZE_MASK) + 1 };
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
