import { randomUUID } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { HOUR_MS, MINUTE_MS } from '../../src/common/time/clock.js';
import { startApp, startWithUpstream } from '../support/app.js';
import { untilAtRest } from '../support/rest.js';
import { is, range } from '../support/upstream.js';
import { API_KEY, callsTo, failCalls, heal, holdCalls, untilCalls, world } from '../support/world.js';

/** A registration that is never scanned by itself. */
const dormant = (name, rest = {}) => ({
  manga_url: `https://comics.example/manga/${name}/`,
  manga_id: randomUUID(),
  series_title: name,
  auto_sync_enabled: false,
  ...rest,
});
const refusal = (status, error = /./) => ({ status, json: { success: false, error: expect.stringMatching(error) } });
const statusesOf = ({ results }) => results.map(({ status }) => status);

describe('a series', () => {
  it('is registered, shown by either id, changed and removed', async () => {
    const { app } = await startWithUpstream();
    const body = dormant('crow', { manga_url: ' WWW.Comics.Example:8443/manga/crow/?utm_source=feed#top ' });
    const created = await app.call('POST', '/manga', body);
    expect(created).toMatchObject({ status: 201, json: { success: true } });
    expect(created.data).toMatchObject({
      manga_url: 'https://www.comics.example:8443/manga/crow/',
      source_domain: 'comics.example',
      manga_slug: 'crow',
      status: 'idle',
      auto_sync_enabled: false,
      check_interval_minutes: 360,
      priority: 0,
      created_at: expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/),
    });
    const { id } = created.data;
    expect(await app.call('POST', '/manga', { ...body, manga_id: body.manga_id.toUpperCase() })).toMatchObject(
      refusal(409),
    );

    await app.update(id, { priority: 5 });
    expect(await app.detail(body.manga_id.toUpperCase())).toMatchObject({
      id,
      priority: 5,
      failed_tasks: [],
      notices: [],
    });
    expect(await app.call('POST', `/manga/${id}/retry`, '')).toMatchObject(refusal(400, /No failed tasks to retry/));
    await app.ok('DELETE', `/manga/${id}`);
    for (const method of ['GET', 'DELETE']) expect(await app.call(method, `/manga/${id}`)).toMatchObject(refusal(404));
  });

  it('is known by URL and language in a folder library, however the URL is spelt', async () => {
    const app = await startApp();
    const register = (manga_url, language?) =>
      app.call('POST', '/manga', { manga_url, language, auto_sync_enabled: false });
    const { data } = await register('https://comics.example/manga/crow/');
    expect(data.manga_id).toMatch(/^[\da-f-]{36}$/);
    expect(await register('http://www.comics.example/manga/crow', 'EN')).toMatchObject(refusal(409));
    const other = await register('https://comics.example/manga/crow/', 'pt-BR');
    expect(other).toMatchObject({ status: 201, data: { language: 'pt-br' } });
    expect(await app.call('PUT', `/manga/${other.data.id}`, { language: null })).toMatchObject(refusal(409));
  });

  it('is registered once by requests that overlap', async () => {
    const app = await startApp();
    const body = dormant('raced');
    const replies = await Promise.all(range(1, 10).map(() => app.call('POST', '/manga', body)));
    expect(replies.map(({ status }) => status).sort()).toEqual([201, ...Array(9).fill(409)]);
  });

  it('gets its chapters from a new URL, and none that waited from the old', async () => {
    const { upstream, app } = await startWithUpstream({ START_PAUSED: true });
    const old = upstream.addSeries({ slug: 'old', chapters: [1, 2, 3] });
    const { url } = upstream.addSeries({ domain: 'new.example', slug: 'new', chapters: [1, 2] });
    const { id } = await app.sync(old.body, 'syncing');
    await app.update(id, { manga_url: url });
    await app.ok('POST', '/resume');
    expect(await app.waitForStatus(id)).toMatchObject({ source_domain: 'new.example', source_chapter_count: 2 });
    expect(
      callsTo(is.zip)
        .map(({ body }) => body.chapterUrl)
        .sort(),
    ).toEqual([`${url}chapter-1/`, `${url}chapter-2/`]);
  });

  it('does not go back to its old URL for a chapter that was in flight when the URL changed', async () => {
    const { upstream, app } = await startWithUpstream();
    const old = upstream.addSeries({ slug: 'old', chapters: [1] });
    const { url } = upstream.addSeries({ domain: 'new.example', slug: 'new', chapters: [1] });
    const isOld = (call) => is.pages(call) && call.query.get('url').startsWith(old.url);
    failCalls(isOld, { status: 500 });
    const release = holdCalls(isOld);
    const id = await app.register(old.body);
    await untilCalls(isOld);
    await app.update(id, { manga_url: url });
    await app.waitFor(id, (one) => one.next_scan_at);
    release();
    expect((await app.waitFor(id, (one) => one.status !== 'syncing')).status).toBe('idle');
    expect(callsTo(isOld)).toHaveLength(1);
  });

  it('is scanned by nothing while blocked, and catches up afterwards', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'withdrawn', chapters: [1] });
    const { id } = await app.sync(series.body);
    expect(await app.update(id, { blocked: true })).toMatchObject({ blocked: true, next_scan_at: null });
    series.release(2);
    expect(await app.call('POST', `/manga/${id}/force-scan`)).toMatchObject(refusal(409, /blocked/));
    await app.update(id, { ignored_chapters: [9] });
    await app.advance(7 * HOUR_MS);
    await untilAtRest();
    expect(callsTo(is.list)).toHaveLength(1);

    await app.update(id, { blocked: false });
    await app.waitForStatus(id);
    expect(series.published()).toEqual([1, 2]);
  });

  it('follows a shorter interval at once', async () => {
    const { upstream, app } = await startWithUpstream();
    const { id } = await app.sync(upstream.addSeries({ slug: 'eager', chapters: [] }).body);
    const { next_scan_at } = await app.update(id, { check_interval_minutes: 10 });
    expect(Date.parse(next_scan_at) - app.clock.now()).toBeLessThan(11 * MINUTE_MS);
  });

  it('lists its chapters by page, with where each stands', async () => {
    const { upstream, app } = await startWithUpstream({ MAX_TASK_RETRIES: 0 });
    const series = upstream.addSeries({ slug: 'mixed', chapters: [1, 2, 3], have: [1] });
    failCalls((call) => is.upload(call) && call.body.chapter_number === 3, { status: 500 });
    const { id } = await app.sync(series.body, 'error');
    expect(await app.chapters(id)).toMatchObject([
      { chapter_number: 1, status: 'present', published_at: null },
      { chapter_number: 2, status: 'present', published_at: expect.any(String), chapter_url: series.chapters[1].url },
      { chapter_number: 3, status: 'failed', title: 'Chapter 3', error: expect.stringContaining('500') },
    ]);
    const lastPage = await app.ok('GET', `/manga/${id}/chapters?page=2&page_size=2`);
    expect(lastPage).toMatchObject({ total: 3, chapters: [{ chapter_number: 3 }] });
  });

  it('cannot be verified or refetched with a backend', async () => {
    const { app } = await startWithUpstream();
    const id = await app.register(dormant('remote'));
    for (const action of ['verify', 'chapters/1/refetch']) {
      expect(await app.call('POST', `/manga/${id}/${action}`)).toMatchObject(refusal(409, /folder library/));
    }
  });
});

describe('bad input', () => {
  const BAD_FIELDS = {
    manga_url: ['ftp://comics.example/a', 7, '', null, 'https://user:secret@comics.example/', 'javascript:void(0)'],
    series_title: ['', ' ', 'a\0b', ['a'], 'x'.repeat(501)],
    check_interval_minutes: [0, 525_601, 1.5, 1e300, '5', null],
    priority: ['high', 1e12, null],
    auto_sync_enabled: ['maybe', 1, null],
    language: ['english!', 5],
    preferred_groups: ['Group A', [1], [null], [{}], null],
    start_chapter: [-1, '3'],
    ignored_chapters: [['12-10'], ['a'], [-1], [[1]], '7'],
    fallback_urls: [['ftp://a.example'], range(1, 5).map((n) => `https://${n}.example/`)],
    folder: ['../up', '/root', 'a/../../b', 'C:/a', 'a\\b', ''],
    chapter_overrides: [
      [],
      { 'no url': 1 },
      { 'https://a.example/': '1' },
      { 'https://a.example/': { constructor: 1 } },
    ],
    check_mode: ['often'],
    intervall: [5],
    constructor: [5],
  };

  it('gets a 400 that names the field, and changes nothing', async () => {
    const { app } = await startWithUpstream();
    const before = await app.detail(await app.register(dormant('kept')));
    for (const [field, values] of Object.entries(BAD_FIELDS)) {
      for (const value of values) {
        const expected = { field, value, ...refusal(400, new RegExp(field)) };
        const posted = await app.call('POST', '/manga', dormant('x', { [field]: value }));
        expect({ field, value, ...posted }).toMatchObject(expected);
        expect({ field, value, ...(await app.call('PUT', `/manga/${before.id}`, { [field]: value })) }).toMatchObject(
          expected,
        );
      }
    }
    for (const manga_id of ['twelve', undefined]) {
      expect(await app.call('POST', '/manga', dormant('x', { manga_id }))).toMatchObject(refusal(400, /manga_id/));
    }
    expect(await app.call('PUT', `/manga/${before.id}`, { manga_id: randomUUID() })).toMatchObject(
      refusal(400, /manga_id/),
    );
    expect([(await app.ok('GET', '/manga')).total, await app.detail(before.id)]).toEqual([1, before]);
  });

  it('gets a 4xx in the envelope when it is no request that we know', async () => {
    const app = await startApp();
    const deep = `{"manga_url": ${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
    for (const body of ['{"manga_url":', '[]', 'null', '7', '', deep]) {
      expect(await app.call('POST', '/manga', body)).toMatchObject(refusal(400));
    }
    const asForm = { 'x-api-key': API_KEY, 'content-type': 'application/x-www-form-urlencoded' };
    expect(await app.call('POST', '/manga', 'a=1', asForm)).toMatchObject(refusal(415, /application\/json/));
    expect(await app.call('POST', '/manga', { a: 'x'.repeat(1_100_000) })).toMatchObject(refusal(413, /1 MB/));
    expect(await app.call('POST', '/pause', { until: 5 })).toMatchObject(refusal(400, /until/));
    for (const query of ['page_size=101', 'page=0', 'page=1&page=2', 'status=lost', 'sort=id;--', 'title=%00']) {
      expect(await app.call('GET', `/manga?${query}`)).toMatchObject(refusal(400, new RegExp(query.split('=')[0])));
    }
    for (const path of ['/nothing-here', '/manga/%00', "/manga/'%20OR%201=1"]) {
      expect(await app.call('GET', path)).toMatchObject(refusal(404));
    }
    expect(await app.call('GET', '/manga/%E0%A4%A')).toMatchObject(refusal(400));
  });
});

describe('the list of series', () => {
  it('is paged, filtered and sorted', async () => {
    const app = await startApp();
    const odd = [
      dormant('full', { series_title: '100% Full', priority: 9 }),
      dormant('ecole', { series_title: 'École', manga_url: 'https://other.example/e' }),
    ];
    await app.ok('POST', '/manga/bulk', { manga: [...range(1, 43).map((n) => dormant(`title-${n}`)), ...odd] });
    const list = (query) => app.ok('GET', `/manga?${query}`);
    const pages = await Promise.all([1, 2, 3, 4].map((page) => list(`page=${page}`)));
    expect(pages.map(({ manga }) => manga.length)).toEqual([20, 20, 5, 0]);
    expect(new Set(pages.flatMap(({ manga }) => manga.map(({ id }) => id))).size).toBe(45);

    const totals = {
      'title=TITLE-4': 5,
      'title=%25': 1,
      'title=_': 0,
      'title=éCOLE': 1,
      'status=error': 0,
      'source_domain=OTHER.example': 1,
    };
    for (const [query, total] of Object.entries(totals)) {
      expect([query, (await list(query)).total]).toEqual([query, total]);
    }
    for (const query of ['sort=priority&order=desc', 'sort=series_title']) {
      expect((await list(query)).manga[0].series_title).toBe('100% Full');
    }
  });
});

describe('bulk registration', () => {
  it('answers for each row in order, and a bad one spoils no other', async () => {
    const { app } = await startWithUpstream();
    const [first, last] = [dormant('first'), dormant('last')];
    const manga = [
      first,
      dormant('x', { manga_url: 'ftp://x' }),
      null,
      first,
      dormant('y', { manga_id: undefined }),
      last,
    ];
    const { status, data } = await app.call('POST', '/manga/bulk', { manga });
    expect([status, data]).toMatchObject([201, { created: 2, skipped: 1, invalid: 3, requeued: 0 }]);
    expect(statusesOf(data)).toEqual(['created', 'invalid', 'invalid', 'skipped', 'invalid', 'created']);
    expect(data.results[1].reason).toMatch(/manga_url/);
    const tooMany = { manga: Array(1001).fill(first) };
    expect(await app.call('POST', '/manga/bulk', tooMany)).toMatchObject(refusal(400, /manga.*1000/));
  });

  it('scans a known series again once it is stale for its state, and leaves its settings alone', async () => {
    const { upstream, app } = await startWithUpstream({ MAX_TASK_RETRIES: 0 });
    const all = ['idle', 'error', 'syncing', 'blocked', 'off'].map((slug) =>
      upstream.addSeries({ slug, chapters: [1] }),
    );
    const [idle, error, syncing, blocked, off] = all;
    failCalls((call) => is.upload(call) && call.body.manga_id === error.mangaId, { status: 500 });
    holdCalls((call) => is.zip(call) && call.body.manga_id === syncing.mangaId);
    for (const series of [idle, error, syncing]) await app.sync(series.body, series.slug);
    await app.register({ ...blocked.body, blocked: true });
    await app.register({ ...off.body, auto_sync_enabled: false });
    const requeuedAfter = async (hours, submitted = all) => {
      app.clock.advance(hours * HOUR_MS);
      const manga = submitted.map(({ body }) => ({ ...body, priority: 7 }));
      const statuses = statusesOf(await app.ok('POST', '/manga/bulk', { manga }));
      return submitted.filter((_, index) => statuses[index] !== 'skipped').map(({ slug }) => slug);
    };

    idle.release(2);
    expect(await requeuedAfter(23)).toEqual([]);
    expect(await requeuedAfter(2)).toEqual(['idle']);
    expect([(await app.waitForStatus(idle.mangaId)).priority, idle.published()]).toEqual([0, [1, 2]]);
    expect(await requeuedAfter(22)).toEqual([]);
    expect(await requeuedAfter(2, all.slice(1))).toEqual(['error']);
    expect(await requeuedAfter(22, all.slice(2))).toEqual([]);
    expect(await requeuedAfter(2, all.slice(2))).toEqual(['syncing']);
  });

  it('is matched by a retry of all, which can keep to one domain', async () => {
    const { upstream, app } = await startWithUpstream({ MAX_TASK_RETRIES: 0 });
    const [a, b] = ['a', 'b'].map((slug) => upstream.addSeries({ domain: `${slug}.example`, slug, chapters: [1, 2] }));
    failCalls(is.upload, { status: 500 });
    for (const { body } of [a, b]) await app.sync(body, 'error');
    heal();
    expect(await app.ok('POST', '/manga/retry-all', { source_domain: 'A.example' })).toEqual({
      series: 1,
      chapters: 2,
    });
    await app.waitForStatus(a.mangaId);
    expect([a.published(), b.published()]).toEqual([[1, 2], []]);
  });
});

describe('import and export', () => {
  const importInto = (app, file, query = '', type = 'text/csv') =>
    app.call('POST', `/manga/import${query}`, file, { 'x-api-key': API_KEY, 'content-type': type });

  it('take a spreadsheet as it is really saved, with a line for each result', async () => {
    const app = await startApp();
    const rows = [
      'My series;;',
      ';;',
      'Manga URL;Series Title;Auto Sync Enabled',
      'https://comics.example/manga/a/;"Café; Noir";FALSE',
      ';;',
      'comics.example/manga/a ;Again;no',
      'ftp://comics.example/c;Broken;no',
    ];
    const { status, data } = await importInto(app, Buffer.from(`\ufeff${rows.join('\r\n')}\r\n`, 'utf16le'));
    expect([status, data.results.map(({ line }) => line)]).toEqual([201, [4, 6, 7]]);
    expect(statusesOf(data)).toEqual(['created', 'skipped', 'invalid']);
    expect((await app.ok('GET', '/manga')).manga).toMatchObject([
      { series_title: 'Café; Noir', auto_sync_enabled: false },
    ]);
  });

  it('take a list of URLs, and change nothing on a dry run', async () => {
    const { upstream, app } = await startWithUpstream({ UPLOADER_BASE_URL: '', BACKEND_API_URL: '' });
    const list = ['a', 'b'].map((slug) => upstream.addSeries({ slug, chapters: [1] }).url).join('\n');
    expect((await importInto(app, list, '?dry_run=true', 'text/plain')).data.created).toBe(2);
    expect([(await app.ok('GET', '/manga')).total, world.calls]).toEqual([0, []]);
    for (const { id } of (await importInto(app, list, '', 'text/plain')).data.results) await app.waitForStatus(id);
    expect(app.books()).toHaveLength(2);
  });

  it('refuse a file that cannot be read, or is over 20 MB', async () => {
    const app = await startApp();
    expect(await importInto(app, 'title,priority\nCrow,1\n')).toMatchObject(refusal(400, /url/i));
    expect(await importInto(app, Buffer.alloc(20 * 2 ** 20 + 1, '\n'))).toMatchObject(refusal(413, /20 MB/));
  });

  it('carry every setting of every series to another server, and make no cell a formula', async () => {
    const [from, to] = [await startApp(), await startApp()];
    const rich = dormant('rich', {
      series_title: '=1+1, "quoted"',
      blocked: true,
      check_interval_minutes: 15,
      check_mode: 'adaptive',
      priority: -3,
      language: 'pt-br',
      preferred_groups: ['A, B', '@C|D; E'],
      excluded_groups: ['-F'],
      start_chapter: 0,
      ignored_chapters: [7, '10-12'],
      fallback_urls: ['https://a.example/x,y', 'https://b.example/'],
      folder: 'old/+Rich',
      chapter_overrides: { 'https://comics.example/p?a=1': 0.5, 'https://comics.example/ad': null },
    });
    await from.ok('POST', '/manga/bulk', { manga: [rich, ...range(1, 600).map((n) => dormant(`plain-${n}`))] });
    const { text, headers } = await from.call('GET', '/manga/export');
    expect(headers.get('content-type')).toMatch(/^text\/csv/);
    expect(text).not.toMatch(/(^|,)"?=1\+1/m);
    expect((await importInto(to, text)).data).toMatchObject({ created: 601, invalid: 0 });
    expect(await to.detail(rich.manga_id)).toMatchObject(rich);
  });
});

describe('domains', () => {
  it('are listed when in use or configured, changed field by field, and reset', async () => {
    const app = await startApp({ DEFAULT_DOMAIN_DELAY_MS: 700 });
    await app.register(dormant('a', { fallback_urls: ['https://www.mirror.example/a'] }));
    await app.ok('PUT', '/domains/Spare.EXAMPLE', { max_concurrent_chapters: 1, notes: 'Slow' });
    await app.ok('PUT', '/domains/spare.example', { is_active: false });
    expect((await app.ok('GET', '/domains')).domains).toMatchObject([
      { domain: 'comics.example', delay_between_chapters_ms: 700, series_count: 1 },
      { domain: 'mirror.example', is_active: true },
      { domain: 'spare.example', max_concurrent_chapters: 1, notes: 'Slow', is_active: false },
    ]);
    await app.ok('DELETE', '/domains/spare.example');
    expect(await app.call('GET', '/domains/spare.example')).toMatchObject(refusal(404));
  });

  it('refuse bad limits', async () => {
    const app = await startApp();
    const bad = {
      max_concurrent_chapters: 0,
      delay_between_chapters_ms: -1,
      is_active: 'no',
      source: 'lost',
      other: 1,
    };
    for (const [field, value] of Object.entries(bad)) {
      expect(await app.call('PUT', '/domains/a.example', { [field]: value })).toMatchObject(
        refusal(400, new RegExp(field)),
      );
    }
    expect(await app.call('PUT', '/domains/not%20a%20host', {})).toMatchObject(refusal(400, /domain/));
    expect((await app.ok('GET', '/domains')).domains).toEqual([]);
  });

  it('move by whole host, with fallbacks, overrides and limits', async () => {
    const app = await startApp();
    const moved = await app.register(dormant('a', { manga_url: 'https://www.old.example/old.example-story/' }));
    const mentioning = await app.register(
      dormant('b', {
        manga_url: 'https://gold.example/b/',
        fallback_urls: ['https://old.example/b', 'https://sub.old.example/b'],
        chapter_overrides: { 'https://old.example/b/1': 2 },
      }),
    );
    await app.setDomain('old.example', 2500, 1);
    const move = { old_domain: 'OLD.example', new_domain: 'new.example' };
    expect(await app.ok('PUT', '/manga/update-domain', { ...move, dry_run: true })).toMatchObject({ updated: 2 });
    expect((await app.detail(moved)).source_domain).toBe('old.example');

    expect(await app.ok('PUT', '/manga/update-domain', move)).toMatchObject({ updated: 2 });
    expect((await app.detail(moved)).manga_url).toBe('https://new.example/old.example-story/');
    expect(await app.detail(mentioning)).toMatchObject({
      manga_url: 'https://gold.example/b/',
      fallback_urls: ['https://new.example/b', 'https://sub.old.example/b'],
      chapter_overrides: { 'https://new.example/b/1': 2 },
    });
    expect((await app.ok('GET', '/domains/new.example')).delay_between_chapters_ms).toBe(2500);
  });

  it('take their records and waiting chapters along when they move', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ domain: 'old.example', slug: 'crow', chapters: [1] });
    const { url } = upstream.addSeries({ domain: 'new.example', slug: 'crow', chapters: [1, 2] });
    const { id } = await app.sync(series.body);
    await app.ok('POST', '/pause');
    series.release(2);
    await app.rescan(id, 'syncing');
    await app.ok('PUT', '/manga/update-domain', { old_domain: 'old.example', new_domain: 'new.example' });
    await app.ok('POST', '/resume');
    await app.waitForStatus(id);
    expect(callsTo(is.zip)[1].body.chapterUrl).toBe(`${url}chapter-2/`);
    expect((await app.chapters(id)).map(({ chapter_url }) => chapter_url)).toEqual([
      `${url}chapter-1/`,
      `${url}chapter-2/`,
    ]);
  });
});
