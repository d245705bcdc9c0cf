import { describe, expect, it } from '@jest/globals';
import { isVolumeName, readFileNumber, readStatedNumber } from './file-number.js';

type Row = [name: string, expected: number | 'volume' | 'unknown'];

const NAMES_BY_WRITER: Record<string, Row[]> = {
  'this product': [
    ['Platform 9 Ch. 0012.5.cbz', 12.5],
    ['Platform 9 Chapter 0012.25.cbz', 12.25],
    ['Ch. 0000.cbz', 0],
    ['Once Called Chapter 2 Extra Ch. 0031.cbz', 31],
    ['Platform 9 SP01.cbz', 'unknown'],
  ],
  'Mihon and Suwayomi': [
    ['Chapter 6_0fe12c.cbz', 6],
    ['Chapter 6_123456.cbz', 6],
    ['Night Owls_Chapter 6.5_c12345.cbz', 6.5],
    ['Team 8_Vol.2 Ch.6 - Rain', 6],
    ['C4 Scans_Chapter 6', 6],
    ['Team 8_6_0fe12c.cbz', 6],
    ['Owls_6_0fe12c.cbz', 6],
    ['Night Owls_Chapter 6_ 5 Spears_0fe12c.cbz', 6],
    ['Chapter 6_Rain 2', 6],
    ['Team 8_Prologue_123456.cbz', 'unknown'],
    ['Team 8_Side Story 2', 'unknown'],
    ['Side Story_ Chapter 2', 'unknown'],
    ['Chapter 6_0fe12c_tmp', 'unknown'],
  ],
  Kaizoku: [
    ['[0013]_Chapter_11.cbz', 11],
    ['[0013]_Chapter_11.5.cbz', 11.5],
    ['[0013]_Chapter_11_5.cbz', 11.5],
    ['[0013]_Vol._2_Chapter_11_300_Spears.cbz', 11],
    ['[0013]_Platform_9_11.cbz', 11],
    ['[0013]_Prologue.cbz', 'unknown'],
    ['[0013]_Extra_2.cbz', 'unknown'],
  ],
  Tranga: [
    ['Platform 9 - Vol.2 Ch.14 - 300.cbz', 14],
    ['Platform 9 - Ch.14.5.cbz', 14.5],
    ['Platform 9 - Ch.14 - Extra 2.cbz', 14],
  ],
  HakuNeko: [
    ['Chapter 14 - Rain', 14],
    ['014', 14],
    ['第14話', 14],
    ['Platform 9 014.CBZ', 14],
    ['Platform 9', 'unknown'],
  ],
  'gallery-dl': [
    ['c012', 12],
    ['v03 c012.5: 7 Bells.cbz', 12.5],
    ['c012_ Rain', 12],
    ['c012 Rain', 12],
    ['Platform 9_c012', 12],
  ],
  scanners: [
    ['Platform 9 052 (c2c) (2008).cbz', 52],
    ['Platform 9 052 (Sep 1973) c2c.cbz', 52],
    ['(C97) [Owls] Platform 9 03.cbz', 3],
    ['[C4 Scans] Platform 9 052.cbz', 52],
    ['Platform 9 v02 (c014).cbz', 14],
    ['Platform 9 v05 (c52).cbz', 52],
    ['Platform 9 [c152].cbz', 152],
    ['Platform 9 052 (Team CH4).cbz', 52],
    ['Platform 9 052 (Ep1c-DCP).cbz', 52],
    ['Platform 9 052 (c01-Scans).cbz', 52],
    ['Platform 9 052 (The War Chapter 3).cbz', 52],
    ['Platform 9 03 - 019 Rain.cbz', 19],
    ['Platform 9 #½.cbz', 0.5],
    ['Platform 9 #-1.cbz', 'unknown'],
    ['Platform 9 #27XY.cbz', 'unknown'],
    ['Platform 9 007.extra.cbz', 'unknown'],
    ['Platform 9 (2020) #6 - The War, Chapter 3.cbz', 6],
    ['1. Platform 9 #6.cbz', 6],
    ['Platform 9 (2).cbz', 'unknown'],
    ['Platform 9 (12).cbz', 12],
    ['Chapter 6 (1).cbz', 6],
  ],
  'volumes and ranges': [
    ['Platform 9 #1 – 6 (1991).cbz', 'volume'],
    ['Platform 9 - c001 - c006 (v01).cbz', 'volume'],
    ['Platform 9 v03.cbz', 'volume'],
    ['Platform 9 Vol. 3 (2021).cbz', 'volume'],
    ['第3巻.zip', 'volume'],
    ['Platform_9_v01_c01-08.cbz', 'volume'],
    ['Platform 9 001-010.cbz', 'volume'],
    ['Ch. 0001-0010.cbz', 'volume'],
    ['Ch. 0001 - Ch. 0010.cbz', 'volume'],
    ['Vol. 3 Extra.cbz', 'unknown'],
  ],
};

describe.each(Object.entries(NAMES_BY_WRITER))('%s', (_writer, rows) => {
  it.each(rows)('%s → %s', (name, expected) => {
    const reading = typeof expected === 'number' ? { kind: 'chapter', value: expected } : { kind: expected };
    expect(readFileNumber(name, ['Platform 9'])).toEqual(reading);
  });
});

it('keeps a fraction in the name of the series apart from the number', () => {
  expect(readFileNumber('Platform ½ 012.cbz', ['Platform 1/2'])).toEqual({ kind: 'chapter', value: 12 });
});

it.each([
  ['12.100000381469727', { kind: 'chapter', value: 12.1 }],
  ['11.9999999', { kind: 'chapter', value: 12 }],
  ['2,5', { kind: 'chapter', value: 2.5 }],
  ['½', { kind: 'chapter', value: 0.5 }],
  ['1-4', { kind: 'volume' }],
  ['27XY', { kind: 'unknown' }],
  ['-1', null],
  ['', null],
])("reads ComicInfo's number %j", (stated, reading) => {
  expect(readStatedNumber(stated)).toEqual(reading);
});

it.each([
  ['Volume 01', true],
  ['v01', true],
  ['Platform 9 Vol. 2 (2020)', true],
  ['第3巻', true],
  ['Another Series Vol. 2', false],
  ['No Volume', true],
  ['Volume 1 Extras', false],
  ['Specials', false],
])('tells whether the folder %j is a volume', (name, isVolume) => {
  expect(isVolumeName(name, ['Platform 9'])).toBe(isVolume);
});

it.each([
  ['[Owls] Fir Clerk - 01.cbz', '[Owls] Fir Clerk', 1],
  ['(Owls) Fir Clerk 12.cbz', '(Owls) Fir Clerk', 12],
  ['[Fir Clerk] - 012 (2020).cbz', '[Fir Clerk]', 12],
  ['[Fir Clerk] 112.cbz', 'Fir Clerk', 112],
  ['Fir Clerk v02 c012-012.cbz', 'Fir Clerk', 12],
])('reads %s of the series %s as chapter %d', (name, series, value) => {
  expect(readFileNumber(name, [series])).toEqual({ kind: 'chapter', value });
});
