import { type Range, toRanges } from '../../chapter-numbers/ranges.js';

/**
 * The whole numbers that are absent between the lowest and highest listed, less those that are `accountedFor`.
 * A half chapter or an extra neither opens a gap nor fills one, but a first part (7.1) stands for its chapter.
 */
export function findGaps(listed: readonly number[], accountedFor: readonly Range[]): Range[] {
  const wholes = toRanges(listed.filter(standsForWhole).map(Math.floor));
  const [lowest, highest] = [wholes[0]?.[0], wholes.at(-1)?.[1]];
  if (lowest === undefined || highest === undefined) return [];

  const covered = [...wholes, ...accountedFor].map(([first, last]): Range => [Math.ceil(first), Math.floor(last)]);
  const gaps: Range[] = [];
  let next = lowest;
  for (const [first, last] of covered.sort(([a], [b]) => a - b)) {
    if (first > last || first > highest) continue;
    if (first > next) gaps.push([next, first - 1]);
    next = Math.max(next, last + 1);
  }
  return gaps;
}

function standsForWhole(number: number): boolean {
  return /^\d+(\.1)?$/.test(String(number));
}
