import type { FileCursor } from './file-cursor.js';
import { DamagedError } from './structure-errors.js';

/** The other construction methods point into the `meta` box or into another item. */
const STORED_AT_FILE_OFFSET = 0;

/** An `iloc` box declares how wide its own fields are. */
interface Layout {
  idBytes: number;
  methodBytes: number;
  baseOffsetBytes: number;
  indexBytes: number;
  offsetBytes: number;
  lengthBytes: number;
}

/** Reads the content of an `iloc` box, and returns the offset in the file at which the last item's data ends. */
export async function readItemLocations(cursor: FileCursor, boxEnd: number): Promise<number> {
  const layout = await readLayout(cursor);
  const itemCount = await cursor.readUnsigned(layout.idBytes);
  if (itemCount === 0) throw new DamagedError('it has no image data');

  let dataEnd = 0;
  for (let item = 0; item < itemCount; item++) {
    dataEnd = Math.max(dataEnd, await readItemEnd(cursor, layout));
    if (cursor.position > boxEnd) throw new DamagedError('its list of items is incomplete');
  }
  return dataEnd;
}

async function readLayout(cursor: FileCursor): Promise<Layout> {
  const header = await cursor.read(6);
  const version = header.readUInt8(0);
  return {
    idBytes: version < 2 ? 2 : 4,
    methodBytes: version === 0 ? 0 : 2,
    offsetBytes: header.readUInt8(4) >> 4,
    lengthBytes: header.readUInt8(4) & 0x0f,
    baseOffsetBytes: header.readUInt8(5) >> 4,
    indexBytes: version === 0 ? 0 : header.readUInt8(5) & 0x0f,
  };
}

async function readItemEnd(cursor: FileCursor, layout: Layout): Promise<number> {
  cursor.skip(layout.idBytes);
  const method = (await cursor.readUnsigned(layout.methodBytes)) & 0x0f;
  cursor.skip(2); // The data reference.
  const baseOffset = await cursor.readUnsigned(layout.baseOffsetBytes);
  const extentCount = await cursor.readUnsigned(2);

  let end = 0;
  for (let extent = 0; extent < extentCount; extent++) {
    cursor.skip(layout.indexBytes);
    const offset = await cursor.readUnsigned(layout.offsetBytes);
    const length = await cursor.readUnsigned(layout.lengthBytes);
    // Decoders refuse these too, and extents that take no bytes to describe could keep this loop busy for hours.
    if (length === 0) throw new DamagedError('an item has no data');
    end = Math.max(end, baseOffset + offset + length);
  }
  return method === STORED_AT_FILE_OFFSET ? end : 0;
}
