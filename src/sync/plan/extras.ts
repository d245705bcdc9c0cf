import { asChapterNumber, type Entry, groupsOf, isNumbered } from './entries.js';

/** 7.5, 7.51, 7.52 and on. Lower fractions are read as parts of chapter 7. */
const SLOTS = Array.from({ length: 50 }, (_, index) => 0.5 + index / 100);

/**
 * Gives each entry that has no number a free one between its neighbours in the list, if there is one.
 * `unlisted` has the titles of the library's other chapters: an extra with a new address gets its old number.
 */
export function placeExtras(entries: readonly Entry[], unlisted: ReadonlyMap<number, string | null>): Entry[] {
  const used = new Set(entries.map(({ number }) => number));
  const first = entries.find(isNumbered)?.number ?? 1;
  const placed: Entry[] = [];
  let previous: number | null = null;
  let previousExtra = null as Entry | null;
  for (const entry of entries) {
    if (entry.number !== null || entry.isRuledOut) {
      previous = entry.number ?? previous;
      placed.push(entry);
      continue;
    }
    const isTranslation: boolean = previousExtra?.title === entry.title && groupsOf(previousExtra) !== groupsOf(entry);
    const number: number | null = isTranslation
      ? (previousExtra?.number ?? null)
      : freeSlot(previous, first, (one) => used.has(one) || (unlisted.has(one) && unlisted.get(one) !== entry.title));
    used.add(number);
    previousExtra = { ...entry, number, written: null };
    placed.push(previousExtra);
  }
  return placed;
}

function freeSlot(previous: number | null, first: number, isTaken: (number: number) => boolean): number | null {
  const whole = previous === null ? Math.ceil(first) - 1 : Math.floor(previous);
  const fits = (number: number): boolean => (previous === null ? number < first : number > previous);
  const numbers = SLOTS.flatMap((slot) => asChapterNumber(whole + slot) ?? []);
  return numbers.find((number) => fits(number) && !isTaken(number)) ?? null;
}
