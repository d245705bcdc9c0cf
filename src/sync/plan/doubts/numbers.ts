import { ascending, distinct, groupBy, lowest } from '../../../common/lists.js';
import { describeEntry, type Entry, isNumbered, type NumberedEntry } from '../entries.js';
import { bestOffset } from '../following.js';
import type { Pinned } from '../pinning.js';
import { MIN_RENUMBERED } from '../pins.js';
import { countReused, findRuns } from '../runs.js';
import { type Doubt, sourceOf } from './doubt.js';

/** One repeated entry is a slip. */
const MIN_REUSED = 2;
const MIN_CHAPTERS_BELOW_WILD = 5;
const WILD_STEP = 100;
const WILD_FACTOR = 10;

/** Holds every run but the first. */
export function doubtRestart(entries: readonly Entry[]): Doubt | null {
  const [first = [], ...later] = findRuns(entries);
  const [sample] =
    later.find((run, index) => countReused(run, [first, ...later.slice(0, index)].flat()) >= MIN_REUSED) ?? [];
  if (!sample) return null;
  const { domain, key } = sourceOf(sample);
  return {
    reason: 'numbers_restart',
    cause: key,
    message: `${domain} starts counting again at ${describeEntry(sample)}. Should its seasons or volumes be numbered end to end?`,
    entries: later.flat().filter(isNumbered),
  };
}

/** Holds all that is new from the source, since none of its numbers can be believed. A fallback has no offset. */
export function doubtRenumbering({ entries, inLibrary, shifted }: Pinned, offsetNow: number | null): Doubt | null {
  const moved = shifted.flatMap(({ entry, known, wanted }) =>
    wanted === null ? [] : [{ entry, given: known.record.number, wanted, known }],
  );
  // Records that predate bindings may differ only because numbers are read better now.
  const alike = groupBy(moved, ({ given, wanted }) => given - wanted);
  const certain = moved.filter(
    ({ known, given, wanted }) =>
      known.binding.listed !== undefined || (alike.get(given - wanted)?.length ?? 0) >= MIN_RENUMBERED,
  );
  const newest = lowest(certain, ({ given }) => [-given]);
  if (!newest || certain.length < MIN_RENUMBERED) return null;

  const movedKeys = new Set(moved.map(({ entry }) => entry.key));
  const isSteadyAbove = entries.some(
    ({ key, number, isOverridden }) =>
      inLibrary.has(key) &&
      !movedKeys.has(key) &&
      !isOverridden &&
      Number.isInteger(number) &&
      (number ?? 0) > newest.given,
  );
  const offset =
    isSteadyAbove || offsetNow === null ? offsetNow : Number((offsetNow + newest.given - newest.wanted).toFixed(6));
  const { domain, key } = sourceOf(newest.entry);
  const outcome = isSteadyAbove
    ? 'keep their numbers'
    : `be numbered on from the library's${offset === null ? '' : `, with an offset of ${offset}`}`;
  return {
    reason: 'renumbered',
    cause: `${key} ${newest.given} ${newest.wanted}`,
    message: `${domain} has renumbered ${certain.length} chapters: the library's ${newest.given} is now its ${newest.entry.listed ?? ''}. Should its new ones ${outcome}?`,
    entries: entries.filter(isNumbered).filter(({ key }) => !inLibrary.has(key)),
    offset: offset ?? undefined,
  };
}

/** An offset that made up for one site's renumbering need not suit the next address. */
export function doubtOffset(
  listed: readonly Entry[],
  entries: readonly Entry[],
  inLibrary: ReadonlySet<number>,
  offset: number,
): Doubt | null {
  const [sample] = listed;
  if (!sample || bestOffset(listed, inLibrary, [offset, 0]) === offset) return null;
  const { domain, key } = sourceOf(sample);
  const message = `${domain} seems to count as the library does, without the offset of ${offset}. Should its new chapters keep their numbers?`;
  return { reason: 'renumbered', cause: `${key} offset`, message, entries: entries.filter(isNumbered), offset: 0 };
}

/** Holds the entries above the first leap that the library has not followed. */
export function doubtWildNumber(entries: readonly NumberedEntry[], trusted: ReadonlySet<number>): Doubt | null {
  const numbers = ascending(distinct([...trusted, ...entries.map(({ number }) => number)]));
  const index = numbers.findIndex((number, at) => {
    const lower = numbers[at - 1] ?? 0;
    return (
      at >= MIN_CHAPTERS_BELOW_WILD &&
      !trusted.has(number) &&
      number - lower > WILD_STEP &&
      number > lower * WILD_FACTOR
    );
  });
  const [lower, wild] = [numbers[index - 1], numbers[index]];
  const held = entries
    .filter(({ number }) => wild !== undefined && number >= wild && !trusted.has(number))
    .sort((a, b) => a.number - b.number);
  const [first] = held;
  if (!first) return null;
  return {
    reason: 'wild_number',
    cause: first.key,
    message: `${describeEntry(first)} would be chapter ${first.number}, though the one before it is ${lower ?? 0}. Is that its number?`,
    entries: held,
  };
}
