import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../common/time/clock.js';
import { learnGaps } from './gaps.js';
import { learnHabits } from './habits.js';
import { MIN_RELEASES, toReleases } from './releases.js';

export interface SeriesHistory {
  /** When the latest chapters came out, in any order. */
  releaseTimes: readonly number[];
  now: number;
  /** The series' fixed interval, which sets how many scans it is worth. */
  intervalMs: number;
}

const LONGEST_DELAY_MS = 7 * DAY_MS;
/** The pace of scans, as a share of the fixed interval's, when a release is as likely as on average. */
const AVERAGE_PACE = 0.55;
const FASTEST_PACE = 3;
/** Only a fixed interval that is shorter still makes scans come closer than this. */
const POLITE_DELAY_MS = 30 * MINUTE_MS;

/** How long to wait until the next scan: briefly while a chapter is due, long otherwise, never over a week. */
export function adaptiveDelayMs({ releaseTimes, now, intervalMs }: SeriesHistory): number {
  const releases = toReleases(releaseTimes, now);
  if (releases.length < MIN_RELEASES) return intervalMs;

  const byGap = learnGaps(releases);
  const { byDay, byHour } = learnHabits(releases);
  const scansPerMs = (time: number): number => {
    // The square root keeps some scans on unlikely days. A missed hour comes round again within a day, so needs none.
    const pace = AVERAGE_PACE * Math.sqrt(byGap(time) * byDay(time)) * byHour(time);
    return Math.min(pace, FASTEST_PACE) / intervalMs;
  };
  const delayMs = Math.max(timeToEarnScan(now, scansPerMs), Math.min(intervalMs, POLITE_DELAY_MS));
  return Math.round(delayMs);
}

/** Adds up the pace hour by hour, so that a long wait ends when the next likely time begins. */
function timeToEarnScan(now: number, scansPerMs: (time: number) => number): number {
  let missingShare = 1;
  let time = now;
  while (time < now + LONGEST_DELAY_MS) {
    const restOfHourMs = HOUR_MS - (time % HOUR_MS);
    const rate = scansPerMs(time);
    if (rate * restOfHourMs >= missingShare) return Math.min(time + missingShare / rate - now, LONGEST_DELAY_MS);
    missingShare -= rate * restOfHourMs;
    time += restOfHourMs;
  }
  return LONGEST_DELAY_MS;
}
