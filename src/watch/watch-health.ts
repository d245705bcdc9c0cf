import { backoffMs } from '../common/time/backoff.js';
import { DAY_MS, MINUTE_MS } from '../common/time/clock.js';
import { DEFAULT_INTERVAL_MINUTES } from '../sync/index.js';
import type { Watch } from './watch.entities.js';

const MAX_BAD_READS = 3;
const MAX_BACK_OFF = 8;
/** A list may lag behind the series' pages. One miss among so many hits is put down to that. */
const HITS_THAT_EXCUSE_A_MISS = 50;
const MISSED = 'A scan has found a release that the list of updates never showed.';

const LOSES_ITS_PLACE = 'The list of updates changes faster than it is read, or shows everything as new.';

export interface GoodRead {
  startedAt: string;
  isFirst: boolean;
  hasGap: boolean;
  hits: number;
  misses: number;
}

/** A watch that has missed a release is believed again after a day, if it has since told of one. */
export function afterGoodRead(watch: Watch, { startedAt, isFirst, hasGap, hits, misses }: GoodRead): Watch {
  const isExcused = misses === 1 && watch.hits >= HITS_THAT_EXCUSE_A_MISS;
  const counts = {
    misses: watch.misses + misses,
    hits: misses > 0 ? 0 : Math.min(watch.hits + hits, HITS_THAT_EXCUSE_A_MISS),
  };
  const isForgiven = counts.hits > 0 && Date.parse(startedAt) - Date.parse(watch.missedAt ?? '') >= DAY_MS;
  const missedAt = misses > 0 && !isExcused ? startedAt : isForgiven ? null : watch.missedAt;
  const read = {
    ...watch,
    ...counts,
    missedAt,
    readAt: startedAt,
    gapAt: hasGap ? startedAt : watch.gapAt,
    badReads: 0,
  };
  if (missedAt !== null) return { ...read, isFailing: true, unbrokenSince: null, error: MISSED };
  const unbrokenSince = (isFirst || hasGap ? null : watch.unbrokenSince) ?? startedAt;
  return { ...read, isFailing: false, unbrokenSince, error: null, hasSparedScans: true };
}

export function afterBadRead(watch: Watch, error: string): Watch {
  const badReads = watch.badReads + 1;
  return { ...watch, badReads, error, ...(badReads >= MAX_BAD_READS && { isFailing: true, unbrokenSince: null }) };
}

/** Scanning every series again so soon would cost more than timed scans do. */
export function hasHadGap({ gapAt }: Watch, now: number): boolean {
  return now - Date.parse(gapAt ?? '') < DEFAULT_INTERVAL_MINUTES * MINUTE_MS;
}

export function afterAnotherGap(watch: Watch, at: string): Watch {
  return { ...afterBadRead(watch, LOSES_ITS_PLACE), gapAt: at, isFailing: true, unbrokenSince: null };
}

/** A list that stays broken is asked for less often. */
export function nextReadAt({ triedAt, badReads }: Watch, intervalMs: number): number {
  return triedAt + backoffMs(intervalMs, badReads - MAX_BAD_READS + 1, MAX_BACK_OFF * intervalMs);
}
