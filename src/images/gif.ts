import type { FileCursor } from './file-cursor.js';
import type { ImageFormat, ImageSize } from './image-format.js';
import { DamagedError } from './structure-errors.js';

const SIGNATURES = ['GIF87a', 'GIF89a'];
const EXTENSION = 0x21;
const FRAME = 0x2c;
const TRAILER = 0x3b;
const FILE_HEADER = { bytes: 13, flagsAt: 10 };
const FRAME_HEADER = { bytes: 9, flagsAt: 8 };
const HAS_PALETTE = 0x80;
const PALETTE_DEPTH = 0x07;

export const gif: ImageFormat = {
  extension: 'gif',
  noun: 'a GIF',
  recognises: (head) => SIGNATURES.includes(head.toString('latin1', 0, 6)),
  walk,
};

async function walk(cursor: FileCursor): Promise<ImageSize> {
  const header = await cursor.peekAtLeast(FILE_HEADER.bytes);
  const size = { width: header.readUInt16LE(6), height: header.readUInt16LE(8) };
  await skipHeaderAndPalette(cursor, FILE_HEADER);
  let imageBytes = 0;

  let block = await cursor.readUnsigned(1);
  while (block !== TRAILER) {
    if (block === FRAME) {
      await skipHeaderAndPalette(cursor, FRAME_HEADER);
      cursor.skip(1); // The LZW code size.
      imageBytes += await skipSubBlocks(cursor);
    } else if (block === EXTENSION) {
      cursor.skip(1); // The kind of extension.
      await skipSubBlocks(cursor);
    } else {
      throw new DamagedError('it has an unknown block');
    }
    block = await cursor.readUnsigned(1);
  }
  if (imageBytes === 0) throw new DamagedError('it has no image data');
  return size;
}

async function skipHeaderAndPalette(cursor: FileCursor, header: { bytes: number; flagsAt: number }): Promise<void> {
  const flags = (await cursor.read(header.bytes)).readUInt8(header.flagsAt);
  if (flags & HAS_PALETTE) {
    const colours = 2 ** ((flags & PALETTE_DEPTH) + 1);
    cursor.skip(3 * colours);
  }
}

/** Returns how many bytes of data they held. They are at most 255 bytes each, so the inner loop does not await. */
async function skipSubBlocks(cursor: FileCursor): Promise<number> {
  let dataBytes = 0;
  for (;;) {
    const bytes = await cursor.peekAtLeast(1);
    let index = 0;
    while (index < bytes.length) {
      const length = bytes.readUInt8(index);
      index += 1 + length;
      dataBytes += length;
      if (length === 0) {
        cursor.skip(index);
        return dataBytes;
      }
    }
    cursor.skip(index);
  }
}
