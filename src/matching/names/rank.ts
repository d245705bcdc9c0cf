import type { FoundSeries } from '../../sources/search.js';
import { isSameName, likenessOf } from './compare-names.js';
import type { Name } from './read-name.js';

export function titlesOf({ title, otherTitles = [] }: FoundSeries): string[] {
  return [title, ...otherTitles];
}

export function hasName(series: FoundSeries, names: readonly Name[]): boolean {
  return names.some((name) => titlesOf(series).some((title) => isSameName(name, title)));
}

export function likenessTo(series: FoundSeries, names: readonly Name[]): number {
  return Math.max(0, ...names.flatMap((name) => titlesOf(series).map((title) => likenessOf(name, title))));
}

/** Those that are equally good stay in their order. */
export function bestFirst<Found extends FoundSeries>(found: readonly Found[], names: readonly Name[]): Found[] {
  const scoreOf = (series: Found): number =>
    8 * Number(hasName(series, names)) +
    4 * likenessTo(series, names) +
    // These only choose between series whose names are equally near.
    0.04 * Number(names.some(({ year }) => year !== null && year === series.year)) +
    0.02 * Number(!series.lacksLanguage) +
    0.01 * Number(names.some((name) => isSameName(name, series.title)));
  const scored = found.map((series) => ({ series, score: scoreOf(series) }));
  return scored.sort((a, b) => b.score - a.score).map(({ series }) => series);
}
