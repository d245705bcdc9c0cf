import { describe, expect, it } from '@jest/globals';
import { areUsuallyLong, mayBeTooShort } from '../../src/sync/plan/doubts/placeholders.js';
import { History } from '../support/history.js';
import { range } from '../support/upstream.js';

const season = (number, last) => range(1, last).map((chapter) => `Season ${number} Chapter ${chapter}`);
const retitled = (numbers, by) =>
  numbers.map((number) => ({ title: `Chapter ${number + by}`, slug: `chapter-${number}` }));
const elsewhere = (last) => range(1, last).map((number) => ({ title: `Chapter ${number}`, slug: `other-${number}` }));

function after(first, rules = {}) {
  const history = new History(rules);
  history.scan(first);
  return history;
}

describe('numbers that start again', () => {
  const inUrl = (number, last) =>
    range(1, last).map((n) => ({ title: `Episode ${n}`, slug: `s${number}-episode-${n}` }));
  const inField = (volume, last) =>
    range(1, last).map((n) => ({ title: `Chapter ${n}`, slug: `id${volume}x${n}`, volume: `${volume}` }));

  it.each([
    ['the title', [...season(1, 3), ...season(2, 4)]],
    ['the title, of the second only', [1, 2, 3, ...season(2, 4)]],
    ['the URL', [...inUrl(1, 3), ...inUrl(2, 4)]],
    ['a field', [...inField(1, 3), ...inField(2, 4)]],
    ['nothing', [1, 2, 3, ...elsewhere(4)]],
  ])('are asked about, and can be laid end to end, with the season in %s', (_where, items) => {
    const history = new History();
    expect(history.scan(items)).toMatchObject({ published: [1, 2, 3], asked: { numbers_restart: [1, 2, 3, 4] } });
    history.rules.numbering = 'continuous';
    const { published, asked, kinds } = history.scan(items);
    expect([published, asked, kinds]).toEqual([[4, 5, 6, 7], {}, []]);
  });

  it('are seen where the source has dropped the earlier season', () => {
    const history = after(season(1, 3), { upgrade: 'any' });
    expect(history.scan(season(2, 4))).toMatchObject({ published: [], asked: { numbers_restart: [1, 2, 3, 4] } });
    history.rules.numbering = 'continuous';
    expect(history.scan(season(2, 4)).published).toEqual([4, 5, 6, 7]);
  });

  it.each([
    ['a list out of order', [3, 4, 1, 2]],
    ['one repeated entry', [1, 2, 3, { title: 'Chapter 1', slug: 'again' }]],
    ['seasons that count on', ['Season 1 Chapter 1', 'Season 1 Chapter 2', 'Season 2 Chapter 3', 'Season 2 Chapter 4']],
    ['a second translation', [1, 2, 3, ...elsewhere(3).map((one) => ({ ...one, groups: ['Owl'] }))]],
  ])('are not seen in %s', (_what, items) => {
    expect(new History().scan(items).asked).toEqual({});
  });
});

describe('a renumbering', () => {
  it.each([20, -3])('by %d holds what is new, also where the library had its chapters before', (by) => {
    const history = after(range(4, 9), { have: range(4, 9) });
    const { published, plan } = history.scan(retitled(range(4, 10), by));
    expect([published, plan.questions]).toMatchObject([[], [{ reason: 'renumbered', offset: -by }]]);
  });

  it('is seen in chapters that were left out', () => {
    const { published, asked } = after(range(1, 10), { startChapter: 9 }).scan(retitled(range(1, 10), 3));
    expect([published, asked]).toEqual([[], { renumbered: [] }]);
  });

  it("is seen in the chapters' names where the addresses change too", () => {
    const from = (first) => ['Dawn', 'Noon', 'Dusk'].map((name, index) => `Chapter ${first + index} - ${name}`);
    expect(after(from(1)).scan([...from(3), 6])).toMatchObject({ published: [], asked: { renumbered: [6] } });
  });

  it('of two entries is only told of', () => {
    const { published, asked, kinds } = after(range(1, 5)).scan([1, 2, 3, ...retitled([4, 5], 0.5), 6]);
    expect([published, asked, kinds]).toEqual([[6], {}, ['renumbered', 'renumbered']]);
  });
});

describe('another series', () => {
  it.each([
    ['new addresses and a new title', elsewhere(4), 'Iron Tide', ['other_series']],
    ['new addresses and over twice the list', elsewhere(7), 'Crow', ['other_series']],
    ['new addresses alone', elsewhere(4), 'Crow', []],
    ['new addresses and a title with an addition', elsewhere(4), 'The Crow (Official)', []],
    ['a new title alone', range(1, 9), 'Iron Tide', []],
  ])('with %s', (_what, items, title, reasons) => {
    const { asked, published } = after([1, 2, 3]).scan(items, { title });
    expect([Object.keys(asked), published.length > 0]).toEqual([reasons, reasons.length === 0]);
  });

  it('is not one whose chapters have the same names', () => {
    const named = ['Chapter 1 - Dawn', 'Chapter 2 - Noon', 'Chapter 3 - Dusk'];
    const moved = [...named, 'Chapter 4'].map((title, index) => ({ title, slug: `moved-x${index}x` }));
    expect(after(named).scan(moved, { title: 'Karasu' }).published).toEqual([4]);
  });

  it.each([
    ['Red Kite', [1]],
    ['CROW', [1, 2]],
  ])('as a fallback that is called %s', (title, published) => {
    expect(new History().scan([1], { fallback: { title, items: [1, 2] } }).published).toEqual(published);
  });
});

it.each([
  [[...range(1, 61), 6200, 63], { wild_number: [6200] }],
  [[...range(1, 5), 106], { wild_number: [106] }],
  [[...range(1, 5), 105], {}],
  [[...range(1, 4), 900], {}],
  [[...range(1, 50), 500], {}],
])('doubts a number only far above five others: case %#', (items, asked) => {
  expect(new History().scan(items).asked).toEqual(asked);
});

describe('a placeholder', () => {
  it.each([
    'Chapter 4 - Coming Soon',
    'Chapter 4 RAW',
    'Chapter 4 Preview',
    'Chapter 4 (Preview)',
    'Chapter 4 [Spoilers]',
    '(Preview) Chapter 4',
    'Raw Chapter 4',
  ])('is "%s"', (title) => {
    expect(new History().scan([1, 2, 3, title])).toMatchObject({ published: [1, 2, 3], asked: { placeholder: [4] } });
  });

  it.each(['Chapter 4 - Raw Deal', 'Chapter 4: Winter Is Coming Soon', 'Chapter 4: Quick Draw'])(
    'is not "%s"',
    (title) => {
      expect(new History().scan([1, 2, 3, title]).published).toEqual([1, 2, 3, 4]);
    },
  );

  it('is not what a site of raws lists, and loses to its chapter', () => {
    expect(new History().scan(['Chapter 1 Raw', 'Chapter 2 Raw']).published).toEqual([1, 2]);
    const history = new History();
    expect(history.scan([1, 2, 'Chapter 3 Raw', 3]).kinds).toEqual([]);
    expect(history.slugs[3]).toBe('chapter-3');
  });

  it('stays one when raws come to outnumber the chapters', () => {
    const raws = range(3, 6).map((number) => `Chapter ${number} Raw`);
    expect(after([1, 2]).scan([1, 2, ...raws]).asked).toEqual({ placeholder: range(3, 6) });
  });

  it('is dated over two days ahead, unless the clock is wrong', () => {
    const dated = (number, day) => ({ title: `Chapter ${number}`, releasedAt: `2026-02-${day}T00:00:00.000Z` });
    const [history, items] = [new History(), [dated(1, 10), dated(2, 17), dated(3, 18)]];
    expect(history.scan(items)).toMatchObject({ published: [1, 2], asked: { placeholder: [3] } });
    history.now = '2025-02-15T12:00:00.000Z';
    expect(history.scan(items).published).toEqual([3]);
  });

  it('is a whole chapter of at most two pages, after five with a median of eight', () => {
    expect([mayBeTooShort(7, 2), mayBeTooShort(7, 3), mayBeTooShort(7.5, 1)]).toEqual([true, false, false]);
    expect(
      [
        [1, 1, 8, 8, 8],
        [1, 1, 7, 30, 30],
        [9, 9, 9, 9],
      ].map(areUsuallyLong),
    ).toEqual([true, false, false]);
  });
});

it('has no doubt with the guard off', () => {
  const { published, asked } = new History({ guard: false }).scan([...range(1, 5), 'Chapter 6 Raw', 6200]);
  expect([published, asked]).toEqual([[...range(1, 6), 6200], {}]);
});

describe('a newer version', () => {
  it('is a published raw that has lost its label', () => {
    expect(
      after([1, 2, { title: 'Chapter 3 Raw', slug: 'chapter-3' }], { guard: false }).scan([1, 2, 3]).kinds,
    ).toEqual(['newer_version']);
  });

  it.each([
    ['a re-upload', [1, 2, { title: 'Chapter 3', slug: 'v2' }], ['newer_version']],
    [
      "a preferred group's translation",
      [1, 2, 3, { title: 'Chapter 3', slug: 'owl', groups: ['Owl'] }],
      ['newer_version'],
    ],
    ["another group's translation", [1, 2, 3, { title: 'Chapter 3', slug: 'ink', groups: ['Ink'] }], []],
    ['a change of all addresses', elsewhere(3), []],
  ])('with %s', (_what, items, kinds) => {
    const history = after([1, 2, 3], { preferredGroups: ['Owl'] });
    expect([history.scan(items).kinds, history.scan(items).kinds]).toEqual([kinds, kinds]);
  });
});
