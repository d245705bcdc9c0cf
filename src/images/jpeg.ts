import type { FileCursor } from './file-cursor.js';
import type { ImageFormat, ImageSize } from './image-format.js';
import { DamagedError } from './structure-errors.js';

const SIGNATURE = Buffer.from('ffd8ff', 'hex');
const MARKER_PREFIX = 0xff;
const FIRST_DEFINED_MARKER = 0xc0;
const START_OF_IMAGE = 0xd8;
const END_OF_IMAGE = 0xd9;
const START_OF_SCAN = 0xda;
const START_OF_FRAME = new Set([0xc0, 0xc1, 0xc2, 0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf]);

export const jpeg: ImageFormat = {
  extension: 'jpg',
  noun: 'a JPEG',
  recognises: (head) => head.subarray(0, SIGNATURE.length).equals(SIGNATURE),
  walk,
};

async function walk(cursor: FileCursor): Promise<ImageSize | null> {
  cursor.skip(2);
  let size: ImageSize | null = null;
  let hasScanData = false;

  let marker = await readNextMarker(cursor);
  while (marker !== END_OF_IMAGE) {
    if (marker === START_OF_IMAGE) throw new DamagedError('another image starts inside it');
    if (marker < FIRST_DEFINED_MARKER) throw new DamagedError('it has an unknown marker');
    const startsScan = marker === START_OF_SCAN;
    if (startsScan && !size) throw new DamagedError('it has no header');
    if (START_OF_FRAME.has(marker)) size = await peekFrameSize(cursor);

    await skipSegment(cursor);
    const segmentEnd = cursor.position;
    marker = await readNextMarker(cursor);
    const bytesBeforeMarker = cursor.position - 2 - segmentEnd;
    if (startsScan && bytesBeforeMarker > 0) hasScanData = true;
  }
  if (!hasScanData) throw new DamagedError('it has no image data');
  return size;
}

async function peekFrameSize(cursor: FileCursor): Promise<ImageSize> {
  const header = await cursor.peekAtLeast(7);
  return { width: header.readUInt16BE(5), height: header.readUInt16BE(3) };
}

/** Skipping by length also passes over an EXIF thumbnail, which has an end marker of its own. */
async function skipSegment(cursor: FileCursor): Promise<void> {
  const length = await cursor.readUnsigned(2);
  if (length < 2) throw new DamagedError('a segment has an impossible length');
  cursor.skip(length - 2);
}

/** Passes over scan data, and over the stray bytes that some encoders leave between segments and decoders forgive. */
async function readNextMarker(cursor: FileCursor): Promise<number> {
  for (;;) {
    const bytes = await cursor.peekAtLeast(2);
    const lastIndex = bytes.length - 1;
    let index = bytes.indexOf(MARKER_PREFIX);
    while (index !== -1 && index < lastIndex) {
      const code = bytes.readUInt8(index + 1);
      if (endsScanData(code)) {
        cursor.skip(index + 2);
        return code;
      }
      index = bytes.indexOf(MARKER_PREFIX, index + 1);
    }
    // The last byte stays, as it may be the first half of a marker.
    cursor.skip(lastIndex);
  }
}

function endsScanData(code: number): boolean {
  const isEscapedData = code === 0x00;
  const isPadding = code === MARKER_PREFIX;
  const isRestart = code >= 0xd0 && code <= 0xd7;
  return !isEscapedData && !isPadding && !isRestart;
}
