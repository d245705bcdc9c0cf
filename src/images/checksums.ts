import { crc32 } from 'node:zlib';

/** CRC-32 is arithmetic on polynomials. Here, as in ZIP and PNG, the highest bit is the constant term. */
const MODULUS = 0xedb88320;
const X_TO_THE_8 = 0x00800000;
/** A shorter part is summed again in less time than its checksum is worked in. */
const MIN_REUSED_BYTES = 4096;

/** A stretch of a file, with the CRC-32 that has been computed for it. */
export interface SummedPart {
  start: number;
  length: number;
  crc: number;
}

/** The CRC-32 of `bytes`, without reading the `summed` parts again. Those are in order, and do not overlap. */
export function crc32Reusing(bytes: Buffer, summed: readonly SummedPart[]): number {
  let crc = 0;
  let position = 0;
  for (const part of summed) {
    if (part.length < MIN_REUSED_BYTES) continue;
    crc = crc32(bytes.subarray(position, part.start), crc);
    crc = (movedOn(crc, part.length) ^ part.crc) >>> 0;
    position = part.start + part.length;
  }
  return crc32(bytes.subarray(position), crc);
}

/** What a checksum adds to that of the `length` bytes after it: itself, times x to the power of their bits. */
function movedOn(crc: number, length: number): number {
  let product = crc;
  for (let left = length, power = X_TO_THE_8; left > 0; left >>>= 1, power = multiply(power, power)) {
    if (left & 1) product = multiply(product, power);
  }
  return product;
}

function multiply(a: number, b: number): number {
  let product = 0;
  for (let terms = a | 0, multiple = b | 0; terms !== 0; terms <<= 1) {
    if (terms < 0) product ^= multiple;
    multiple = (multiple >>> 1) ^ (multiple & 1 ? MODULUS : 0);
  }
  return product;
}
