import { readChapterNumber } from '../../chapter-numbers/chapter-number.js';
import { type Divisions, readDivisions } from '../../chapter-numbers/divisions.js';
import { withoutPlaceholderLabel } from '../../chapter-numbers/placeholder-labels.js';
import { MAX_CHAPTER_NUMBER } from '../../chapter-numbers/ranges.js';
import { foldCase } from '../../common/text/text.js';
import { sameUrlKey, slugOf } from '../../common/urls.js';
import type { ListedChapter, Listing } from '../../sources/source.js';
import type { ChapterRecord } from '../store/chapter-record.entity.js';
import { type ChapterRules, overridesBy } from './chapter-rules.js';

/** One line of one source's list, with the number that was read for it. */
export interface Entry extends ListedChapter, Omit<Divisions, 'volume'> {
  /** What its URL shares with other spellings of it. */
  key: string;
  seriesUrl: string;
  /** What the source calls it. */
  listed: number | null;
  /** Its number in the library. */
  number: number | null;
  volumeNumber: number | null;
  /** The number as the source wrote it, which tells 3.10 from 3.1. */
  written: string | null;
  isOverridden: boolean;
  /** By an override of null or an excluded group. It is never fetched, but its number is no gap. */
  isRuledOut: boolean;
  numbersRestart: boolean;
  weight: number;
}

export type NumberedEntry = Entry & { number: number };

export const isNumbered = (entry: Entry): entry is NumberedEntry => entry.number !== null;

/** Gives what reads one of the listing's chapters. `earlierNames` stand in for a title that the listing lacks. */
export function entryReader(
  seriesUrl: string,
  listing: Listing,
  title: string,
  rules: ChapterRules,
  earlierNames: readonly string[] = [],
): (chapter: ListedChapter, index: number) => Entry {
  const slug = slugOf(seriesUrl);
  const seriesNames = [title, ...(listing.details?.title ? [listing.details.title] : earlierNames), slug];
  const overrideOf = overridesBy(rules);
  const excluded = new Set(rules.excludedGroups.map(foldCase));
  const { titlesAreNames: titleIsName, numbersRestart = false } = listing;

  return (chapter, index) => {
    const override = overrideOf(chapter.url);
    const isRuledOut = override === null || (chapter.groups ?? []).some((group) => excluded.has(foldCase(group)));
    const { numberField: field, title, url } = chapter;
    const read = readChapterNumber({
      field,
      title: title && withoutPlaceholderLabel(title),
      url,
      seriesNames,
      titleIsName,
    });
    const listed = read && read.value <= MAX_CHAPTER_NUMBER ? read.value : null;
    const { season, volume: volumeNumber } = readDivisions(chapter, slug);
    const weight = chapter.weight ?? index + 1;
    const entry = {
      ...chapter,
      key: sameUrlKey(url),
      seriesUrl,
      listed,
      season,
      volumeNumber,
      isRuledOut,
      numbersRestart,
      weight,
    };
    if (typeof override === 'number') return { ...entry, number: override, written: `${override}`, isOverridden: true };
    return { ...entry, number: listed, written: read?.written ?? null, isOverridden: false };
  };
}

/** An age such as "3 hours ago" gives another time at every scan, and the first was the nearest. */
export function withFirstDates(entries: readonly Entry[], records: readonly ChapterRecord[]): Entry[] {
  const dated = records.flatMap(({ listedUrl: url, releasedAt, candidates }) => [{ url, releasedAt }, ...candidates]);
  const recorded = new Map(dated.map(({ url, releasedAt }) => [url, releasedAt]));
  return entries.map((entry) => {
    const first = entry.isDateRelative || entry.releasedAt === null ? recorded.get(entry.url) : null;
    return first ? { ...entry, releasedAt: first } : entry;
  });
}

/** Entries of different groups are translations of each other. */
export function groupsOf({ groups = [] }: Pick<ListedChapter, 'groups'>): string {
  return groups.map(foldCase).sort().join('\n');
}

/** Free of floating-point noise. Null if no chapter can have it. */
export function asChapterNumber(value: number): number | null {
  const number = Number(value.toFixed(6));
  return number >= 0 && number <= MAX_CHAPTER_NUMBER ? number : null;
}

export function describeEntry({ title, numberField, url }: ListedChapter): string {
  return `"${title ?? numberField ?? url}"`;
}
