import { ascending, distinct } from '../common/lists.js';

/** Chapter numbers from `first` to `last`, both included. */
export type Range = [first: number, last: number];

export const MAX_CHAPTER_NUMBER = 1_000_000;

const NUMBER_OR_RANGE = /^(\d{1,7}(?:\.\d{1,4})?)(?: ?[-–] ?(\d{1,7}(?:\.\d{1,4})?))?$/;

/** Reads 7, "7" or "10-12"; null if it is neither a chapter number nor a range of them. */
export function parseRange(written: unknown): Range | null {
  if (typeof written !== 'string' && typeof written !== 'number') return null;
  const [, first, last = first] = NUMBER_OR_RANGE.exec(String(written).trim()) ?? [];
  const range: Range = [Number(first), Number(last)];
  return range[0] <= range[1] && range[1] <= MAX_CHAPTER_NUMBER ? range : null;
}

export function isInRanges(number: number, ranges: readonly Range[]): boolean {
  return ranges.some(([first, last]) => number >= first && number <= last);
}

/** Joins whole numbers that follow each other. */
export function toRanges(numbers: Iterable<number>): Range[] {
  const ranges: Range[] = [];
  for (const number of ascending(distinct(numbers))) {
    const previous = ranges.at(-1);
    if (previous && Number.isInteger(number) && previous[1] === number - 1) previous[1] = number;
    else ranges.push([number, number]);
  }
  return ranges;
}

/** "1–200, 205" */
export function describeRanges(ranges: readonly Range[], maxShown = 20): string {
  const shown = ranges.slice(0, maxShown).map(([first, last]) => (first === last ? `${first}` : `${first}–${last}`));
  return shown.join(', ') + (ranges.length > maxShown ? ' and more' : '');
}
