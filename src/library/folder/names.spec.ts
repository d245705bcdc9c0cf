import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { readFileNumber } from '../../chapter-numbers/file-number.js';
import { chapterFileName, isArchiveName, isClutterFolder, isFolderOption, nameKey, portableName } from './names.js';

it.each([
  ['Re:Zero / What?', 'Re Zero What'],
  ['...And Then...', 'And Then'],
  ['Wait... What', 'Wait. What'],
  ['con', '_con'],
  ['LPT¹.txt', '_LPT¹.txt'],
  ['Cafe\u0301', 'Café'],
  ['???', 'Untitled'],
  ['漫'.repeat(100), '漫'.repeat(40)],
])('calls the folder of %j %j', (title, name) => {
  expect(portableName(title)).toBe(name);
});

it.each([
  ['Crow', 0, 'Crow Ch. 0000.cbz'],
  ['Crow', 12.5, 'Crow Ch. 0012.5.cbz'],
  ['Crow', 12.25, 'Crow Chapter 0012.25.cbz'],
  ['Crow', 12345, 'Crow Ch. 12345.cbz'],
  ['Wasp7', 1, 'Ch. 0001.cbz'],
  ['Crow Vol. 2', 1, 'Ch. 0001.cbz'],
])('names %s %d so that Kavita reads it right', (series, number, name) => {
  expect(chapterFileName(series, number)).toBe(name);
});

it('matches names whatever their case and punctuation, but not their words', () => {
  expect(nameKey('SALT_&_Crow!')).toBe(nameKey('salt crow'));
  expect(nameKey('Salt Crow 2')).not.toBe(nameKey('Salt Crow'));
  expect(nameKey('♥')).not.toBe(nameKey('★'));
});

describe('whatever the title', () => {
  const pieces = [
    ...'./\\: @#-~7漫😀\u0301\u202e\ud800\0',
    'nul',
    'COM1',
    '_tmp',
    'lost+found',
    'Ch. 3',
    'x'.repeat(59),
  ];
  const title = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 300, size: 'max' }),
    fc.string({ unit: fc.constantFrom(...pieces) }),
  );
  const number = fc.oneof(
    fc.nat(1_000_000),
    fc.nat(999_999).map((n) => n / 100),
  );
  const RUNS = { seed: 20260215, numRuns: 2000 };

  function expectPortable(name) {
    expect(name).not.toMatch(/[<>:"/\\|?*\p{Cc}\p{Cs}]|\.\.|^[. ]|[. ]$|^$|^(nul|com1) *(\.|$)/iu);
    expect(Buffer.byteLength(name)).toBeLessThanOrEqual(240);
  }

  it('the folder has a portable name that a search of the library does not pass over', () => {
    const property = fc.property(title, (text) => {
      const name = portableName(text);
      expectPortable(name);
      expect([isFolderOption(name), isClutterFolder(name)]).toEqual([true, false]);
    });
    fc.assert(property, RUNS);
  });

  it('a file has a portable name from which its number is read back', () => {
    const property = fc.property(title, number, (text, value) => {
      const name = chapterFileName(text, value);
      expectPortable(name);
      expect([isArchiveName(name), readFileNumber(name, [text])]).toEqual([true, { kind: 'chapter', value }]);
    });
    fc.assert(property, RUNS);
  });
});
