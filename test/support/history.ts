// A series' scans, one after another, through the real planner. Whatever a plan wants is taken as published.
import { NO_RULES } from '../../src/sync/plan/chapter-rules.js';
import { areUsuallyLong, COMPARED_CHAPTERS, mayBeTooShort } from '../../src/sync/plan/doubts/placeholders.js';
import { entryReader } from '../../src/sync/plan/entries.js';
import { movedRecords } from '../../src/sync/plan/moves.js';
import { planChapters } from '../../src/sync/plan/plan.js';
import { recordsAfter } from '../../src/sync/plan/records-after.js';

const SERIES_URL = 'https://a.example/crow/';
const slugOf = (title) => title.toLowerCase().replace(/[^\p{L}\d]+/gu, '-');

/** A number, a title, or a listed chapter. Its URL is made from its `slug`, or else its title. */
export function toChapter(item, seriesUrl = SERIES_URL) {
  const { slug, ...given } =
    typeof item === 'object' ? item : { title: typeof item === 'number' ? `Chapter ${item}` : item };
  return { title: null, releasedAt: null, url: given.url ?? `${seriesUrl}${slug ?? slugOf(given.title)}/`, ...given };
}

export class History {
  now = '2026-02-15T12:00:00.000Z';
  /** The URL that each number was published from. Null for a file that was there before. */
  library = new Map();
  pageCounts = new Map();
  records = [];
  names = [];
  entryCounts = {};
  rules;

  constructor({ have = [], ...rules } = {}) {
    this.rules = { ...NO_RULES, ...rules };
    for (const number of have) this.library.set(number, null);
  }

  /** `fallback` is another site's `{ title, items }`. */
  scan(items, { title = 'Crow', status = 'ongoing', url = SERIES_URL, fallback = undefined } = {}) {
    const sources = [{ url, title, items }, ...(fallback ? [{ url: 'https://b.example/crow/', ...fallback }] : [])];
    const details = new Map(sources.map((source) => [source.url, { title: source.title, otherTitles: [], status }]));
    const entries = sources.flatMap((source) => {
      const listing = {
        details: details.get(source.url),
        chapters: source.items.map((item) => toChapter(item, source.url)),
      };
      return listing.chapters.map(entryReader(source.url, listing, title, this.rules));
    });
    let plan = this.plan(entries, details);
    if (plan.moves.length > 0) {
      this.move(plan.moves);
      plan = this.plan(entries, details);
    }

    const published = plan.chapters.filter(({ state }) => state === 'missing');
    for (const { number, candidates } of published) {
      this.pageCounts.set(number, entries.find(({ url }) => url === candidates[0].url).pageCount);
    }
    for (const { number, candidates } of published) this.library.set(number, candidates[0].url);
    this.records = recordsAfter('m', plan, this.records, new Map()).map((record) => ({
      ...record,
      inLibrary: this.library.has(record.number),
      publishedUrl: this.library.get(record.number) ?? null,
    }));
    for (const source of sources.filter((one) => !plan.distrusted.has(one.url))) {
      this.names.push(source.title);
      this.entryCounts[source.url] = source.items.length;
    }
    return {
      published: published.map(({ number }) => number),
      asked: Object.fromEntries(
        plan.questions.map(({ reason, entries: held }) => [reason, held.map(({ number }) => number)]),
      ),
      kinds: plan.notices.map(({ kind }) => kind),
      plan,
    };
  }

  /** The numbers that would have been held for their few pages, where the items had a `pageCount`. */
  get tooShort() {
    const counts = [...this.pageCounts]
      .filter(([number, count]) => Number.isInteger(number) && count)
      .sort(([a], [b]) => a - b);
    const isDoubted = ([number, count], at) =>
      mayBeTooShort(number, count) &&
      areUsuallyLong(counts.slice(Math.max(at - COMPARED_CHAPTERS, 0), at).map(([, earlier]) => earlier));
    return counts.filter(isDoubted).map(([number]) => number);
  }

  /** Each number, with the last part of the URL that it came from. */
  get slugs() {
    return Object.fromEntries([...this.library].map(([number, url]) => [number, url?.split('/').at(-2) ?? null]));
  }

  private plan(entries, details) {
    const { rules, records, entryCounts } = this;
    const library = {
      chapters: [...this.library.keys()].map((number) => ({ number, id: `${number}.cbz` })),
      notices: [],
    };
    const names = this.names.length > 0 ? this.names : [[...details.values()][0].title];
    return planChapters(
      { entries, details, library, sourceFailures: [], listedAt: this.now },
      { rules, records, names, entryCounts, storedNumber: (number) => number, keepsBooks: true },
    );
  }

  private move(moves) {
    const moved = movedRecords(this.records, moves);
    const touched = new Set(moves.flatMap(({ from, to }) => [from, to]));
    this.records = [...this.records.filter(({ number }) => !touched.has(number)), ...moved];
    for (const { from } of moves) this.library.delete(from);
    for (const { to, url } of moves) this.library.set(to, url);
  }
}
