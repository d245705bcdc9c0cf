import { searchKey } from '../../common/text/text.js';
import type { FoundSeries } from '../../sources/search.js';
import { isSameName, likenessOf } from './compare-names.js';
import type { Name } from './read-name.js';

/** As in "Title (Fan Colored)" and "Title - Digital Colored Comics". */
const EDITION =
  /[([][^()[\]]{0,20}\b(?:colou?r(?:ed)?|one-?shot|pilot|promo|bonus)\b|\bcolou?red (?:comics?|edition)\b/i;

export function titlesOf({ title, otherTitles = [] }: FoundSeries): string[] {
  return [title, ...otherTitles];
}

export function hasName(series: FoundSeries, names: readonly Name[]): boolean {
  // An edition lists the titles of the work that it is made from, and those are not its own.
  const isEdition = EDITION.test(series.title);
  const own = titlesOf(series).filter((title) => !isEdition || EDITION.test(title));
  return names.some((name) => own.some((title) => isSameName(name, title)));
}

export function likenessTo(series: FoundSeries, names: readonly Name[]): number {
  return Math.max(0, ...names.flatMap((name) => titlesOf(series).map((title) => likenessOf(name, title))));
}

/** Those that are equally good stay in their order. */
export function bestFirst<Found extends FoundSeries>(found: readonly Found[], names: readonly Name[]): Found[] {
  const scoreOf = (series: Found): number =>
    (hasName(series, names) ? 8 : 4 * likenessTo(series, names)) +
    // These only choose between series whose names are equally near.
    0.04 * Number(names.some(({ year }) => year !== null && year === series.year)) +
    0.02 * Number(!series.lacksLanguage) +
    0.01 * Number(names.some((name) => isSameName(name, series.title))) +
    0.005 * Number(names.some(({ readings }) => searchKey(readings[0] ?? '') === searchKey(series.title)));
  const scored = found.map((series) => ({ series, score: scoreOf(series) }));
  return scored.sort((a, b) => b.score - a.score).map(({ series }) => series);
}
