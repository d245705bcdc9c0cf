import { ascending } from '../../common/lists.js';
import { DAY_MS, HOUR_MS } from '../../common/time/clock.js';

export interface Release {
  time: number;
  /** 1 for the latest and less for each before it, so that a new schedule soon outweighs the old. */
  weight: number;
}

/** Fewer show no rhythm. */
export const MIN_RELEASES = 5;
export const RELEASES_CONSIDERED = 60;
const BATCH_SPAN_MS = 12 * HOUR_MS;
const WEIGHT_DECAY = 0.93;

/** Oldest first. Chapters that came out together are one release. */
export function toReleases(releaseTimes: readonly number[], now: number): Release[] {
  // A date without a time stands for noon, which may still lie ahead. Anything later is only announced.
  const past = releaseTimes.filter((time) => time > 0 && time <= now + DAY_MS);
  const times: number[] = [];
  for (const time of ascending(past)) {
    const batchStart = times.at(-1) ?? -Infinity;
    if (time - batchStart >= BATCH_SPAN_MS) times.push(time);
  }
  return times.map((time, index) => ({ time, weight: WEIGHT_DECAY ** (times.length - 1 - index) }));
}

/** A source that gives only a day yields noon UTC of that day. */
export function hasTimeOfDay({ time }: Pick<Release, 'time'>): boolean {
  return time % DAY_MS !== DAY_MS / 2;
}
