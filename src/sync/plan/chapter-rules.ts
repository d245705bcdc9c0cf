import { isInRanges, parseRange, type Range } from '../../chapter-numbers/ranges.js';
import { sameUrlKey } from '../../common/urls.js';
import type { Series } from '../store/series.entity.js';

/** The options that decide which of a source's chapters are taken, and under which numbers. */
export type ChapterRules = Pick<
  Series,
  | 'preferredGroups'
  | 'excludedGroups'
  | 'startChapter'
  | 'ignoredChapters'
  | 'chapterOverrides'
  | 'numbering'
  | 'numberOffset'
  | 'extras'
  | 'guard'
  | 'needsApproval'
  | 'delayMinutes'
  | 'upgrade'
>;

export const NO_RULES: ChapterRules = {
  preferredGroups: [],
  excludedGroups: [],
  startChapter: null,
  ignoredChapters: [],
  chapterOverrides: {},
  numbering: 'as_listed',
  numberOffset: 0,
  extras: 'skip',
  guard: true,
  needsApproval: false,
  delayMinutes: 0,
  upgrade: 'never',
};

export function ignoredRanges({ ignoredChapters }: Pick<ChapterRules, 'ignoredChapters'>): Range[] {
  return ignoredChapters.map(parseRange).filter((range) => range !== null);
}

/** A test for the numbers that are not wanted: those ignored, and those before the start. */
export function leftOutBy(rules: ChapterRules): (number: number) => boolean {
  const ranges = ignoredRanges(rules);
  return (number) => number < (rules.startChapter ?? 0) || isInRanges(number, ranges);
}

/** Looks up a chapter URL's override: a number, null to ignore it, or undefined if it has none. */
export function overridesBy({ chapterOverrides }: ChapterRules): (url: string) => number | null | undefined {
  const overrides = new Map(Object.entries(chapterOverrides).map(([url, number]) => [sameUrlKey(url), number]));
  return (url) => (overrides.size > 0 ? overrides.get(sameUrlKey(url)) : undefined);
}
