import { groupBy, lowest } from '../../common/lists.js';
import { foldCase } from '../../common/text/text.js';
import { sameUrlKey } from '../../common/urls.js';
import type { ChapterRecord } from '../store/chapter-record.entity.js';
import { asChapterNumber, type Entry, isNumbered } from './entries.js';
import type { Anchor, Pinned } from './pinning.js';
import { findRuns } from './runs.js';

/** Gives a function that shifts a number by as much as the nearest anchor below it was shifted, or else above. */
export function following(anchors: readonly Anchor[]): (number: number) => number | null {
  const sorted = anchors.toSorted((a, b) => a.at - b.at);
  return (number) => {
    const { at, given } = sorted.findLast((anchor) => anchor.at <= number) ?? sorted[0] ?? { at: 0, given: 0 };
    return asChapterNumber(number + given - at);
  };
}

/** Positions and seasons' starts move when the source adds or drops an old entry. New ones count on from those before. */
export function followAnchors({ entries, inLibrary }: Pinned, anchors: readonly Anchor[]): Entry[] {
  const follow = following(anchors);
  return entries.map((entry) =>
    entry.number === null || entry.isOverridden || inLibrary.has(entry.key)
      ? entry
      : { ...entry, number: follow(entry.number) },
  );
}

/** A new last entry does not take the place of one that the source has dropped, unless it has that one's title. */
export function skipDroppedPositions(
  entries: readonly Entry[],
  pinned: ReadonlySet<string>,
  recordOf: (number: number) => ChapterRecord | undefined,
): Entry[] {
  const lastPinned = entries.findLastIndex(({ key }) => pinned.has(key));
  let skipped = 0;
  return entries.map((entry, index) => {
    if (lastPinned < 0 || index <= lastPinned || entry.number === null || entry.isOverridden) return entry;
    const isAnothers = (record?: ChapterRecord): boolean =>
      record !== undefined &&
      record.title !== entry.title &&
      record.bindings.length > 0 &&
      !record.bindings.some(({ url }) => pinned.has(sameUrlKey(url)));
    while (isAnothers(recordOf(entry.number + skipped))) skipped++;
    return { ...entry, number: entry.number + skipped };
  });
}

/** The offset, of those given, with which a list fits the others best: by shared numbers, then by where it ends. */
export function bestOffset(entries: readonly Entry[], others: ReadonlySet<number>, offsets: readonly number[]): number {
  const numbers = entries.flatMap(({ number }) => number ?? []);
  const highest = (all: Iterable<number>): number => [...all].reduce((most, number) => Math.max(most, number), 0);
  const misfitOf = (offset: number): number[] => [
    -numbers.filter((number) => others.has(number + offset)).length,
    Math.abs(highest(numbers) + offset - highest(others)),
  ];
  return lowest(offsets, misfitOf) ?? 0;
}

/** The first source's number for each of a fallback's entries that has the same season and number there, or else the same title. */
export function matchEntries(fallback: readonly Entry[], first: readonly Entry[]): Map<string, number> {
  const namesOf = (entries: readonly Entry[]): Map<Entry, string> => {
    const runOf = new Map(findRuns(entries).flatMap((run, index) => run.map((entry) => [entry, index + 1])));
    return new Map(
      entries.map((entry) => [
        entry,
        entry.listed === null
          ? foldCase(entry.title ?? entry.url)
          : `${entry.season ?? runOf.get(entry) ?? 1} ${entry.listed}`,
      ]),
    );
  };
  const ofFirst = groupBy(namesOf(first.filter(isNumbered)), ([, name]) => name);
  return new Map(
    [...namesOf(fallback)].flatMap(([{ key }, name]) => {
      const [number, other] = new Set(ofFirst.get(name)?.map(([entry]) => entry.number));
      return typeof number === 'number' && other === undefined ? [[key, number]] : [];
    }),
  );
}
