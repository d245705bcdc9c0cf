import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { DAY_MS, HOUR_MS } from '../../src/common/time/clock.js';
import { createApp, startApp, startWithUpstream } from '../support/app.js';
import { withEtag } from '../support/feed.js';
import { serve } from '../support/http.js';
import { startMangaDex } from '../support/mangadex.js';
import { is, range } from '../support/upstream.js';
import { callsTo, world } from '../support/world.js';

/** Has the series scanned as a hint or the timer would, and gives the requests for lists and details that this took. */
async function scan(app, id, isTimed = false) {
  const before = (await app.detail(id)).last_scanned_at;
  world.calls.length = 0;
  await (isTimed ? app.advance(6 * HOUR_MS) : app.ok('POST', '/webhooks/source', { manga_id: id }));
  await app.waitFor(id, ({ last_scanned_at, status }) => last_scanned_at !== before && status === 'idle');
  return callsTo((call) => call.method === 'GET' && !is.pages(call) && call.path !== '/robots.txt');
}

describe('a long series at the scraper', () => {
  async function start() {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'saga', chapters: range(1, 650), have: range(1, 650) });
    await app.sync(series.body);
    return { app, series, scanIt: () => scan(app, series.mangaId) };
  }

  it('costs two requests unchanged, and four with a release of any number', async () => {
    const { series, scanIt } = await start();
    expect(await scanIt()).toHaveLength(2);
    for (const number of [651, 651.5]) {
      series.release(number);
      expect(await scanIt()).toHaveLength(4);
    }
    expect(series.published()).toEqual([...range(1, 651), 651.5]);
  });

  it('has an old chapter that is inserted, and a hole in the library, filled at once', async () => {
    const { series, scanIt } = await start();
    series.rows.splice(100, 1);
    series.release(10.5);
    series.chapters.splice(10, 0, series.chapters.pop());
    await scanIt();
    expect(series.published()).toEqual([...range(1, 10), 10.5, ...range(11, 650)]);
  });

  it.each(['a forced scan', "the next day's scan"])('has changes that cancel out found by %s', async (which) => {
    const { app, series, scanIt } = await start();
    series.rows[100] = { chapter_id: 'stray', chapter_number: 0.5 };
    await scanIt();
    expect(series.published()).not.toContain(101);
    if (which === 'a forced scan') await app.rescan(series.mangaId);
    else {
      app.clock.advance(DAY_MS);
      await scanIt();
    }
    expect(series.published()).toContain(101);
  });
});

it('keeps the first reading of an age, until the source gives a date', async () => {
  const { upstream, app } = await startWithUpstream();
  const series = upstream.addSeries({ slug: 'aged', chapters: [1], have: [1] });
  const datedAfter = async (date) => {
    series.chapters[0].date = date;
    app.clock.advance(HOUR_MS / 3);
    await app.rescan(series.mangaId);
    return (await app.chapters(series.mangaId))[0].released_at;
  };
  await app.register({ ...series.body, auto_sync_enabled: false });
  const first = await datedAfter('3 hours ago');
  expect(await datedAfter('3 hours ago')).toBe(first);
  expect(await datedAfter('2026-02-15')).toBe('2026-02-15T12:00:00.000Z');
});

it('reads only the end of a long feed on MangaDex, unless an upload before it has gone', async () => {
  const mangadex = await startMangaDex(world, { rateLimits: false });
  const app = await startApp(mangadex.env);
  const series = mangadex.addSeries({ title: 'Saga', chapters: range(1, 1100) });
  const { id } = await app.sync({ manga_url: series.url, start_chapter: 2000 });
  series.release(1101);
  expect(await scan(app, id)).toHaveLength(2);
  expect((await app.detail(id)).source_chapter_count).toBe(1101);
  series.chapters.splice(5, 1);
  await scan(app, id);
  expect((await app.detail(id)).source_chapter_count).toBe(1100);
});

describe('a site', () => {
  const PROFILE = {
    domains: ['127.0.0.2'],
    series: { title: 'h1' },
    chapters: { row: 'li', next_page: 'a.next' },
    pages: { images: 'img' },
  };
  const rowsOf = (numbers) =>
    `<h1>Saga</h1>${numbers.map((number) => `<li><a href="/c/${number}">Chapter ${number}</a></li>`).join('')}`;

  async function start(route) {
    const origin = await serve(world, 'site', (call) => (call.path === '/saga' ? route(call) : undefined), '127.0.0.2');
    const app = await createApp({ PRIVATE_SOURCE_HOSTS: '127.0.0.2' });
    mkdirSync(app.env.SITE_PROFILES_PATH);
    writeFileSync(join(app.env.SITE_PROFILES_PATH, 'plain.json'), JSON.stringify(PROFILE));
    await app.start();
    const { id } = await app.sync({ manga_url: `${origin}/saga`, start_chapter: 2000 });
    return { app, id, listed: async () => (await app.detail(id)).source_chapter_count };
  }

  it.each([
    { order: 'newest', pages: 1 },
    { order: 'oldest', pages: 5 },
  ])('that lists its $order first takes $pages of its pages to show a release', async ({ order, pages }) => {
    let last = 90;
    const { app, id, listed } = await start(({ query }) => {
      const [all, end] = [
        order === 'newest' ? range(1, last).reverse() : range(1, last),
        Number(query.get('to') ?? 20),
      ];
      return {
        body: rowsOf(all.slice(end - 20, end)) + (end < last ? `<a class="next" href="?to=${end + 20}">Next</a>` : ''),
      };
    });
    last++;
    expect([(await scan(app, id)).length, await listed()]).toEqual([pages, 91]);
  });

  it('with validators answers 304 until its list changes, across a restart', async () => {
    let last = 3;
    const { app, id, listed } = await start((call) => withEtag(call, rowsOf(range(1, last))));
    await app.restart();
    expect([await scan(app, id, true), await listed()]).toMatchObject([[{ status: 304 }], 3]);
    last++;
    expect([await scan(app, id, true), await listed()]).toMatchObject([[{ status: 200 }], 4]);
  });

  it('whose validators hide a change is not believed after a hint, and then never again', async () => {
    let last = 3;
    const headers = { 'last-modified': 'Sun, 15 Feb 2026 00:00:00 GMT' };
    const { app, id, listed } = await start((call) =>
      call.headers['if-modified-since'] ? { status: 304 } : { headers, body: rowsOf(range(1, last)) },
    );
    last++;
    await scan(app, id);
    last++;
    await scan(app, id, true);
    expect(await listed()).toBe(5);
  });
});

it('puts a weekly series in the calendar, and neither one that is paused nor one that has ended', async () => {
  const { upstream, app } = await startWithUpstream();
  const dayAt = (days) => new Date(Date.now() + days * DAY_MS).toISOString().slice(0, 10);
  for (const [slug, status] of [
    ['weekly', 'Ongoing'],
    ['paused', 'Ongoing'],
    ['ended', 'Completed'],
  ]) {
    const series = upstream.addSeries({ slug, status, chapters: range(1, 10), have: range(1, 10) });
    series.chapters.forEach((chapter, index) => (chapter.date = dayAt(3 - 7 * (10 - index))));
    const { id } = await app.sync(series.body);
    if (slug === 'paused') await app.update(id, { auto_sync_enabled: false });
  }
  expect((await app.ok('GET', '/calendar')).releases).toMatchObject([
    { series_title: 'weekly', last_chapter: 10, expected_at: `${dayAt(3)}T12:00:00.000Z`, has_time_of_day: false },
  ]);
});
