import { expect, it } from '@jest/globals';
import { DAY_MS } from '../../src/common/time/clock.js';
import { startWithUpstream } from '../support/app.js';
import { range } from '../support/upstream.js';
import { failCalls } from '../support/world.js';
import { DOMAIN, domainOf, startWithFeed, untilWatch } from '../watch/watching.js';
import { fill, follow, openDashboard, press, rowOf, see } from './browser.js';

it('offers a watch with its saving, and leads from the overview to one that is failing', async () => {
  const { upstream, app, feed } = await startWithFeed();
  await app.ok('PUT', `/domains/${DOMAIN}`, { watch: 'off' });
  await app.ok('POST', '/manga/bulk', {
    manga: range(1, 18).map((number) => upstream.addSeries({ slug: `s${number}x`, chapters: [1], have: [1] }).body),
  });
  const page = await openDashboard(app, 'domains');
  await press(rowOf(page, DOMAIN), 'Watch');
  await fill(page, 'Feed or sitemap', feed.url);
  await press(page, 'Save');
  await see(rowOf(page, DOMAIN), 'spares 60 scans');
  await press(page, 'Start watching');
  await untilWatch(app, 'healthy');
  await page.reload();
  await see(rowOf(page, DOMAIN), 'Watched');
  expect(await domainOf(app)).toMatchObject({ watch: 'auto', watch_url: feed.url, watch_interval_ms: null });

  failCalls(({ path }) => path === '/feed/', { status: 404 });
  await untilWatch(app, 'failing');
  await follow(page, 'Overview');
  await follow(page, 'See why');
  await see(rowOf(page, DOMAIN), 'Timed scans have taken over');
});

it('shows what is expected this week, and how long a release took', async () => {
  const { upstream, app } = await startWithUpstream();
  const series = upstream.addSeries({ slug: 'weekly', chapters: range(1, 10), have: range(1, 10) });
  series.chapters.forEach(
    (chapter, index) => (chapter.date = new Date(Date.now() + (3 - 7 * (10 - index)) * DAY_MS).toISOString()),
  );
  const { id } = await app.sync(series.body);
  const page = await openDashboard(app, 'calendar');
  await see(page, 'Chapter 11, at about');
  series.release({ title: 'Chapter 11', url: `${series.url}chapter-11/`, date: '10 minutes ago' });
  await app.rescan(id);
  await follow(page, 'Overview');
  await see(page, 'At least half within 15 min');
  expect(await page.getByLabel('15 min: 1 chapter').count()).toBe(1);
});
