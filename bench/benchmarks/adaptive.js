// Compares adaptive checks with a fixed 6 hours, in simulated time. The same seeds give the same figures anywhere.
import { pathToFileURL } from 'node:url';
import { entryFile } from '../harness/entry.js';
import { Random } from '../harness/random.js';
import { HOUR, KINDS, makeSeries, WATCHED } from '../lib/release-plans.js';

const INTERVAL_MS = 6 * HOUR;
const JITTER = 0.1;
const KNOWN_CHAPTERS = 60;

/** The constants in src/sync/rhythm were chosen on the tuning seeds alone. */
const FIRST_SEED = { tuning: 1, report: 1001 };
const SERIES_PER_KIND = 40;
/** docs/adaptive-checks.md says why these miss the target. */
const KNOWN_LIMITS = /^(daily|irregular, any hour|irregular, usual hour; day only)/;

export async function* measure(_world, { quick, tuning }) {
  const { adaptiveDelayMs } = await import(new URL('sync/rhythm/adaptive-delay.js', pathToFileURL(entryFile())));
  const firstSeed = tuning ? FIRST_SEED.tuning : FIRST_SEED.report;
  const length = quick ? 1 : SERIES_PER_KIND;
  for (const [kindIndex, kind] of Object.keys(KINDS).entries()) {
    const seeds = Array.from({ length }, (_, index) => firstSeed + kindIndex * SERIES_PER_KIND + index);
    for (const dates of ['exact', 'day only']) {
      const allSeries = seeds.map((seed) => makeSeries(kind, seed, dates === 'day only'));
      yield compare(`${kind}; ${dates}`, allSeries, adaptiveDelayMs);
    }
  }
}

function compare(what, allSeries, adaptiveDelayMs) {
  const fixed = watchAll(allSeries, () => INTERVAL_MS);
  const adaptive = watchAll(allSeries, adaptiveDelayMs);
  const scanShare = adaptive.scans / fixed.scans;
  const delays = ['median', 'mean', 'p90'].map(
    (key) => `${key} ${adaptive[key].toFixed(1)} (${fixed[key].toFixed(1)})`,
  );
  return {
    what,
    figure: `${Math.round(scanShare * 100)}% of the scans; hours of delay (and fixed): ${delays.join(', ')}`,
    target: 'at most 50%, median no worse',
    isMet: scanShare <= 0.5 && adaptive.median <= fixed.median,
    isKnownLimit: KNOWN_LIMITS.test(what),
  };
}

/** Scans one series for two years, and on until every release of those years has been found. */
function watch({ seed, releases, registeredAt, dateShown }, delayOf) {
  const random = new Random(-seed);
  const end = registeredAt + WATCHED;
  const unseen = releases.filter(({ time }) => time < end);
  const delays = [];
  let releaseTimes = [];
  let scans = 0;

  for (let now = registeredAt; now < end || unseen.length > 0;) {
    if (now < end) scans++;
    while (unseen.length > 0 && unseen[0].time <= now) {
      const { time, chapters } = unseen.shift();
      if (time > registeredAt) delays.push(now - time);
      releaseTimes = [...releaseTimes, ...new Array(chapters).fill(dateShown(time))].slice(-KNOWN_CHAPTERS);
    }
    const delayMs = delayOf({ releaseTimes, now, intervalMs: INTERVAL_MS });
    now += Math.round(delayMs * random.between(1 - JITTER, 1));
  }
  return { scans, delays };
}

function watchAll(allSeries, delayOf) {
  const results = allSeries.map((series) => watch(series, delayOf));
  const delays = results.flatMap((result) => result.delays).sort((a, b) => a - b);
  const hoursAt = (share) => delays[Math.floor(delays.length * share)] / HOUR;
  return {
    scans: results.reduce((sum, result) => sum + result.scans, 0),
    median: hoursAt(0.5),
    p90: hoursAt(0.9),
    mean: delays.reduce((sum, delay) => sum + delay, 0) / delays.length / HOUR,
  };
}
