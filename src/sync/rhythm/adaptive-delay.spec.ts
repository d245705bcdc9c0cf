import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../common/time/clock.js';
import { adaptiveDelayMs } from './adaptive-delay.js';

const WEEK_MS = 7 * DAY_MS;
const INTERVAL_MS = 6 * HOUR_MS;
const LATEST = Date.parse('2024-03-15T15:10:00Z');
const LATEST_NOON = Date.parse('2024-03-15T12:00:00Z');

function every(gapMs: number, latest = LATEST, count = 20): number[] {
  return Array.from({ length: count }, (_, index) => latest - index * gapMs);
}

function delayAt(now: number, releaseTimes: number[], intervalMs = INTERVAL_MS): number {
  return adaptiveDelayMs({ releaseTimes, now, intervalMs });
}

/** The times of the scans in a span during which nothing comes out. */
function scansBetween(start: number, end: number, releaseTimes: number[]): number[] {
  const scans: number[] = [];
  for (let now = start; now < end; now += delayAt(now, releaseTimes)) scans.push(now);
  return scans;
}

const weekly = every(WEEK_MS);
const weeklyByDay = every(WEEK_MS, LATEST_NOON);
const monthly = Array.from({ length: 12 }, (_, index) => Date.UTC(2024, 2 - index, 15, 15, 10));

it.each([
  { name: 'no chapters', releaseTimes: [] },
  { name: 'four releases', releaseTimes: every(WEEK_MS, LATEST, 4) },
  { name: 'a backlog uploaded in one go', releaseTimes: every(MINUTE_MS, LATEST, 60) },
  { name: 'dates that are only announced', releaseTimes: every(WEEK_MS, LATEST + 30 * WEEK_MS) },
])('keeps the fixed interval with $name', ({ releaseTimes }) => {
  expect(delayAt(LATEST, releaseTimes)).toBe(INTERVAL_MS);
});

describe.each([
  { name: 'weekly', releaseTimes: weekly, due: LATEST + WEEK_MS },
  { name: 'weekly, early on a known day', releaseTimes: weeklyByDay, due: LATEST_NOON + WEEK_MS - 9 * HOUR_MS },
  { name: 'weekly, late on a known day', releaseTimes: weeklyByDay, due: LATEST_NOON + WEEK_MS + 9 * HOUR_MS },
  { name: 'fortnightly', releaseTimes: every(2 * WEEK_MS), due: LATEST + 2 * WEEK_MS },
  { name: 'monthly', releaseTimes: monthly, due: Date.UTC(2024, 3, 15, 15, 10) },
  {
    name: 'moved to another day',
    releaseTimes: [...every(WEEK_MS, LATEST, 8), ...every(WEEK_MS, LATEST - 59 * DAY_MS)],
    due: LATEST + WEEK_MS,
  },
])('$name', ({ releaseTimes, due }) => {
  it('rests after a release', () => {
    expect(delayAt(LATEST + HOUR_MS, releaseTimes)).toBeGreaterThan(3 * INTERVAL_MS);
  });

  it('finds a punctual chapter within half the fixed interval, in far fewer scans', () => {
    const scans = scansBetween(LATEST, due + INTERVAL_MS / 2, releaseTimes);
    expect(scans.at(-1)).toBeGreaterThanOrEqual(due);
    expect(scans.length).toBeLessThan((0.6 * (due - LATEST)) / INTERVAL_MS);
  });
});

it('looks ever less during a hiatus, down to once a week', () => {
  const counts = [1, 10, 30, 100].map((weeks) => {
    const start = LATEST + weeks * WEEK_MS;
    return scansBetween(start, start + 8 * WEEK_MS, weekly).length;
  });
  expect(counts).toEqual([...new Set(counts)].sort((a, b) => b - a));
  expect(delayAt(LATEST + 500 * WEEK_MS, weekly)).toBe(WEEK_MS);
});

it('ignores order, repeats and dates that cannot be right', () => {
  const now = LATEST + 6 * DAY_MS;
  const untidy = [NaN, 0, Infinity, ...weekly.toReversed(), ...weekly, LATEST + MINUTE_MS];
  expect(delayAt(now, untidy)).toBe(delayAt(now, weekly));
});

it('gives whole milliseconds, from a third of the interval to a week, for any history', () => {
  const history = fc.array(fc.integer({ min: LATEST - 1000 * DAY_MS, max: LATEST }), { maxLength: 40 });
  const now = fc.integer({ min: LATEST, max: LATEST + 5000 * DAY_MS });
  const minutes = fc.integer({ min: 1, max: 525_600 });
  const property = fc.property(history, now, minutes, (times, time, intervalMinutes) => {
    const intervalMs = intervalMinutes * MINUTE_MS;
    const delayMs = delayAt(time, [...times, ...weekly], intervalMs);
    expect(Number.isInteger(delayMs)).toBe(true);
    expect(delayMs).toBeGreaterThanOrEqual(Math.min(intervalMs / 3, WEEK_MS));
    expect(delayMs).toBeLessThanOrEqual(WEEK_MS);
  });
  fc.assert(property, { seed: 20_240_607, numRuns: 500 });
});
