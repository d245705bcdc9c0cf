import { expect, it } from '@jest/globals';
import { startFeed } from '../support/feed.js';
import { callsTo, until, untilCalls, world } from '../support/world.js';
import { DOMAIN, untilWatch } from '../watch/watching.js';
import { createFleet, synced } from './fleet.js';

const isRead = ({ path, query }) => path === '/feed/' && !query.has('paged');

it('reads a feed once for the whole fleet, and goes on from the same cursor under a new leader', async () => {
  const fleet = await createFleet({ PRIVATE_SOURCE_HOSTS: '127.0.0.2', WATCH_INTERVAL_MS: 500 });
  const [api, ...workers] = await fleet.addTogether('api', 'worker', 'worker');
  const [feed, series] = [await startFeed(world), fleet.upstream.addSeries({ slug: 'crow', chapters: [1] })];
  await synced(api, await api.register(series.body));
  await api.ok('PUT', `/domains/${DOMAIN}`, { watch: 'on', watch_url: feed.url });
  await untilWatch(api, 'healthy');
  await untilCalls(isRead, 4);
  // Each process would first ask for robots.txt.
  expect(callsTo(({ path }) => path === '/robots.txt')).toHaveLength(1);

  for (const worker of workers) await worker.stop();
  series.release(2);
  feed.post(series.chapters[1].url);
  await fleet.add('worker');
  await until('the release', () => series.rows.length === 2);
  expect(series.published()).toEqual([1, 2]);
});
