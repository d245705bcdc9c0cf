import { readItemLocations } from './avif-item-locations.js';
import type { FileCursor } from './file-cursor.js';
import type { ImageFormat, ImageSize } from './image-format.js';
import { CutOffError, DamagedError } from './structure-errors.js';

const STILL_BRAND = 'avif';
const ANIMATION_BRAND = 'avis';
const BOX_HEADER_BYTES = 8;
const SIZE_TO_END_OF_FILE = 0;
const SIZE_IN_64_BITS = 1;
/** These hold other boxes, the images' sizes among them. */
const PROPERTY_BOXES = ['iprp', 'ipco'];

interface Box {
  type: string;
  end: number;
}

export const avif: ImageFormat = {
  extension: 'avif',
  noun: 'an AVIF',
  recognises: (head) => brandsOf(head).some((brand) => brand === STILL_BRAND || brand === ANIMATION_BRAND),
  walk,
};

/** The format has no end marker: an image is whole once its required boxes, and the data they point to, have passed. */
async function walk(cursor: FileCursor): Promise<ImageSize | null> {
  const isAnimation = brandsOf(await cursor.peekAtLeast(BOX_HEADER_BYTES)).includes(ANIMATION_BRAND);
  const awaitedBoxes = new Set(isAnimation ? ['meta', 'moov', 'mdat'] : ['meta']);
  let dataEnd = 0;
  let size: ImageSize | null = null;

  while (awaitedBoxes.size > 0 || cursor.position < dataEnd) {
    const box = await readBoxHeader(cursor);
    if (box.end > cursor.size) throw new CutOffError();
    if (box.type === 'meta') {
      const meta = await readMeta(cursor, box);
      dataEnd = Math.max(dataEnd, meta.dataEnd);
      size ??= meta.size;
    }
    awaitedBoxes.delete(box.type);
    cursor.skipTo(box.end);
  }
  return size;
}

/** Tiles and thumbnails have sizes too, and the widest is the image's. */
async function readMeta(cursor: FileCursor, meta: Box): Promise<{ dataEnd: number; size: ImageSize | null }> {
  cursor.skip(4); // Version and flags.
  let dataEnd: number | undefined;
  let size: ImageSize | null = null;
  while (cursor.position + BOX_HEADER_BYTES <= meta.end) {
    const box = await readBoxHeader(cursor);
    if (box.end > meta.end) throw new DamagedError('a box has an impossible length');
    if (box.type === 'iloc') dataEnd = await readItemLocations(cursor, box.end);
    if (box.type === 'ispe') {
      const fields = await cursor.peekAtLeast(12);
      const stated = { width: fields.readUInt32BE(4), height: fields.readUInt32BE(8) };
      if (!size || stated.width > size.width) size = stated;
    }
    if (!PROPERTY_BOXES.includes(box.type)) cursor.skipTo(box.end);
  }
  if (dataEnd === undefined) throw new DamagedError('it has no image data');
  return { dataEnd, size };
}

async function readBoxHeader(cursor: FileCursor): Promise<Box> {
  const start = cursor.position;
  const header = await cursor.read(BOX_HEADER_BYTES);
  const type = header.toString('latin1', 4);
  let size = header.readUInt32BE(0);
  if (size === SIZE_TO_END_OF_FILE) return { type, end: cursor.size };
  if (size === SIZE_IN_64_BITS) size = await cursor.readUnsigned(8);
  if (start + size < cursor.position) throw new DamagedError('a box has an impossible length');
  return { type, end: start + size };
}

/** The main and the compatible brands in the opening `ftyp` box. HEIC and MP4 files open with the same box. */
function brandsOf(head: Buffer): string[] {
  if (head.toString('latin1', 4, 8) !== 'ftyp') return [];
  const end = Math.min(head.readUInt32BE(0), head.length);
  const brands = [head.toString('latin1', 8, 12)];
  for (let index = 16; index + 4 <= end; index += 4) {
    brands.push(head.toString('latin1', index, index + 4));
  }
  return brands;
}
