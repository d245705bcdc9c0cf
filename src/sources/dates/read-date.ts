import { foldText } from '../../chapter-numbers/fold-text.js';
import { SECOND_MS, toIso } from '../../common/time/clock.js';
import { isPlausible, noonOf, noonOfSameDay } from './calendar.js';
import { readNamedDay } from './named-date.js';
import { type DateOrder, readNumericDay } from './numeric-date.js';
import { readRelativeTime } from './relative-date.js';

const MAX_DATE_LENGTH = 200;
const ZONED_TIME = /^\d{4}-\d\d-\d\dt\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:\d\d)$/;
const FULL_YEAR = /(?<!\d)(?:19|2\d)\d\d(?!\d)/;

/**
 * A date as a source wrote it, as ISO 8601 in UTC; null if it cannot be read. A date with no time becomes noon.
 * `order` settles a date such as 01/02/2026, which is otherwise null rather than a guess.
 */
export function readDate(text: string, now: number, order?: DateOrder): string | null {
  const trimmed = text.trim();
  const timeMs = trimmed.length > MAX_DATE_LENGTH ? null : readTime(foldText(trimmed), now, order);
  return timeMs !== null && isPlausible(timeMs) ? toIso(timeMs) : null;
}

/** True for an age, such as "3 hours ago", which gives another time whenever it is read. */
export function isRelativeDate(text: string): boolean {
  return text.length <= MAX_DATE_LENGTH && !FULL_YEAR.test(text) && readRelativeTime(foldText(text), 0) !== null;
}

function readTime(text: string, now: number, order: DateOrder | undefined): number | null {
  if (/^1\d{9}$/.test(text)) return Number(text) * SECOND_MS;
  if (/^1\d{12}$/.test(text)) return Number(text);

  const numeric = readNumericDay(text, order);
  if (numeric) return withTimeOfDay(noonOf(numeric, now), text);

  const relative = FULL_YEAR.test(text) ? null : readRelativeTime(text, now);
  if (relative !== null) return relative;

  const named = readNamedDay(text);
  return named && noonOf(named, now);
}

/** The exact time is kept only where UTC leaves it on the day that the source wrote. */
function withTimeOfDay(noon: number | null, text: string): number | null {
  const exact = ZONED_TIME.test(text) ? Date.parse(text.toUpperCase()) : NaN;
  return noonOfSameDay(exact) === noon ? exact : noon;
}
