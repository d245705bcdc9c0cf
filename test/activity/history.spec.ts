import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { DAY_MS } from '../../src/common/time/clock.js';
import { Cleanup } from '../../src/maintenance/cleanup.js';
import { startApp, startWithSite } from '../support/app.js';
import { callsTo, until, world } from '../support/world.js';
import { QUICK_READS, untilWatch } from '../watch/watching.js';

const activity = async (app, query = '') => (await app.ok('GET', `/activity?${query}`)).activity;
const latest = async (app, type) => (await activity(app, `type=${type}`))[0];
const undo = (app, { id }) => app.call('POST', `/activity/${id}/undo`);
const dormant = (n, rest = {}) => ({
  manga_url: `https://comics.example/manga/s${n}/`,
  auto_sync_enabled: false,
  ...rest,
});
const isImage = ({ path }) => path.includes('WP-manga');

it('lists what happened and who did it, newest first, and nothing for an unchanged scan or setting', async () => {
  const { site, app } = await startWithSite();
  const { key } = await app.ok('POST', '/keys', { name: 'night desk', role: 'editor' });
  const { id, manga_id } = await app.sync({
    manga_url: site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1] }).url,
  });
  await app.call('PUT', `/manga/${id}`, { priority: 7, guard: true }, { 'x-api-key': key });
  await app.rescan(id);
  await app.update(id, { priority: 7 });
  expect(await activity(app, `manga_id=${id}`)).toMatchObject([
    { type: 'series.changed', actor: 'night desk', manga_id, message: 'Changed its priority.' },
    { type: 'chapter.published', actor: null, series_title: 'Crow', chapter_number: 1 },
    { type: 'series.added', actor: 'admin' },
  ]);
  expect((await activity(app, 'actor=night%20desk')).map(({ data }) => data)).toEqual([
    { before: { priority: 0 }, after: { priority: 7 } },
  ]);
});

it('counts the entries of a type in a span of time', async () => {
  const app = await startApp();
  for (const n of [1, 2, 3]) {
    await app.register(dormant(n));
    app.clock.advance(DAY_MS);
  }
  await app.ok('POST', '/pause');
  const { at } = (await activity(app, 'type=series.added'))[1];
  const count = async (span) => (await app.ok('GET', `/activity/count?type=series.added&${span}`)).count;
  expect([await count(`since=${at}`), await count(`since=${at}&until=${at}`)]).toEqual([2, 1]);
  expect((await app.call('GET', '/activity/count?type=series.added')).status).toBe(400);
});

it('filters by time, pages by a cursor, and forgets after HISTORY_DAYS', async () => {
  const app = await startApp({ HISTORY_DAYS: 3 });
  for (const n of [1, 2, 3]) {
    await app.register(dormant(n));
    app.clock.advance(DAY_MS + 1000);
  }
  const titles = async (query) => (await activity(app, query)).map(({ series_title }) => series_title);
  const { at } = (await activity(app))[1];
  expect([
    await titles(`since=${at}`),
    await titles(`until=${at}`),
    await titles(`since=${at}&until=${at.slice(0, 10)}`),
  ]).toEqual([['s3', 's2'], ['s2', 's1'], ['s2']]);
  const { next, total } = await app.ok('GET', '/activity?page_size=2');
  expect([total, await titles(`before=${next}`)]).toEqual([3, ['s1']]);
  for (const since of ['yesterday', '2026-02-30', '2026-03-01T08:00']) {
    expect((await app.call('GET', `/activity?since=${since}`)).json.field).toBe('since');
  }
  expect(await titles('since=2000-01-01T08:00+02:00')).toEqual(await titles(''));
  await app.get(Cleanup).run();
  expect(await titles('')).toEqual(['s3', 's2']);
});

it('holds no secret', async () => {
  const app = await startApp();
  const { key } = await app.ok('POST', '/keys', { name: 'reader', role: 'viewer' });
  await app.ok('PUT', '/domains/comics.example', { watch: 'off', watch_url: 'https://comics.example/feed?token=hush' });
  for (const path of ['/activity', '/domains', '/domains/comics.example']) {
    const { status, text } = await app.call('GET', path, undefined, { 'x-api-key': key });
    expect([status, text.includes('hush'), text.includes(key)]).toEqual([200, false, false]);
  }
});

it("keeps a feed's token out of its watch's error, and out of the log", async () => {
  const { site, app } = await startWithSite(QUICK_READS);
  const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1] });
  await app.sync({ manga_url: series.url });
  await app.ok('PUT', `/domains/${site.domain}`, { watch: 'on', watch_url: `${series.url}?token=hush` });
  const { watch_error } = await untilWatch(app, 'failing', site.domain);
  expect(watch_error).toContain(`${series.url}?…`);
  expect(app.logs.join('\n')).toContain(watch_error);
  expect(app.logs.join('\n')).not.toContain('hush');
});

it("shows a domain's move as one entry, and in each series' own history", async () => {
  const app = await startApp();
  const [id] = [await app.register(dormant(1)), await app.register(dormant(2))];
  await app.ok('PUT', '/manga/update-domain', { old_domain: 'comics.example', new_domain: 'new.example' });
  expect(await activity(app, 'type=domain.moved')).toMatchObject([
    { message: 'Moved 2 series from comics.example to new.example.', part_count: 2 },
  ]);
  expect((await activity(app, `manga_id=${id}`))[0]).toMatchObject({
    actor: 'admin',
    data: { before: { manga_url: dormant(1).manga_url }, after: { manga_url: 'https://new.example/manga/s1/' } },
  });
});

describe('undo', () => {
  it('brings a series back with its settings, folder, numbers and answers, and fetches nothing', async () => {
    const { site, app } = await startWithSite();
    const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1, 2] });
    const { id } = await app.sync({ manga_url: series.url, number_offset: 10, tags: ['weekly'] });
    await app.update(id, { series_title: 'Renamed', needs_approval: true });
    await app.waitForStatus(id);
    series.release(3);
    await app.rescan(id);
    const [review] = (await app.ok('GET', '/reviews')).reviews;
    await app.ok('POST', `/reviews/${review.id}/reject`);
    await app.waitForStatus(id);
    const before = await app.chapters(id);
    await app.ok('DELETE', `/manga/${id}`);
    world.calls.length = 0;

    const deleted = await latest(app, 'series.deleted');
    expect((await undo(app, deleted)).status).toBe(200);
    expect(await app.waitForStatus(id)).toMatchObject({
      series_title: 'Renamed',
      library_folder: 'Crow',
      tags: ['weekly'],
      open_reviews: 0,
    });
    expect([await app.chapters(id), callsTo(isImage)]).toEqual([before, []]);
    expect((await latest(app, 'review.rejected')).actor).toBe('admin');
    expect((await undo(app, deleted)).json.error).toContain('undone already');
  });

  it('gives files their old numbers and folder again', async () => {
    const { site, app } = await startWithSite();
    const { id } = await app.sync({ manga_url: site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1] }).url });
    await app.update(id, { number_offset: 4 });
    await until('the new number', () => app.books()[0]?.number === 5);
    await undo(app, await latest(app, 'series.changed'));
    await until('the old number', () => app.books()[0]?.number === 1);
    await app.waitForStatus(id);

    await app.update(id, { folder: 'Elsewhere' });
    await app.waitFor(
      id,
      (series) =>
        series.status === 'idle' && series.library_folder === 'Elsewhere' && series.backend_chapter_count === 1,
    );
    await undo(app, await latest(app, 'series.changed'));
    expect(await app.waitForStatus(id)).toMatchObject({ folder: null, library_folder: 'Crow' });

    await app.ok('POST', `/manga/${id}/move`, { folder: 'Shelf/Crow' });
    const moved = await latest(app, 'series.moved');
    expect([moved.actor, (await undo(app, moved)).status]).toEqual(['admin', 200]);
    expect(['Crow', 'Shelf'].map((folder) => existsSync(join(app.env.LIBRARY_PATH, folder)))).toEqual([true, false]);
  });

  it('says why it cannot', async () => {
    const app = await startApp();
    const id = await app.register(dormant(1));
    const reasonFor = async (entry) => {
      const { status, json } = await undo(app, entry);
      return status === 409 && json.error;
    };
    expect(await reasonFor(await latest(app, 'series.added'))).toContain('Delete the series');
    await app.update(id, { priority: 1 });
    const first = await latest(app, 'series.changed');
    await app.update(id, { priority: 2 });
    expect(await reasonFor(first)).toContain('priority has been changed again');
    await app.ok('DELETE', `/manga/${id}`);
    expect(await reasonFor(first)).toContain('deleted since');
    await app.register(dormant(1));
    expect(await reasonFor(await latest(app, 'series.deleted'))).toContain('registered again');
  });

  it('takes back a bulk change, which is one entry, as far as it can', async () => {
    const app = await startApp();
    const { results } = await app.ok('POST', '/manga/bulk', {
      manga: [1, 2, 3].map((n) => dormant(n, { priority: n })),
    });
    await app.ok('PATCH', '/manga', { filter: {}, changes: { priority: 9 }, dry_run: true });
    await app.ok('PATCH', '/manga', { filter: {}, changes: { priority: 9 } });
    const entries = await activity(app);
    expect(entries).toMatchObject([
      { type: 'bulk.changed', message: 'Changed 3 series at once.', part_count: 3 },
      { type: 'bulk.added', part_count: 3 },
    ]);
    expect((await app.ok('GET', `/activity/${entries[0].id}`)).parts).toHaveLength(3);

    await app.update(results[0].id, { priority: 5 });
    expect((await undo(app, entries[0])).data).toMatchObject({ undone: 2, refused: [{ series_title: 's1' }] });
    expect((await app.ok('GET', '/manga?sort=series_title')).manga.map(({ priority }) => priority)).toEqual([5, 2, 3]);
  });

  it("takes back a domain's change, for an admin only", async () => {
    const app = await startApp();
    const { key } = await app.ok('POST', '/keys', { name: 'desk', role: 'editor' });
    await app.ok('PUT', '/domains/comics.example', { is_active: false, watch: 'off' });
    const entry = await latest(app, 'domain.changed');
    expect((await app.call('POST', `/activity/${entry.id}/undo`, undefined, { 'x-api-key': key })).status).toBe(403);
    await undo(app, entry);
    expect(await app.ok('GET', '/domains/comics.example')).toMatchObject({ is_active: true, watch: 'auto' });
  });
});
