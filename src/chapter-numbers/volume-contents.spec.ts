import { expect, it } from '@jest/globals';
import { readFileNumber, readVolumeContents } from './file-number.js';
import { describeRanges } from './ranges.js';

it.each([
  ['Platform 9 v03.cbz', '', '3'],
  ['Platform 9 Vol. 3 (2021).cbz', '', '3'],
  ['Platform 9 v01-03 (2019-2021).cbz', '', '1–3'],
  ['Platform 9 v02 (2019-2021).cbz', '', '2'],
  ['第3巻.zip', '', '3'],
  ['Platform 9 v03 Part 1.cbz', '', ''],
  ['Platform_9_v01_c01-08.cbz', '1–8', '1'],
  ['Platform 9 - c001 - c006 (v01).cbz', '1–6', '1'],
  ['Platform 9 - c007-012.5 (v02) [Owls].cbz', '7–12.5', '2'],
  ['Platform 9 #1 – 6 (1991).cbz', '1–6', ''],
  ['Platform 9 001-010.cbz', '1–10', ''],
  ['Ch. 0001 - Ch. 0010.cbz', '1–10', ''],
  ['Chapter 3 to 5.cbz', '3–5', ''],
  ['Chapter 3 & 9.cbz', '3, 9', ''],
  ['Chapters 3, 5, 9.cbz', '3, 5, 9', ''],
  ['Chapter 11,12.cbz', '11, 12', ''],
])('reads what %s holds', (name, chapters, volumes) => {
  const contents = readVolumeContents(name, ['Platform 9']);
  expect(readFileNumber(name, ['Platform 9'])).toEqual({ kind: 'volume' });
  expect([describeRanges(contents.chapters), describeRanges(contents.volumes)]).toEqual([chapters, volumes]);
});
