import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { History, toChapter } from '../support/history.js';

it('counts by position, and keeps counting when the source drops or adds an old entry', () => {
  const history = new History({ numbering: 'position' });
  history.scan(['Dawn', 'Noon', 'Dusk']);
  history.scan(['Noon', 'Dusk', 'Night']);
  expect(history.slugs).toEqual({ 1: 'dawn', 2: 'noon', 3: 'dusk', 4: 'night' });
});

it('places extras between their neighbours, and leaves them there when another comes', () => {
  const history = new History({ extras: 'between' });
  history.scan(['Prologue', 1, 'Beach Day', 2]);
  history.scan(['Prologue', 1, 'Interlude', 'Beach Day', 2, 'Afterword']);
  expect(history.slugs).toEqual({
    0.5: 'prologue',
    1: 'chapter-1',
    1.5: 'beach-day',
    1.51: 'interlude',
    2: 'chapter-2',
    2.5: 'afterword',
  });
});

it.each([
  [['Oneshot'], 'ongoing', [1]],
  [['A Wet Tuesday'], 'completed', [1]],
  [['Prologue'], 'ongoing', []],
  [['Prologue', 'Oneshot'], 'completed', []],
])('takes %j of a series that is %s as %j', (items, status, published) => {
  expect(new History().scan(items, { status }).published).toEqual(published);
});

it('moves files along with an offset, and back, and fetches none', () => {
  const history = new History();
  history.scan([1, 2, 3]);
  for (const offset of [1, 0]) {
    history.rules.numberOffset = offset;
    expect(history.scan([1, 2, 3])).toMatchObject({ published: [], kinds: [] });
    expect(history.slugs).toEqual({ [1 + offset]: 'chapter-1', [2 + offset]: 'chapter-2', [3 + offset]: 'chapter-3' });
  }
});

it('says what to remove where a file is not ours to move', () => {
  const history = new History({ have: [1] });
  history.scan([1]);
  history.rules.numberOffset = 10;
  const { published, plan } = history.scan([1]);
  expect([published, plan.notices]).toMatchObject([
    [],
    [{ kind: 'misnumbered', message: expect.stringContaining('Remove chapter 1 ("1.cbz")') }],
  ]);
  history.library.delete(1);
  expect(history.scan([1])).toMatchObject({ published: [11], kinds: [] });
});

it.each([
  ['unnumbered', toChapter('Interlude')],
  ['duplicate_number', toChapter({ title: 'Chapter 2', slug: 'twin' })],
])('brings back the notice %s when a given number is taken back', (kind, entry) => {
  const [history, items] = [new History({ chapterOverrides: { [entry.url]: 2.5 } }), [1, 2, entry]];
  expect(history.scan(items)).toMatchObject({ published: [1, 2, 2.5], kinds: [] });
  history.rules.chapterOverrides = {};
  for (const scan of [history.scan(items), history.scan(items)]) {
    expect(scan).toMatchObject({ published: [], kinds: [kind] });
  }
});

it('gives a new last entry no place that a dropped one has', () => {
  const history = new History({ numbering: 'position' });
  history.scan(['Dawn', 'Hiatus']);
  expect(history.scan(['Dawn', 'Noon']).published).toEqual([3]);
});

it('knows an extra by its title when its address changes', () => {
  const history = new History({ extras: 'between' });
  history.scan([1, 'Interlude', 2]);
  expect(history.scan([1, { title: 'Interlude', slug: 'moved' }, 2]).published).toEqual([]);
});

describe('a fallback', () => {
  const mirror = (items) => ({ fallback: { title: 'Crow', items } });

  it.each([
    ['the source', [1, 2, 3, 4]],
    ['the library', [11, 12, 13, 14]],
  ])('may count as %s does', (_what, items) => {
    expect(new History({ numberOffset: 10 }).scan([1, 2, 3], mirror(items)).published).toEqual([11, 12, 13, 14]);
  });

  it('has its files, and those that are listed no more, move along with an offset', () => {
    const history = new History();
    history.scan([1, 2], mirror([2, 3]));
    history.rules.numberOffset = 1;
    expect(history.scan([2], mirror([2, 3, 4])).published).toEqual([5]);
    expect(history.slugs).toEqual({ 2: 'chapter-1', 3: 'chapter-2', 4: 'chapter-3', 5: 'chapter-4' });
  });

  it('adds no place of its own under position', () => {
    const { published, plan } = new History({ numbering: 'position' }).scan([1, 2], mirror(['Prologue', 1, 2]));
    expect([published, plan.chapters[1].candidates[1].url]).toEqual([[1, 2], 'https://b.example/crow/chapter-2/']);
  });
});

it('never has an entry twice in the library, whatever the source calls it and the rules become', () => {
  const step = fc.record({
    count: fc.integer({ min: 1, max: 9 }),
    dropped: fc.nat(2),
    shift: fc.constantFrom(0, 0, 1, 20),
    numbering: fc.constantFrom('as_listed', 'continuous', 'position'),
    numberOffset: fc.constantFrom(0, 0, 1, 5),
    extras: fc.constantFrom('skip', 'between'),
    guard: fc.boolean(),
  });
  const property = fc.property(fc.array(step, { minLength: 2, maxLength: 6 }), (steps) => {
    const history = new History();
    for (const { count, dropped, shift, ...rules } of steps) {
      const numbered = (name, last) =>
        Array.from({ length: last }, (_, at) => ({
          title: `${name} ${at + 1 + shift}`,
          slug: `${name.length}x${at}x`,
        }));
      Object.assign(history.rules, rules);
      history.scan(
        [...numbered('Chapter', 4), 'Interlude', ...numbered('Season 2 Chapter', 4)].slice(dropped, dropped + count),
      );
      expect(new Set(history.library.values()).size).toBe(history.library.size);
    }
  });
  fc.assert(property, { seed: 20_261_226, numRuns: 1000 });
});
