import { createCipheriv } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { expect, it } from '@jest/globals';
import { png } from '../../test/support/files.js';
import { crc32Reusing } from './checksums.js';
import { examineImage } from './inspect-image.js';

const NOISE = createCipheriv('aes-256-ctr', Buffer.alloc(32), Buffer.alloc(16)).update(Buffer.alloc(2 ** 20));

it.each([
  { name: 'no part', ends: [] },
  { name: 'one part that is all of it', ends: [0, 2 ** 20] },
  { name: 'parts that touch', ends: [0, 4096, 4096, 12_289] },
  { name: 'long and short parts with gaps', ends: [8, 25, 37, 65_572, 65_580, 65_580, 70_001, 2 ** 20 - 1] },
])('gives the checksum of the whole from $name', ({ ends }) => {
  const parts = [];
  for (let index = 0; index < ends.length; index += 2) {
    const part = NOISE.subarray(ends[index], ends[index + 1]);
    parts.push({ start: ends[index], length: part.length, crc: crc32(part) });
  }
  expect(crc32Reusing(NOISE, parts)).toBe(crc32(NOISE));
});

it("reuses what a PNG's check has summed, whatever follows the image", async () => {
  const page = Buffer.concat([png('page', 300), Buffer.from('appended by the site')]);
  const [parts, expected] = [[], crc32(page)];
  await examineImage(page, (part) => parts.push(part));
  // Pixels that were read a second time would change the result.
  page.fill(0, 1000, 80_000);
  expect(crc32Reusing(page, parts)).toBe(expected);
});
