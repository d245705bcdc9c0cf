import type { FileCursor } from './file-cursor.js';
import type { ImageFormat, ImageSize } from './image-format.js';
import { DamagedError } from './structure-errors.js';

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const IHDR_BYTES = 13;

export const png: ImageFormat = {
  extension: 'png',
  noun: 'a PNG',
  recognises: (head) => head.subarray(0, SIGNATURE.length).equals(SIGNATURE),
  walk,
};

async function walk(cursor: FileCursor): Promise<ImageSize> {
  cursor.skip(SIGNATURE.length);
  const header = await cursor.peekAtLeast(16);
  const size = { width: header.readUInt32BE(8), height: header.readUInt32BE(12) };
  let chunk = await readChunk(cursor);
  if (chunk.type !== 'IHDR' || chunk.length !== IHDR_BYTES) throw new DamagedError('it has no header');

  let imageBytes = 0;
  while (chunk.type !== 'IEND') {
    chunk = await readChunk(cursor);
    if (chunk.type === 'IDAT') imageBytes += chunk.length;
  }
  if (imageBytes === 0) throw new DamagedError('it has no image data');
  return size;
}

async function readChunk(cursor: FileCursor): Promise<{ type: string; length: number }> {
  const header = await cursor.peekAtLeast(8);
  const length = header.readUInt32BE(0);
  const type = header.toString('latin1', 4, 8);

  cursor.skip(4);
  const checksum = await cursor.sum(type.length + length);
  if (checksum !== (await cursor.readUnsigned(4))) throw new DamagedError('a checksum does not match');
  return { type, length };
}
