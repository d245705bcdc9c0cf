import { readChapterNumber } from '../../chapter-numbers/chapter-number.js';
import { MAX_CHAPTER_NUMBER } from '../../chapter-numbers/ranges.js';
import { foldCase } from '../../common/text/text.js';
import { slugOf } from '../../common/urls.js';
import type { ListedChapter, Listing } from '../../sources/source.js';
import { type ChapterRules, overridesBy } from './chapter-rules.js';

/** One line of one source's list, with the number that was read for it. */
export interface Entry extends ListedChapter {
  seriesUrl: string;
  number: number | null;
  /** The number as the source wrote it, which tells 3.10 from 3.1. */
  written: string | null;
  isOverridden: boolean;
  /** By an override of null or an excluded group. It is never fetched, but its number is no gap. */
  isRuledOut: boolean;
  numbersRestart: boolean;
  weight: number;
}

/** Oldest first. */
export function readEntries(seriesUrl: string, listing: Listing, title: string, rules: ChapterRules): Entry[] {
  const seriesNames = [title, listing.details?.title ?? title, slugOf(seriesUrl)];
  const overrideOf = overridesBy(rules);
  const excluded = new Set(rules.excludedGroups.map(foldCase));
  const { titlesAreNames: titleIsName, numbersRestart = false } = listing;

  return listing.chapters.map((chapter, index): Entry => {
    const override = overrideOf(chapter.url);
    const isRuledOut = override === null || (chapter.groups ?? []).some((group) => excluded.has(foldCase(group)));
    const entry = { ...chapter, seriesUrl, isRuledOut, numbersRestart, weight: chapter.weight ?? index + 1 };
    if (typeof override === 'number') return { ...entry, number: override, written: `${override}`, isOverridden: true };

    const { numberField: field, title, url } = chapter;
    const read = readChapterNumber({ field, title, url, seriesNames, titleIsName });
    const number = read && read.value <= MAX_CHAPTER_NUMBER ? read.value : null;
    return { ...entry, number, written: read?.written ?? null, isOverridden: false };
  });
}

export function describeEntry({ title, numberField, url }: ListedChapter): string {
  return `"${title ?? numberField ?? url}"`;
}
