import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../common/time/clock.js';
import { monthsBefore, noonOfSameDay } from './calendar.js';
import { MEANINGS, plainWords, type Unit } from './relative-words.js';

interface Span {
  count: number;
  unit: Unit;
}

const UNIT_MS = { second: SECOND_MS, minute: MINUTE_MS, hour: HOUR_MS, day: DAY_MS, week: 7 * DAY_MS };
const WRITTEN_WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

/** A number, a known phrase (the longest first), or any other word. */
const TOKEN = new RegExp(
  [
    '\\d+(?:[.,]\\d+)?',
    ...[...MEANINGS.keys()]
      .sort((a, b) => b.length - a.length)
      .map((phrase) => (WRITTEN_WITHOUT_SPACES.test(phrase) ? phrase : `${phrase}(?!\\p{L})`)),
    '\\p{sc=Latin}+|\\p{sc=Cyrillic}+|\\p{sc=Arabic}+|\\p{L}',
  ].join('|'),
  'gu',
);

/** The time that "2 days ago" or "昨日" stands for. An age in days or more says nothing of the hour, so it gives noon. */
export function readRelativeTime(text: string, now: number): number | null {
  const tokens = plainWords(text).match(TOKEN) ?? [];
  const meanings = tokens.map((token) => MEANINGS.get(token));
  if (meanings.some((meaning) => meaning?.kind === 'future')) return null;

  const counted = countedSpans(tokens);
  if (counted.length > 0) return counted.reduce(goBack, now);
  const moment = meanings.find((meaning) => meaning?.kind === 'moment');
  if (moment) return goBack(now, moment);

  // "A week ago". An unknown word might be a number, so there must be none.
  if (meanings.includes(undefined) || !meanings.some((meaning) => meaning?.kind === 'past')) return null;
  // The last unit counts, because the "an" of "an hour" is also the French for a year.
  const single = meanings.findLast((meaning) => meaning?.kind === 'unit');
  return single ? goBack(now, { unit: single.unit, count: single.count ?? 1 }) : null;
}

function countedSpans(tokens: readonly string[]): Span[] {
  return tokens.flatMap((token, index) => {
    const next = MEANINGS.get(tokens[index + 1] ?? '');
    if (!/^\d/.test(token) || next?.kind !== 'unit') return [];
    return [{ count: Number(token.replace(',', '.')), unit: next.unit }];
  });
}

function goBack(timeMs: number, { count, unit }: Span): number {
  if (unit === 'year') return monthsBefore(timeMs, Math.round(count * 12));
  if (unit === 'month') return monthsBefore(timeMs, Math.round(count));
  const earlier = timeMs - count * UNIT_MS[unit];
  return UNIT_MS[unit] < DAY_MS ? earlier : noonOfSameDay(earlier);
}
