import { expect, it } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { readSeriesFile } from './read-series-file.js';
import { CSV_HEADER, toCsvLine } from './write-series-file.js';

const A = 'https://comics.example/manga/a';
const RUNS = { seed: 20_240_607, numRuns: 2000 };

const awkward = fc.constantFrom(...'=+-@＝\'",;|\t\r\n \u00a0\ufeff\\[]#.1aé', '```', '://', '😀');
const anyCharacter = fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }).filter((unit) => unit !== '\0');
const text = fc.string({ unit: fc.oneof({ arbitrary: awkward, weight: 9 }, anyCharacter), minLength: 1 });
const url = text.map((path) => new URL(`${A}/${path}`).href);
const chapter = fc.integer({ min: 0, max: 20_000_000 }).chain((digits) => fc.constantFrom(digits, digits / 1000));
const range = fc.tuple(chapter, chapter).map((ends) => ends.join('-'));
const listOf = <Item>(item: fc.Arbitrary<Item>) => fc.array(item, { minLength: 1, maxLength: 4 });

const settings = fc.record(
  {
    manga_url: url,
    manga_id: fc.uuid(),
    series_title: text,
    check_interval_minutes: fc.integer({ min: 1, max: 525_600 }),
    priority: fc.integer(),
    auto_sync_enabled: fc.boolean(),
    blocked: fc.boolean(),
    language: fc.constantFrom('en', 'no', 'pt-br'),
    preferred_groups: listOf(text),
    excluded_groups: listOf(text),
    start_chapter: chapter,
    ignored_chapters: listOf(fc.oneof(chapter, chapter.map(String), range)),
    fallback_urls: listOf(url),
    folder: text,
    chapter_overrides: fc.dictionary(url, fc.option(chapter), { minKeys: 1, maxKeys: 3 }),
    check_mode: fc.constantFrom('fixed', 'adaptive'),
    numbering: fc.constantFrom('as_listed', 'continuous', 'position'),
    number_offset: chapter.chain((size) => fc.constantFrom(size, 0 - size)),
    extras: fc.constantFrom('skip', 'between'),
    guard: fc.boolean(),
    needs_approval: fc.boolean(),
    delay_minutes: fc.nat(525_600),
    upgrade: fc.constantFrom('never', 'preferred', 'any'),
    tags: listOf(text),
  },
  { requiredKeys: ['manga_url'] },
);

async function readBack(allSeries: Record<string, unknown>[]): Promise<unknown[]> {
  const { rows } = await readSeriesFile(Buffer.from(CSV_HEADER + allSeries.map(toCsvLine).join('')));
  return rows.map((row) => ('input' in row ? row.input : row.problem));
}

it.each([
  { field: 'series_title', value: '=1+1', cell: "'=1+1" },
  { field: 'series_title', value: "'=x", cell: "''=x" },
  { field: 'series_title', value: "'Til Dawn", cell: "'Til Dawn" },
  { field: 'series_title', value: 'a;=1+1', cell: "a;'=1+1" },
  { field: 'priority', value: -5, cell: "'-5" },
  { field: 'start_chapter', value: 1.125, cell: '1.1250' },
  { field: 'preferred_groups', value: ['Owl', 'Ink'], cell: 'Owl|Ink' },
  { field: 'preferred_groups', value: ['a|b', 'c, d'], cell: '["a|b","c, d"]' },
  { field: 'ignored_chapters', value: [7, '10-12'], cell: '7|10-12' },
])('writes $value as $cell, and reads it back', async ({ field, value, cell }) => {
  const series = { manga_url: A, [field]: value };
  expect(parse(CSV_HEADER + toCsvLine(series), { bom: true, columns: true })).toMatchObject([{ [field]: cell }]);
  expect(await readBack([series])).toEqual([series]);
});

it('leaves a cell empty for what is not set', () => {
  const series = { manga_url: A, id: 7, folder: null, fallback_urls: [], chapter_overrides: {} };
  expect(toCsvLine(series)).toBe(`${A}${','.repeat(23)}\r\n`);
});

it('reads back every value exactly', async () => {
  const property = fc.asyncProperty(listOf(settings), async (allSeries) => {
    expect(await readBack(allSeries)).toEqual(allSeries);
  });
  await fc.assert(property, RUNS);
});

it('writes standard CSV with no formula, whichever delimiter a spreadsheet splits it at', () => {
  const property = fc.property(settings, (series) => {
    const line = toCsvLine(series);
    expect(parse(line).map((cells) => cells.length)).toEqual([24]);
    expect(line).not.toMatch(/(^|[,;\t\r\n])[" ]*[=+\-@＝]/);
  });
  fc.assert(property, RUNS);
});
