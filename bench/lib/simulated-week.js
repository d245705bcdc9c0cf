// Plays one domain's week through the product's own rules for scans and watches. Only the site and the clock are made up.
import { pathToFileURL } from 'node:url';
import { entryFile } from '../harness/entry.js';
import { Random } from '../harness/random.js';
import { HOUR } from './release-plans.js';

const load = (path) => import(new URL(path, pathToFileURL(entryFile())));
const { nextScanDelayMs, DEFAULT_INTERVAL_MINUTES } = await load('sync/series/next-scan.js');
const { catchUp } = await load('watch/catch-up.js');
const { afterGoodRead, nextReadAt } = await load('watch/watch-health.js');
const { blankWatch } = await load('watch/watch.entities.js');

const DAY = 24 * HOUR;
const START = Date.UTC(2023, 0, 2);
const END = START + 7 * DAY;
/** The schedule settles before the week, and what was released in it is followed up after. */
const MARGIN = 8 * DAY;
const WATCH_INTERVAL_MS = 300_000;
/** A series' page and its list, on MangaDex and on Madara alike. */
const REQUESTS_PER_SCAN = 2;
const PAGE_SIZE = 10;

/** `way` is `timed`, `adaptive` or `watch`. `followed` are some of `onSite`, whose releases all show in its list of updates. */
export async function playWeek(way, followed, onSite, { isWindow }) {
  const random = new Random(followed[0].seed);
  const outcome = { delays: [], requests: 0 };
  const request = (now, count) => (outcome.requests += now >= START && now < END ? count : 0);
  const pace = { checkIntervalMinutes: DEFAULT_INTERVAL_MINUTES, checkMode: way === 'adaptive' ? 'adaptive' : 'fixed' };
  const states = new Map(
    followed.map((series) => [
      `${series.seed}`,
      { series, scannedAt: 0, nextScanAt: START - MARGIN + random.between(0, DAY) },
    ]),
  );
  let [watch, cursor] = [blankWatch('comics.example'), null];

  function scan(state, now) {
    request(now, REQUESTS_PER_SCAN);
    const out = state.series.releases.filter(({ time }) => time <= now);
    for (const { time } of out) {
      if (time > state.scannedAt && time >= START && time < END) outcome.delays.push(now - time);
    }
    const releaseTimes = out.slice(-60).map(({ time }) => state.series.dateShown(time));
    const outlook = { now, releaseTimes, isWatched: watch.unbrokenSince !== null };
    Object.assign(state, { scannedAt: now, nextScanAt: now + nextScanDelayMs(pace, outlook, random.between(0, 1)) });
  }

  const posts = onSite
    .flatMap(({ seed, releases }) =>
      releases
        .filter(({ time }) => time > START - 5 * MARGIN && time < END + MARGIN)
        .map(({ time }) => ({ url: `${seed}`, mark: `${time}`, time })),
    )
    .sort((a, b) => b.time - a.time);

  async function read(now) {
    const shown = posts.filter(({ time }) => time <= now && (!isWindow || time > now - HOUR / 2 - WATCH_INTERVAL_MS));
    const size = isWindow ? 100 : PAGE_SIZE;
    const news = await catchUp(async (page = 0) => {
      request(now, 1);
      const end = Number(page) + size;
      return { updates: shown.slice(end - size, end), next: end < shown.length ? `${end}` : null, isWindow };
    }, cursor);
    const named = news.hasGap ? [...states.keys()] : new Set(news.updates.map(({ url }) => url));
    watch = afterGoodRead(
      { ...watch, triedAt: now },
      { startedAt: new Date(now).toISOString(), isFirst: !cursor, hasGap: news.hasGap, hits: 0, misses: 0 },
    );
    cursor = news.cursor;
    for (const url of named) if (states.has(url)) scan(states.get(url), now);
  }

  for (
    let now = START - MARGIN;
    now < END + MARGIN;
    now = way === 'watch' ? nextReadAt(watch, WATCH_INTERVAL_MS) : now + HOUR
  ) {
    for (const state of states.values()) while (state.nextScanAt <= now) scan(state, state.nextScanAt);
    if (way === 'watch') await read(now);
  }
  return outcome;
}
