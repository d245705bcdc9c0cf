import { hasPlaceholderLabel } from '../../../chapter-numbers/placeholder-labels.js';
import { ascending } from '../../../common/lists.js';
import { DAY_MS } from '../../../common/time/clock.js';
import { sameUrlKey } from '../../../common/urls.js';
import type { HeldEntry } from '../../../model/review.js';
import type { Review } from '../../store/review.entity.js';
import { describeEntry, type NumberedEntry } from '../entries.js';
import { type Doubt, sourceOf } from './doubt.js';

const MAX_AHEAD_MS = 2 * DAY_MS;
export const MAX_PLACEHOLDER_PAGES = 2;
export const MIN_EARLIER_CHAPTERS = 5;
/** How many of the chapters before it a short one is compared with. */
export const COMPARED_CHAPTERS = 10;
const MIN_USUAL_PAGES = 8;
const MIN_STRIP_RATIO = 8;

/**
 * Doubts the entries that are labelled as unfinished, unless such a label is usual for the series. What is usual is
 * judged by the entries that the library has, or else by the list's first ones.
 */
export function doubtLabelled(entries: readonly NumberedEntry[], inLibrary: ReadonlySet<string>): Doubt | null {
  const labelled = entries.filter(hasPlaceholderLabel);
  const last = labelled.at(-1);
  if (!last) return null;
  const present = entries.filter(({ key }) => inLibrary.has(key));
  const usual = present.length > 0 ? present : entries.slice(0, MIN_EARLIER_CHAPTERS);
  if (usual.filter(hasPlaceholderLabel).length > usual.length / 2) return null;
  const message = `${describeEntry(last)} is labelled as if it were not the finished chapter. Publish it as it is?`;
  return { reason: 'placeholder', cause: `label ${sourceOf(last).key}`, message, entries: labelled };
}

/** An entry that was asked about for its date, and now comes with none, is still doubted. */
export function doubtDated(
  entries: readonly NumberedEntry[],
  now: number,
  inLibrary: ReadonlySet<string>,
  reviews: readonly Review[],
): Doubt | null {
  const ofDates = reviews.filter(({ cause }) => cause.startsWith('date '));
  const asked = new Set(ofDates.flatMap((review) => review.entries.map(({ url }) => sameUrlKey(url))));
  const ahead = entries.filter(({ releasedAt, key }) =>
    releasedAt === null ? asked.has(key) : Date.parse(releasedAt) - now > MAX_AHEAD_MS,
  );
  const [first] = ahead;
  // If even the library's chapters are still to come, it is a clock that is wrong.
  const isClockWrong = ahead.length === entries.length && ahead.some(({ key }) => inLibrary.has(key));
  if (!first || isClockWrong) return null;
  const finding = first.releasedAt
    ? `is dated ${first.releasedAt.slice(0, 10)}, which is still to come`
    : 'had a date that was still to come';
  const message = `${describeEntry(first)} ${finding}. Publish it now?`;
  return { reason: 'placeholder', cause: `date ${sourceOf(first).key}`, message, entries: ahead };
}

/** Extras are often short. */
export function mayBeTooShort(number: number, pageCount: number): boolean {
  return Number.isInteger(number) && pageCount <= MAX_PLACEHOLDER_PAGES;
}

/** Some sites give a whole chapter as one tall image. */
export function isStrip({ width, height }: { width: number; height: number }): boolean {
  return height >= MIN_STRIP_RATIO * width;
}

export function areUsuallyLong(earlierPageCounts: readonly number[]): boolean {
  const sorted = ascending(earlierPageCounts);
  const median =
    ((sorted[Math.floor((sorted.length - 1) / 2)] ?? 0) + (sorted[Math.floor(sorted.length / 2)] ?? 0)) / 2;
  return sorted.length >= MIN_EARLIER_CHAPTERS && median >= MIN_USUAL_PAGES;
}

export function questionOfShort({ url, number }: HeldEntry, pageCount: number): Omit<Doubt, 'entries'> {
  const message = `Chapter ${number} has only ${pageCount === 1 ? 'one page' : `${pageCount} pages`}, far fewer than those before it. Publish it as it is?`;
  return { reason: 'placeholder', cause: `short ${sameUrlKey(url)}`, message };
}
