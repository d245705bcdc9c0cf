import { HOUR_MS } from '../../src/common/time/clock.js';
import { startWithUpstream } from '../support/app.js';
import { startFeed } from '../support/feed.js';
import { until, world } from '../support/world.js';

export const QUICK_READS = { WATCH_INTERVAL_MS: 100 };
export const DOMAIN = 'comics.example';

export const domainOf = (app, domain = DOMAIN) => app.ok('GET', `/domains/${domain}`);

export function untilWatch(app, state, domain = DOMAIN) {
  let view;
  return until(
    () => `the watch to be ${state}: ${JSON.stringify(view)}`,
    async () => (view = await domainOf(app, domain)).watch_state === state && view,
  );
}

/** Until a read that began after this call has ended well. */
export function untilRead(app, domain = DOMAIN) {
  const now = app.clock.nowIso();
  return until('a read', async () => (await domainOf(app, domain)).watch_read_at > now);
}

export async function hoursToScan(app, id) {
  const { next_scan_at, last_scanned_at } = await app.detail(id);
  return (Date.parse(next_scan_at) - Date.parse(last_scanned_at)) / HOUR_MS;
}

/** Two series that the scraper reads, and a feed that is not yet watched. */
export async function startWithFeed(settings = {}, feedOptions = {}) {
  const { upstream, app } = await startWithUpstream({ ...QUICK_READS, PRIVATE_SOURCE_HOSTS: '127.0.0.2', ...settings });
  const feed = await startFeed(world, feedOptions);
  const [tale, sequel] = ['tale', 'tale-of-more'].map((slug) => upstream.addSeries({ slug, chapters: [1], have: [1] }));
  for (const series of [tale, sequel]) await app.sync(series.body);
  const watch = async (url = feed.url) => {
    await app.ok('PUT', `/domains/${DOMAIN}`, { watch: 'on', watch_url: url });
    return untilWatch(app, 'healthy');
  };
  const release = (series, number) => {
    series.release(number);
    feed.post(series.chapters.at(-1).url);
  };
  return { upstream, app, feed, tale, sequel, watch, release };
}
