import { expect, it } from '@jest/globals';
import { startWithUpstream } from '../support/app.js';
import { is } from '../support/upstream.js';
import { callsTo, until } from '../support/world.js';

it('scans all that is followed while publishing is paused, and can keep to one domain', async () => {
  const { upstream, app } = await startWithUpstream({ START_PAUSED: true });
  const [a, b, paused, blocked] = ['a', 'b', 'paused', 'blocked'].map((slug) =>
    upstream.addSeries({ domain: `${slug}.example`, slug, chapters: [1], have: [1] }),
  );
  for (const series of [a, b, paused, blocked]) {
    await app.sync(series.body);
    series.release(2);
  }
  await app.update(paused.mangaId, { auto_sync_enabled: false });
  await app.update(blocked.mangaId, { blocked: true });
  const syncingAfterScans = async () => {
    await until('the scans to end', async () => (await app.health()).queue.scans === 0);
    return (await app.ok('GET', '/manga?status=syncing&sort=series_title&order=asc')).manga.map(
      (one) => one.series_title,
    );
  };

  const ofOne = await app.call('POST', '/manga/scan-all', { source_domain: 'A.example' });
  expect(ofOne).toMatchObject({ status: 202, data: { series: 1, left_out: 0 } });
  await app.waitFor(a.mangaId, ({ status }) => status === 'syncing');
  expect(await syncingAfterScans()).toEqual(['a']);

  expect(await app.ok('POST', '/manga/scan-all')).toEqual({ series: 2, left_out: 2 });
  await app.waitFor(b.mangaId, ({ status }) => status === 'syncing');
  expect(await syncingAfterScans()).toEqual(['a', 'b']);
  expect(callsTo(is.zip)).toEqual([]);
  expect((await app.ok('GET', '/activity?type=bulk.scanned')).activity).toMatchObject([
    { actor: 'admin', message: 'Asked for a scan of 2 series.' },
    { actor: 'admin', message: 'Asked for a scan of 1 series on a.example.' },
  ]);
});
