import { CronTime } from 'cron';
import { DAY_MS, MINUTE_MS, SECOND_MS } from '../common/time/clock.js';

/** What a zone's clocks show at a moment, as the time at which clocks in UTC show the same. */
type WallClock = (timeMs: number) => number;

/**
 * When a cron expression next comes round. A time that a change of daylight saving repeats counts the first time,
 * and one that it skips counts as the moment of the change.
 */
export function nextNightAt(expression: string, timeZone: string, afterMs: number): number {
  // Given a zone, the cron package names a night twice, or one in the past, around a change. So it is given none.
  const cron = new CronTime(expression, 'UTC');
  const wallClock = wallClockOf(timeZone);
  for (let shown = wallClock(afterMs); ;) {
    shown = cron.getNextDateFrom(new Date(shown), 'UTC').toMillis();
    const next = firstReachedAt(shown, wallClock);
    if (next > afterMs) return next;
  }
}

function wallClockOf(timeZone: string): WallClock {
  // Swedish writes a time as ISO 8601 does.
  const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  return (timeMs) => Date.parse(`${format.format(timeMs).replace(' ', 'T')}Z`) + (timeMs % SECOND_MS);
}

function firstReachedAt(shown: number, wallClock: WallClock): number {
  const byOffsetsNearby = [shown - DAY_MS, shown + DAY_MS].map((nearby) => shown - (wallClock(nearby) - nearby));
  const exact = byOffsetsNearby.find((timeMs) => wallClock(timeMs) === shown);
  if (exact !== undefined) return exact;
  let timeMs = Math.floor(Math.min(...byOffsetsNearby) / MINUTE_MS) * MINUTE_MS;
  while (wallClock(timeMs) < shown) timeMs += MINUTE_MS;
  return timeMs;
}
