import { describe, expect, it } from '@jest/globals';
import { blankRecord } from '../store/chapter-record.entity.js';
import { NO_RULES } from './chapter-rules.js';
import { entryReader } from './entries.js';
import { planChapters } from './plan.js';

const LISTED_AT = '2026-02-15T12:00:00.000Z';
const urlOf = (slug, site = 'a') => `https://${site}.example/crow/${slug}/`;
const locked = { kind: 'locked', reason: 'is locked' };
const published = (number, slug) => ({ ...blankRecord('m', number), publishedUrl: urlOf(slug) });

/** An entry is a number, or a title and slug with whatever else a source lists. */
function plan({ listed, fallback = [], have = [], rules = {}, records = [], listing = {}, sourceFailures = [] }: any) {
  const allRules = { ...NO_RULES, ...rules };
  const read = (site, items) => {
    const chapters = items
      .map((item) => (typeof item === 'number' ? { title: `Chapter ${item}`, slug: `chapter-${item}` } : item))
      .map(({ slug, ...chapter }) => ({ title: null, releasedAt: null, url: urlOf(slug, site), ...chapter }));
    return chapters.map(
      entryReader(`https://${site}.example/crow/`, { details: null, chapters, ...listing }, 'Crow', allRules),
    );
  };
  const library = { chapters: have.map((number) => ({ number, id: `id-${number}` })), notices: [] };
  const findings = {
    entries: [...read('a', listed), ...read('b', fallback)],
    library,
    sourceFailures,
    listedAt: LISTED_AT,
  };
  const { chapters, notices } = planChapters(findings, { rules: allRules, records, storedNumber: (number) => number });
  const missing = chapters.filter(({ state }) => state === 'missing');
  return {
    missing: missing.map(({ number }) => number),
    from: missing.map(({ candidates }) => candidates.map(({ url }) => url)),
    kinds: notices.map(({ kind }) => kind),
    notices,
  };
}

describe('what is missing', () => {
  it.each([
    { name: 'a hole', listed: [1, 2, 3], have: [1, 3], missing: [2] },
    { name: '10.5 beside 10', listed: [10.5, 10, 9], have: [10], missing: [9, 10.5] },
    { name: 'not what is ignored', listed: [1, 2, 2.5, 3, 4], rules: { ignoredChapters: ['2-3'] }, missing: [1, 4] },
    { name: 'a half of an ignored chapter', listed: [2, 2.5], rules: { ignoredChapters: [2] }, missing: [2.5] },
    { name: 'not what is before the start', listed: [0, 1, 2], rules: { startChapter: 2 }, missing: [2] },
    {
      name: 'not what was published while the library was being listed',
      listed: [1, 2],
      records: [
        { ...blankRecord('m', 1), libraryId: 'new', seenAt: '2026-02-15T12:00:01.000Z' },
        { ...blankRecord('m', 2), libraryId: 'deleted', seenAt: '2026-02-15T11:00:00.000Z' },
      ],
      missing: [2],
    },
  ])('is $name', ({ missing, ...given }) => {
    expect(plan(given)).toMatchObject({ missing, kinds: [] });
  });

  it('has a candidate from each source that can give it, in order', () => {
    const listed = [1, { title: 'Chapter 2', slug: 'two', obstacle: locked }];
    expect(plan({ listed, fallback: [1, 2] })).toMatchObject({
      from: [[urlOf('chapter-1'), urlOf('chapter-1', 'b')], [urlOf('chapter-2', 'b')]],
      kinds: [],
    });
    expect(plan({ listed })).toMatchObject({ missing: [1], kinds: ['locked'] });
    expect(plan({ listed, have: [2] }).kinds).toEqual([]);
  });
});

describe('entries that share a number', () => {
  const by = (group, rest = {}) => ({ numberField: '1', slug: group, groups: [group], title: `By ${group}`, ...rest });

  it.each([
    { name: 'the oldest', listed: [by('a'), by('b')], slug: 'a' },
    {
      name: 'the best preferred',
      listed: [by('a'), by('b'), by('c')],
      rules: { preferredGroups: ['C', 'b'] },
      slug: 'c',
    },
    { name: 'none that is excluded', listed: [by('a'), by('b')], rules: { excludedGroups: ['A'] }, slug: 'b' },
    {
      name: 'one that can be had',
      listed: [by('a', { obstacle: locked }), by('b')],
      rules: { preferredGroups: ['a'] },
      slug: 'b',
    },
    {
      name: 'any spelling',
      listed: [by('a'), by('b', { numberField: '01' })],
      rules: { preferredGroups: ['b'] },
      slug: 'b',
    },
    { name: 'any volume', listed: [by('a', { volume: '1' }), by('b', { volume: '2' })], slug: 'a' },
  ])('are translations, of which it takes $name', ({ slug, ...given }) => {
    expect(plan(given)).toMatchObject({ from: [[urlOf(slug)]], kinds: [] });
  });

  it.each([
    { name: '3.1 and 3.10', listed: [by('a', { numberField: '3.1' }), by('b', { numberField: '3.10' })] },
    {
      name: 'two seasons',
      listed: [
        { title: 'Chapter 1', slug: 'a' },
        { title: 'Season 2 Chapter 1', slug: 'b' },
      ],
    },
    {
      name: 'volumes that restart',
      listed: [by('a', { volume: '1' }), by('b', { volume: '2' })],
      listing: { numbersRestart: true },
    },
  ])('are different chapters when they are $name, and the oldest is used', (given) => {
    expect(plan({ ...given, rules: { preferredGroups: ['b'] } })).toMatchObject({
      from: [[urlOf('a')]],
      notices: [{ kind: 'duplicate_number', chapter_url: urlOf('b') }],
    });
  });

  it('give way to one whose override names that number', () => {
    const rules = { chapterOverrides: { [urlOf('b')]: 1 } };
    expect(plan({ listed: [1, { title: 'Prologue', slug: 'b' }], rules }).from).toEqual([[urlOf('b')]]);
  });
});

describe('a published URL with another number', () => {
  const given = { listed: [1, { title: 'Chapter 3', slug: 'x' }], have: [1, 2], records: [published(2, 'x')] };

  it('gets a notice, and is not published again', () => {
    expect(plan(given)).toMatchObject({ missing: [], kinds: ['renumbered'] });
  });

  it('gets a notice if it is now read as an extra, and holds the number of a real chapter', () => {
    const listed = [1, 2, { title: 'Chapter 2 Extra', slug: 'x' }];
    expect(plan({ ...given, listed })).toMatchObject({ missing: [], kinds: ['renumbered', 'duplicate_number'] });
    expect(plan({ ...given, listed }).notices[0].message).toContain('Remove chapter 2');
    expect(plan({ ...given, listed: [listed[0], listed[2]] }).kinds).toEqual(['renumbered']);
  });

  it('is known again with or without its last slash', () => {
    const listed = [1, { title: 'Chapter 3', url: urlOf('x').slice(0, -1) }];
    expect(plan({ ...given, listed })).toMatchObject({ missing: [], kinds: ['renumbered'] });
  });

  it('is published again under an override, or once the library has lost it', () => {
    const rules = { chapterOverrides: { 'http://www.a.example/crow/x': 3 } };
    expect(plan({ ...given, rules })).toMatchObject({ missing: [3], kinds: ['misnumbered'] });
    expect(plan({ ...given, have: [1] }).missing).toEqual([3]);
  });
});

describe('a gap', () => {
  it.each([
    { name: 'whole numbers between the ends', listed: [3, 4, 7, 9], gap: '5–6, 8' },
    {
      name: 'not an entry that is ruled out',
      listed: [1, 2, 4],
      rules: { chapterOverrides: { [urlOf('chapter-2')]: null } },
      gap: '3',
    },
    { name: 'not filled by a half', listed: [1, 2.5, 3], gap: '2' },
    { name: 'not opened by a half or an extra', listed: [0.5, 2, 3, 900.5] },
    { name: 'filled by parts', listed: [1, 2.1, 2.2, 3] },
    { name: 'filled by a fallback', listed: [1, 3], fallback: [2] },
    { name: 'filled by the library', listed: [1, 3], have: [2] },
    { name: 'not what is left out', listed: [1, 5, 9], rules: { startChapter: 5, ignoredChapters: ['6-7'] }, gap: '8' },
    { name: 'not known while a source is silent', listed: [1, 3], sourceFailures: [{ kind: 'source_failed' }] },
  ])('is $name', ({ gap, ...given }: any) => {
    const messages = plan(given)
      .notices.filter(({ kind }) => kind === 'gap')
      .map(({ message }) => message);
    expect(messages).toEqual(gap ? [`No source lists chapter ${gap}.`] : []);
  });
});

it('reports an entry with no number and makes no guess, unless an override ignores it', () => {
  const listed = [1, { title: 'A word from us', slug: 'word' }, 2];
  expect(plan({ listed })).toMatchObject({
    missing: [1, 2],
    notices: [{ kind: 'unnumbered', chapter_url: urlOf('word') }],
  });
  expect(plan({ listed, rules: { chapterOverrides: { [urlOf('word')]: null } } }).kinds).toEqual([]);
});

it('reports what only the library has, and what it has twice', () => {
  expect(plan({ listed: [3], have: [1, 2, 3, 3] }).notices).toEqual([
    { kind: 'removed_at_source', message: expect.stringContaining('1–2') },
    { kind: 'duplicate_in_library', message: expect.stringContaining('chapter 3 2 times') },
  ]);
});
