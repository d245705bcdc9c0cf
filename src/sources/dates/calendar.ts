import { DAY_MS } from '../../common/time/clock.js';

const FIRST_YEAR = 1900;
const LAST_YEAR = 2199;
/** Thai sites count years from 543 BC. */
const BUDDHIST_ERA_OFFSET = 543;
/** A site east of UTC can already be in tomorrow. */
const AHEAD_MS = 2 * DAY_MS;

export interface WrittenDay {
  /** Two or four digits; absent if the text gives none. */
  year?: number;
  /** January is 1. */
  month: number;
  day: number;
}

/** Noon in UTC of that day, or null if there is no such day. Without a year, it is the latest that has come. */
export function noonOf({ year, month, day }: WrittenDay, now: number): number | null {
  const thisYear = new Date(now).getUTCFullYear();
  if (year !== undefined) return noonIn(fullYear(year, thisYear), month, day);
  const candidates = [thisYear + 1, thisYear, thisYear - 1].map((candidate) => noonIn(candidate, month, day));
  return candidates.find((noon) => noon !== null && noon < now + AHEAD_MS) ?? null;
}

export function noonOfSameDay(timeMs: number): number {
  return Math.floor(timeMs / DAY_MS) * DAY_MS + DAY_MS / 2;
}

export function isPlausible(timeMs: number): boolean {
  const year = new Date(timeMs).getUTCFullYear();
  return year >= FIRST_YEAR && year <= LAST_YEAR;
}

/** 31 March less one month is the last day of February. */
export function monthsBefore(timeMs: number, months: number): number {
  const date = new Date(timeMs);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() - months];
  const lastDay = new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
  return Date.UTC(year, month, Math.min(date.getUTCDate(), lastDay), 12);
}

function fullYear(year: number, thisYear: number): number {
  if (year < 100) return 2000 + year <= thisYear + 1 ? 2000 + year : 1900 + year;
  return year > LAST_YEAR ? year - BUDDHIST_ERA_OFFSET : year;
}

function noonIn(year: number, month: number, day: number): number | null {
  const noon = new Date(Date.UTC(year, month - 1, day, 12));
  const exists = noon.getUTCMonth() === month - 1 && noon.getUTCDate() === day;
  return exists ? noon.getTime() : null;
}
