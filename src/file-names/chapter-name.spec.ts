import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { readFileNumber } from '../chapter-numbers/file-number.js';
import { Settings } from '../config/settings.js';
import { chapterFileName, nameChapter } from './chapter-name.js';
import { readTemplate } from './read-template.js';

const FULL = { number: 12.5, volume: '3', title: 'Rain', groups: ['Owls'] };
const EVERYTHING = '{series} v{volume:00} c{number:000} - {title} [{group}]';

const SOUND = [
  ['{series} Ch. {number:0000}', 'Crow Ch. 0012.5', 'Crow Ch. 0012.5'],
  ['{series} c{number:000} [{group}].cbz', 'Crow c012.5 [Owls]', 'Crow c012.5'],
  ['{series} Vol. {volume:00} Ch. {number} - {title}', 'Crow Vol. 03 Ch. 12.5 - Rain', 'Crow Ch. 12.5'],
  [EVERYTHING, 'Crow v03 c012.5 - Rain [Owls]', 'Crow c012.5'],
  ['[{group}] {series} - c{number} (v{volume})', '[Owls] Crow - c12.5 (v3)', 'Crow - c12.5'],
  [
    '{series} Chapter {number} ({title}, {group}) (Web)',
    'Crow Chapter 12.5 (Rain, Owls) (Web)',
    'Crow Chapter 12.5 (Web)',
  ],
  ['{Series}_c{Number:000}', 'Crow_c012.5', 'Crow_c012.5'],
  ['{series} - {number:000}', 'Crow - 012.5', 'Crow - 012.5'],
  ['{series} #{number}', 'Crow #12.5', 'Crow #12.5'],
  ['Chapter {number}', 'Chapter 12.5', 'Chapter 12.5'],
  ['{series} 第{volume}巻 第{number}話', 'Crow 第3巻 第12.5話', 'Crow 第12.5話'],
];

it.each(SOUND)('fills %s, and drops what is empty', (text, full, bare) => {
  const names = [FULL, { number: 12.5 }].map((chapter) => nameChapter(readTemplate(text), 'Crow', chapter));
  expect(names).toEqual([`${full}.cbz`, `${bare}.cbz`]);
});

it.each([
  ['Crow', { number: 12.25 }, 'Crow v03 Chapter 012.25 - Rain [Owls]'],
  ['Crow', { title: 'Chapter 12.5: What/Why?' }, 'Crow v03 c012.5 - What Why [Owls]'],
  ['Crow', { title: 'Chapter 12.5', volume: 'Volume 4' }, 'Crow v04 c012.5 [Owls]'],
  ['Crow', { title: 'End of Vol. 9' }, 'Crow v03 c012.5 [Owls]'],
  ['Crow', { title: '$& <b>', volume: 'Season 2' }, 'Crow c012.5 - $& b [Owls]'],
  ['Crow', { groups: ['Wasp7'] }, 'Crow v03 c012.5 - Rain'],
  ['Crow', { groups: ['Owls', 'Bats'] }, 'Crow v03 c012.5 - Rain [Owls, Bats]'],
  ['Wasp7', {}, 'v03 c012.5 - Rain [Owls]'],
  ['Crow', { number: 1.2345 }, 'Crow Chapter 0001.2345'],
])('names a chapter of %s with %j so that it is read right', (series, changes, name) => {
  expect(nameChapter(readTemplate(EVERYTHING), series, { ...FULL, ...changes })).toBe(`${name}.cbz`);
});

it('labels the number where the series has one of its own', () => {
  expect(nameChapter(readTemplate('{series} {number:000}'), 'Unit 7', FULL)).toBe('Unit 7 Ch. 0012.5.cbz');
});

it.each([
  ['{series} - {title}', /without \{number\}, two chapters could get one name/],
  ['{series} v{volume}{number}', /two chapters could get one name/],
  ['{series} c{number}.{volume}', /two chapters could get one name/],
  ['{series} c{number}-{title}', /two chapters could get one name/],
  ['{title} c{number}', /sort the files by their titles/],
  ['v{volume}/c{number}', /series of its own/],
  ['{series}: c{number}', /allows ":"/],
  ['.{series} c{number}', /Komga would not show/],
  ['{series}... c{number}', /two dots/],
  ['{series} c{number}.zip', /CBZ/],
  ['{series} SP{number}', /Kavita would take/],
  ['{series} v{number}', /Kavita would take/],
  ['{series} c{number} [Scans2]', /Kavita would take/],
  ['{series} {volume} c{number}', /would not know the volume/],
  ['{number}', /would not find the chapter's number/],
  ['{series} Extra {number}', /would not be read as chapter 7/],
  ['{series} c{number}_tmp', /would not be read as chapter 7/],
  ['{series} c{chapter}', /\{chapter\} is none of/],
  ['{series:00} c{number}', /is none of/],
  ['{series} c{number', /a \{ has no partner/],
  ['{series} c{number} [{group}', /a \] is missing/],
  ['c{number} c{number}', /twice/],
  [`c{number} ${'x'.repeat(200)}`, /longer than 200/],
])('refuses %s with the reason', (text, reason) => {
  const read = (): Settings => Settings.from({ FILE_NAME_TEMPLATE: text });
  expect(read).toThrow(/^FILE_NAME_TEMPLATE cannot be used: /);
  expect(read).toThrow(reason);
});

it('gives a portable name from which the number is read back, whatever the source says', () => {
  const pieces = [...'./: -~[]()<>7漫', '12', 'Ch. 3', 'v2', ' to 99', 'Extra', '_tmp', 'x'.repeat(59)];
  const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 6 });
  const number = fc.oneof(
    fc.nat(3000),
    fc.nat(99_999).map((n) => n / 100),
  );
  const templates = fc.constantFrom(...SOUND.map(([written]) => readTemplate(written)));
  const chapters = fc.record({ number, title: text, volume: text, groups: fc.array(text, { maxLength: 2 }) });
  const property = fc.property(templates, text, chapters, (template, series, chapter) => {
    const name = nameChapter(template, series, chapter);
    expect(name).not.toMatch(/[<>:/]|\.\.|^[. ]/);
    expect(Buffer.byteLength(name)).toBeLessThanOrEqual(240);
    if (name === chapterFileName(series, chapter.number)) return;
    expect(readFileNumber(name, [series])).toEqual({ kind: 'chapter', value: chapter.number });
  });
  fc.assert(property, { seed: 20261229, numRuns: 1000 });
});
