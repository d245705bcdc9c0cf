import { readdirSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { syncJob } from '../jobs/job.js';
import { startApp, startWithUpstream } from '../support/app.js';
import { startUpstream } from '../support/upstream.js';
import { world } from '../support/world.js';

const move = (app, to, rest = {}) =>
  app.call('PUT', '/manga/update-domain', { old_domain: 'old.example', new_domain: to, ...rest });
const dormant = (url, title) => ({ manga_url: url, series_title: title, auto_sync_enabled: false });

it('shows the URLs, jobs and pause of a move, and keeps a typed www. and port', async () => {
  const app = await startApp();
  await app.setDomain('old.example', 0, 1, { is_active: false });
  const id = await app.register(dormant('https://old.example/crow/', 'Crow'));
  const job = await app.ok('POST', '/sync-jobs', { manga_url: 'https://old.example/owl/' });
  const urls = ['crow', 'owl'].map((slug) => `https://www.new.example:8443/${slug}/`);
  expect((await move(app, 'WWW.New.example:8443', { dry_run: true })).data).toMatchObject({
    updated: 1,
    jobs: 1,
    is_paused: true,
    clashes: [],
    urls: urls.map((to) => ({ to })),
  });

  await move(app, 'www.new.example:8443');
  expect([await app.detail(id), await app.ok('GET', `/sync-jobs/${job.id}`)]).toMatchObject([
    { manga_url: urls[0], source_domain: 'new.example' },
    { manga_url: urls[1] },
  ]);
});

it('names two series that would share a URL, and moves nothing', async () => {
  const app = await startApp();
  const id = await app.register(dormant('https://old.example/crow/', 'Crow'));
  await app.register(dormant('https://new.example/crow', 'Crow again'));
  expect((await move(app, 'new.example', { dry_run: true })).data.clashes).toEqual([
    '"Crow" would get the URL of "Crow again".',
  ]);
  expect([(await move(app, 'new.example')).status, (await app.detail(id)).source_domain]).toEqual([409, 'old.example']);
});

it('keeps the folder of a series that only jobs know', async () => {
  const upstream = await startUpstream(world);
  const app = await startApp({ SCRAPER_BASE_URL: upstream.env.SCRAPER_BASE_URL });
  await (
    await syncJob(app, { manga_url: upstream.addSeries({ domain: 'old.example', slug: 'crow', chapters: [1] }).url })
  ).reaches('completed');
  await move(app, 'new.example');
  await (
    await syncJob(app, { manga_url: upstream.addSeries({ domain: 'new.example', slug: 'crow', chapters: [1, 2] }).url })
  ).reaches('completed');
  expect([
    readdirSync(app.env.LIBRARY_PATH).filter((name) => !name.startsWith('.')).length,
    app.books().length,
  ]).toEqual([1, 2]);
});

it.each(['/jobs', '/sync-jobs'])("refuses one series' URL with another's id at %s", async (route) => {
  const { app, upstream } = await startWithUpstream();
  const [one, other] = ['one', 'other'].map((slug) => upstream.addSeries({ slug, chapters: [1] }));
  for (const { body } of [one, other]) await app.register({ ...body, auto_sync_enabled: false });
  expect((await app.call('POST', route, { ...one.body, manga_id: other.mangaId })).json).toMatchObject({
    code: 'conflict',
    field: 'manga_url',
  });
});

it('takes a port and a www. away again', async () => {
  const app = await startApp();
  const id = await app.register({ manga_url: 'https://www.old.example:8443/crow/', auto_sync_enabled: false });
  await app.ok('PUT', '/manga/update-domain', { old_domain: 'old.example', new_domain: 'www.old.example:443' });
  expect((await app.detail(id)).manga_url).toBe('https://www.old.example/crow/');
  await app.ok('PUT', '/manga/update-domain', { old_domain: 'www.old.example', new_domain: 'old.example' });
  expect((await app.detail(id)).manga_url).toBe('https://old.example/crow/');
});
