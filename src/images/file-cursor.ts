import { crc32 } from 'node:zlib';
import type { SummedPart } from './checksums.js';
import { CutOffError } from './structure-errors.js';

/** Large enough that a typical page takes one or two reads. */
export const BUFFER_BYTES = 256 * 1024;

/** An open file, or anything that reads like one. */
export interface ByteSource {
  read(into: Buffer, offset: number, length: number, position: number): Promise<{ bytesRead: number }>;
}

/**
 * Moves forward through a file, holding at most `BUFFER_BYTES` of it.
 * Returned bytes are views of one reused buffer, so they are valid only until the next call that reads.
 * Going past the end of the file throws `CutOffError`.
 */
export class FileCursor {
  private readonly buffer: Buffer;
  private bufferStart = 0;
  private bufferEnd = 0;
  private offset = 0;

  constructor(
    private readonly file: ByteSource | Buffer,
    readonly size: number,
    private readonly onSummed?: (part: SummedPart) => void,
  ) {
    // Bytes that are in memory are all buffered already.
    this.buffer = Buffer.isBuffer(file) ? file : Buffer.allocUnsafe(Math.min(size, BUFFER_BYTES));
    if (Buffer.isBuffer(file)) this.bufferEnd = size;
  }

  get position(): number {
    return this.offset;
  }

  get remaining(): number {
    return this.size - this.offset;
  }

  /** Everything buffered from here on, which is at least `minimum` bytes. Does not move. */
  async peekAtLeast(minimum: number): Promise<Buffer> {
    if (minimum > this.remaining) throw new CutOffError();
    if (this.offset + minimum > this.bufferEnd) await this.refill(minimum);
    return this.buffer.subarray(this.offset - this.bufferStart, this.bufferEnd - this.bufferStart);
  }

  /** The next `length` bytes, which must fit the buffer. */
  async read(length: number): Promise<Buffer> {
    const bytes = await this.peekAtLeast(length);
    this.skip(length);
    return bytes.subarray(0, length);
  }

  /** A big-endian number of up to 8 bytes. One too large to be exact is still larger than any file. */
  async readUnsigned(length: number): Promise<number> {
    const bytes = await this.read(length);
    return bytes.reduce((value, byte) => value * 256 + byte, 0);
  }

  /** The CRC-32 of the next `length` bytes. */
  async sum(length: number): Promise<number> {
    const start = this.offset;
    let crc = 0;
    while (this.offset < start + length) {
      const piece = (await this.peekAtLeast(1)).subarray(0, start + length - this.offset);
      crc = crc32(piece, crc);
      this.skip(piece.length);
    }
    this.onSummed?.({ start, length, crc });
    return crc;
  }

  skip(length: number): void {
    if (length > this.remaining) throw new CutOffError();
    this.offset += length;
  }

  skipTo(position: number): void {
    this.skip(position - this.offset);
  }

  private async refill(minimum: number): Promise<void> {
    if (Buffer.isBuffer(this.file)) throw new CutOffError();
    let filled = 0;
    while (filled < minimum) {
      const { bytesRead } = await this.file.read(
        this.buffer,
        filled,
        this.buffer.length - filled,
        this.offset + filled,
      );
      if (bytesRead === 0) throw new CutOffError();
      filled += bytesRead;
    }
    this.bufferStart = this.offset;
    this.bufferEnd = this.offset + filled;
  }
}
