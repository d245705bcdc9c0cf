import { afterAll, describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { crc32 } from 'node:zlib';
import { BUFFER_BYTES } from './file-cursor.js';
import { examineImage, InvalidImageError, inspectImage } from './inspect-image.js';

const FIXTURES = fileURLToPath(new URL('../../test/fixtures/images/', import.meta.url));
const NAMES = readdirSync(FIXTURES).filter((name) => name !== 'README.md');
const EXTENSIONS = ['jpg', 'png', 'webp', 'gif', 'avif'];
const UNKNOWN = 'is not a JPEG, PNG, WebP, GIF or AVIF image';
const END_OF_JPEG = Buffer.from('ffd9', 'hex');

const folder = mkdtempSync(join(tmpdir(), 'inspect-image-'));
afterAll(() => rmSync(folder, { recursive: true }));

const fixture = (name: string) => readFileSync(join(FIXTURES, name));
const concat = (...parts: (Buffer | string)[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));

/** The extension, or the reason for the refusal. Any other error fails the test. */
async function verdictOn(bytes: Buffer | string): Promise<string> {
  const path = join(folder, 'page');
  rmSync(path, { force: true });
  writeFileSync(path, bytes);
  try {
    return await inspectImage(path);
  } catch (error) {
    if (error instanceof InvalidImageError) return error.message;
    throw error;
  }
}

/** A fixture with bytes overwritten at some distance from the first occurrence of a tag. */
function patched(name: string, tag: string, distance: number, replacement: string): Buffer {
  const bytes = fixture(name);
  bytes.write(replacement, bytes.indexOf(tag, 0, 'latin1') + distance, 'latin1');
  return bytes;
}

function pngChunk(type: string, data: Buffer): Buffer {
  const chunk = concat(Buffer.alloc(4), type, data, Buffer.alloc(4));
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

function pngWith(...chunks: Buffer[]): Buffer {
  const signatureAndHeader = fixture('plain.png').subarray(0, 33);
  return concat(signatureAndHeader, ...chunks, pngChunk('IEND', Buffer.alloc(0)));
}

describe.each(NAMES)('%s', (name) => {
  const image = fixture(name);
  const extension = extname(name).slice(1);

  it('has its size read, from memory too', async () => {
    expect(await examineImage(image)).toEqual({ extension, size: { width: 24, height: 16 } });
  });

  it('is recognised by its bytes', async () => {
    expect(await verdictOn(image)).toBe(extension);
  });

  it('is accepted with bytes after it', async () => {
    expect(await verdictOn(concat(image, '\n<!-- served from cache -->'))).toBe(extension);
    expect(await verdictOn(concat(image, Buffer.alloc(3)))).toBe(extension);
  });

  it('is refused when cut off at any byte', async () => {
    const longestSignature = 12;
    for (let length = 1; length < image.length; length++) {
      const reason = length < longestSignature ? /^is / : /^is an? \w+ that is cut off$/;
      expect([length, await verdictOn(image.subarray(0, length))]).toEqual([length, expect.stringMatching(reason)]);
    }
  });
});

describe('a file that is no image', () => {
  it.each([
    { name: 'nothing', bytes: '', reason: 'is empty' },
    { name: 'a page', bytes: '\uFEFF\n<!DOCTYPE html><html></html>', reason: 'is a web page, not an image' },
    { name: 'part of a page', bytes: '<h1>403 Forbidden</h1>', reason: 'is a web page, not an image' },
    { name: 'JSON', bytes: '{"error":"Not found"}', reason: UNKNOWN },
    { name: 'SVG', bytes: '<svg><title>Page</title></svg>', reason: UNKNOWN },
    { name: 'sound in a RIFF file', bytes: 'RIFF\x04\0\0\0WAVE', reason: UNKNOWN },
    { name: 'HEIC', bytes: '\0\0\0\x14ftypheic\0\0\0\0mif1', reason: UNKNOWN },
  ])('$name', async ({ bytes, reason }) => {
    expect(await verdictOn(bytes)).toBe(reason);
  });

  it('reports a missing file as a disk error', async () => {
    await expect(inspectImage(join(folder, 'missing'))).rejects.toMatchObject({ code: 'ENOENT' });
  });
});

describe('a damaged image', () => {
  const baseline = fixture('baseline.jpg');

  it.each([
    {
      bytes: patched('plain.png', 'IDAT', 8, 'oops'),
      reason: 'is a PNG that is damaged (a checksum does not match)',
    },
    { bytes: pngWith(), reason: 'is a PNG that is damaged (it has no image data)' },
    { bytes: Buffer.from('ffd8ffd9', 'hex'), reason: 'is a JPEG that is damaged (it has no image data)' },
    {
      bytes: patched('baseline.jpg', '\xff\xc0', 1, '\xfe'),
      reason: 'is a JPEG that is damaged (it has no header)',
    },
    {
      bytes: concat(baseline.subarray(0, -10), baseline),
      reason: 'is a JPEG that is damaged (another image starts inside it)',
    },
    { bytes: concat(baseline.subarray(0, -10), Buffer.alloc(10)), reason: 'is a JPEG that is cut off' },
    { bytes: 'GIF89a\x01\0\x01\0\0\0\0;', reason: 'is a GIF that is damaged (it has no image data)' },
    { bytes: 'GIF89a\x01\0\x01\0\0\0\0?', reason: 'is a GIF that is damaged (it has an unknown block)' },
    { bytes: patched('lossy.webp', 'VP8 ', 11, '\0'), reason: 'is a WebP that is damaged (it has no image data)' },
    {
      bytes: patched('lossless.webp', 'VP8L', 6, '\x01'),
      reason: 'is a WebP that is damaged (a chunk has an impossible length)',
    },
    {
      bytes: patched('animated.webp', 'ANMF', 24, 'JUNK'),
      reason: 'is a WebP that is damaged (a frame has no image data)',
    },
    { bytes: patched('still.avif', 'iloc', 0, 'free'), reason: 'is an AVIF that is damaged (it has no image data)' },
    { bytes: patched('still.avif', 'iloc', 8, '\0'), reason: 'is an AVIF that is damaged (an item has no data)' },
  ])('$reason', async ({ bytes, reason }) => {
    expect(await verdictOn(bytes)).toEqual(reason);
  });
});

describe('an unusual image', () => {
  it('accepts stray bytes between the segments of a JPEG', async () => {
    const image = fixture('baseline.jpg');
    const frame = image.indexOf('ffc0', 0, 'hex');
    expect(await verdictOn(concat(image.subarray(0, frame), '\0\0', image.subarray(frame)))).toBe('jpg');
  });

  it('measures an AVIF whose data box runs to the end of the file', async () => {
    const image = patched('still.avif', 'mdat', -4, '\0\0\0\0');
    expect(await verdictOn(image)).toBe('avif');
    expect(await verdictOn(image.subarray(0, -1))).toBe('is an AVIF that is cut off');
  });

  it('accepts an AVIF that is named only among the compatible brands', async () => {
    expect(await verdictOn(patched('still.avif', 'ftyp', 4, 'mif1'))).toBe('avif');
  });
});

describe('an image larger than the buffer', () => {
  it.each([-2, -1, 0, 1])('finds the end of a JPEG %i bytes from the edge of the buffer', async (distance) => {
    const start = fixture('baseline.jpg').subarray(0, -2);
    const body = concat(start, Buffer.alloc(BUFFER_BYTES + distance - start.length, 0x55));
    expect(await verdictOn(concat(body, END_OF_JPEG))).toBe('jpg');
    expect(await verdictOn(body)).toBe('is a JPEG that is cut off');
  });

  it('checks every byte of a long PNG chunk', async () => {
    const image = pngWith(pngChunk('IDAT', Buffer.alloc(3 * BUFFER_BYTES, 'pixels!')));
    expect(await verdictOn(image)).toBe('png');
    image[2 * BUFFER_BYTES] ^= 1;
    expect(await verdictOn(image)).toBe('is a PNG that is damaged (a checksum does not match)');
  });

  it('follows the sub-blocks of a GIF', async () => {
    const comment = concat('!', Buffer.from([0xfe]), Buffer.alloc(256 * 3000, 0xff), '\0');
    const image = concat(fixture('still.gif').subarray(0, -1), comment, ';');
    expect(await verdictOn(image)).toBe('gif');
    expect(await verdictOn(image.subarray(0, 2 * BUFFER_BYTES))).toBe('is a GIF that is cut off');
  });
});

it('gives a verdict on any mutation of an image, without a crash or a hang', async () => {
  const byte = fc.oneof(fc.constantFrom(0x00, 0x01, 0xff), fc.nat(0xff));
  const edit = fc.record({ at: fc.nat(), remove: fc.nat(4), insert: fc.array(byte, { maxLength: 4 }) });
  const overwrite = fc.record({ at: fc.nat(), remove: fc.constant(1), insert: fc.tuple(byte) });
  const edits = fc.array(fc.oneof(overwrite, edit), { minLength: 1, maxLength: 6 });

  const property = fc.asyncProperty(fc.constantFrom(...NAMES), edits, async (name, changes) => {
    const bytes = [...fixture(name)];
    for (const { at, remove, insert } of changes) bytes.splice(at % bytes.length, remove, ...insert);
    const verdict = await verdictOn(Buffer.from(bytes));
    return EXTENSIONS.includes(verdict) || verdict.startsWith('is ');
  });
  await fc.assert(property, { seed: 1, numRuns: 3000, timeout: 5000 });
});
