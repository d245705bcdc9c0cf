// `npm run freeze-release`: keeps what this version stores, for every later one to open.
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { PRODUCT_VERSION } from '../../src/common/product.js';
import { backUpSqlite } from '../../src/database/sqlite-backup.js';
import { startWithSite } from '../support/app.js';
import { failCalls, until } from '../support/world.js';
import { CROW, RELEASES, SITE_HOST } from './release.js';

const PROFILE = 'name: tinted\nextends: madara\ndomains: [tinted.example]\n';

it('writes the fixture of this version', async () => {
  const target = join(RELEASES, PRODUCT_VERSION);
  expect(existsSync(target)).toBe(false);
  const { site, app } = await startWithSite({ MAX_TASK_RETRIES: 0 });
  const manga_url = site.addSeries(CROW).url;
  failCalls(({ path }) => path.endsWith('/chapter-3/'), { status: 500 });
  const options = {
    priority: 4,
    ignored_chapters: [7, '10-12'],
    preferred_groups: ['Group A'],
    check_mode: 'adaptive',
  };
  const { id } = await app.sync({ manga_url, ...options }, 'error');
  const job = await app.ok('POST', '/sync-jobs', { manga_url, start_chapter: 3 });
  await until('the job to fail', async () => (await app.ok('GET', `/sync-jobs/${job.id}`)).status === 'failed');

  const held = site.addSeries({ slug: 'held', title: 'Held Back', chapters: [1] });
  const heldId = await app.register({ manga_url: held.url, needs_approval: true });
  await app.waitFor(heldId, ({ status, open_reviews }) => status === 'idle' && open_reviews === 1);
  await app.update(heldId, { auto_sync_enabled: false });
  await app.ok('POST', '/keys', { name: 'night-desk', role: 'editor' });

  // From here on nothing can start, in this version or in one that opens the fixture.
  await app.setDomain(SITE_HOST, 0, 2, { is_active: false, notes: 'Resting', watch_interval_ms: 600_000 });
  await app.ok('POST', '/pause');
  await app.ok('POST', '/jobs', { manga_url, end_chapter: 2 });
  await app.ok('POST', `/manga/${id}/access`);
  await app.ok('POST', '/webhooks/subscriptions', { url: 'https://hooks.example/manga', events: ['job.completed'] });
  await app.register({
    manga_url: 'https://tinted.example/manga/夜/',
    series_title: '=夜の港',
    auto_sync_enabled: false,
  });
  await until('the batch job to say why it waits', async () =>
    /switched off/.test((await app.call('GET', '/jobs')).text),
  );

  const paths = [
    `/manga/${id}/chapters`,
    `/sync-jobs/${job.id}`,
    '/jobs',
    '/nightly-sync/queue',
    '/webhooks/subscriptions',
    '/reviews',
    '/keys',
    `/activity?manga_id=${id}`,
  ];
  const replies = {};
  for (const path of [...paths, `/domains/${SITE_HOST}`]) replies[path] = await app.ok('GET', path);
  // A start changes these, as a scan comes due.
  const lasting = ({ next_scan_at, waiting_for, updated_at, ...series }) => series;
  for (const series of (await app.ok('GET', '/manga')).manga) {
    replies[`/manga/${series.id}`] = lasting(await app.detail(series.id));
  }

  mkdirSync(join(target, 'sites'), { recursive: true });
  writeFileSync(join(target, 'sites', 'tinted.yaml'), PROFILE);
  writeFileSync(join(target, 'replies.json'), `${JSON.stringify(replies, null, 2)}\n`);
  writeFileSync(join(target, 'export.csv'), `\ufeff${(await app.call('GET', '/manga/export')).text}`);
  cpSync(app.env.LIBRARY_PATH, join(target, 'library'), { recursive: true });
  await backUpSqlite(app.env.DATABASE_PATH, join(target, 'scraper.db'));
});
