import { DAY_MS, MINUTE_MS } from '../../common/time/clock.js';
import { adaptiveDelayMs } from '../rhythm/adaptive-delay.js';
import type { Series } from '../store/series.entity.js';

export const DEFAULT_INTERVAL_MINUTES = 360;
const FIRST_HEALING_MINUTES = [1, 5, 15];
const FINISHED_SERIES_MS = 30 * DAY_MS;
const JITTER_SHARE = 0.1;

export interface ScanOutlook {
  now: number;
  /** Its last round failed in a way that another may mend. */
  isHealing: boolean;
  /** The library has every chapter that is listed and wanted. */
  hasEverything: boolean;
  /** For an adaptive series. */
  releaseTimes: readonly number[];
  /** A watch tells of its releases. */
  isWatched?: boolean;
}

type Pace = Pick<Series, 'checkIntervalMinutes' | 'checkMode' | 'consecutiveFailures' | 'publicationStatus'>;

/** Jitter only shortens, so that an interval is a promise, and series added together still drift apart. */
export function nextScanDelayMs(series: Pace, outlook: ScanOutlook, random = Math.random()): number {
  const delayMs = Math.round(plainDelayMs(series, outlook) * (1 - JITTER_SHARE * random));
  return outlook.isWatched && !outlook.isHealing && isSpared(series)
    ? Math.max(delayMs, DAY_MS, series.checkIntervalMinutes * MINUTE_MS)
    : delayMs;
}

/** Whoever has set a shorter interval than the default wants those scans. */
export function isSpared({ checkIntervalMinutes }: Pick<Series, 'checkIntervalMinutes'>): boolean {
  return checkIntervalMinutes >= DEFAULT_INTERVAL_MINUTES;
}

function plainDelayMs(series: Pace, { now, isHealing, hasEverything, releaseTimes, isWatched }: ScanOutlook): number {
  const intervalMs = series.checkIntervalMinutes * MINUTE_MS;
  if (isHealing) return Math.min(healingMinutes(series.consecutiveFailures) * MINUTE_MS, intervalMs);
  if (series.publicationStatus === 'completed' && hasEverything) return Math.max(FINISHED_SERIES_MS, intervalMs);
  const isAdaptive = series.checkMode === 'adaptive' && !(isWatched && isSpared(series));
  return isAdaptive ? adaptiveDelayMs({ releaseTimes, now, intervalMs }) : intervalMs;
}

/** 1, 5, 15, 30, 60, and on by doubling. */
function healingMinutes(failures: number): number {
  return FIRST_HEALING_MINUTES[Math.max(failures, 1) - 1] ?? 15 * 2 ** (failures - FIRST_HEALING_MINUTES.length);
}
