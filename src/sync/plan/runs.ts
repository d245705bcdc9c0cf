import { ascending, distinct, groupBy } from '../../common/lists.js';
import { type Entry, groupsOf } from './entries.js';

/** Entries that count on from one start: a season, a volume, or an unnamed stretch of the list. */
export type Run = Entry[];

/** One source's numbered entries, split wherever the numbers start again. Most series have one run. */
export function findRuns(entries: readonly Entry[]): Run[] {
  const numbered = entries.filter(
    ({ listed, isOverridden, isRuledOut }) => listed !== null && !isOverridden && !isRuledOut,
  );
  const ways = [
    () => byDivision(numbered, ({ season }) => season),
    () => byDivision(numbered, ({ volumeNumber }) => volumeNumber),
    () => byOrder(numbered),
  ];
  for (const split of ways) {
    const runs = joinContinuing(split());
    if (runs.length > 1) return runs;
  }
  return [numbered];
}

/** How many of a run's numbers an earlier one has too. Other groups may simply bind a chapter into another volume. */
export function countReused(run: Run, earlier: readonly Entry[]): number {
  const placeOf = (entry: Entry): string => `${entry.listed ?? ''} ${entry.numbersRestart ? '' : groupsOf(entry)}`;
  const taken = new Set(earlier.map(placeOf));
  return distinct(run.filter((entry) => taken.has(placeOf(entry))).map(({ listed }) => listed)).length;
}

/** An entry that names no division is in that of the entry before it. Those before the first name form their own. */
function byDivision(entries: readonly Entry[], divisionOf: (entry: Entry) => number | null): Run[] {
  let current = -1;
  const divisions = groupBy(entries, (entry) => {
    // MangaDex leaves the latest chapters without a volume, wherever they stand in the list.
    if (divisionOf(entry) === null && entry.numbersRestart) return Infinity;
    return (current = divisionOf(entry) ?? current);
  });
  return ascending(divisions.keys()).map((division) => divisions.get(division) ?? []);
}

/** A stretch begins where a group's numbers fall back to a first chapter that it has had already. */
function byOrder(entries: readonly Entry[]): Run[] {
  const runs: Run[] = [[]];
  let seen = new Set<string>();
  for (const entry of entries) {
    const place = `${entry.listed ?? ''} ${groupsOf(entry)}`;
    const previous = runs.at(-1)?.at(-1);
    if (seen.has(place) && (entry.listed ?? 0) <= 1 && (previous?.listed ?? 0) > 1) {
      runs.push([]);
      seen = new Set();
    }
    seen.add(place);
    runs.at(-1)?.push(entry);
  }
  return runs;
}

/** A division that counts on from the one before it is of the same run. */
function joinContinuing(divisions: readonly Run[]): Run[] {
  const runs: { entries: Run; lowest: number }[] = [];
  for (const entries of divisions) {
    const lowest = entries.reduce((least, { listed }) => Math.min(least, listed ?? Infinity), Infinity);
    const last = runs.at(-1);
    // Its own first chapter may be lacking.
    const startsAgain = last && lowest <= Math.max(last.lowest, 1) + 1 && countReused(entries, last.entries) > 0;
    if (!last || startsAgain) runs.push({ entries: [...entries], lowest });
    else for (const entry of entries) last.entries.push(entry);
  }
  return runs.map(({ entries }) => entries);
}
