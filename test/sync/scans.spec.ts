import { randomUUID } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/common/time/clock.js';
import { startWithUpstream } from '../support/app.js';
import { untilAtRest } from '../support/rest.js';
import { is, range } from '../support/upstream.js';
import { callsTo, failCalls, heal, holdCalls, until, untilCalls, world } from '../support/world.js';

const kindsOf = ({ notices }) => notices.map(({ kind }) => kind);
const slugsListed = () => callsTo(is.list).map((call) => call.query.get('url').split('/').at(-2));
const uploadOf = (number) => (call) => is.upload(call) && call.body.chapter_number === number;
const minutesToNextScan = (series) => (Date.parse(series.next_scan_at) - Date.parse(series.updated_at)) / MINUTE_MS;

function expectNextScanIn(series, minutes) {
  expect(minutesToNextScan(series)).toBeGreaterThan(minutes * 0.89);
  expect(minutesToNextScan(series)).toBeLessThan(minutes * 1.11);
}

describe('what a scan finds missing', () => {
  it('is what the library lacks, holes included, over every page of both lists', async () => {
    const { upstream, app } = await startWithUpstream({ DEFAULT_THUMBNAIL_URL: 'https://cdn.example/thumb.png' });
    const all = [...range(1, 230), 230.5];
    const have = range(1, 227).filter((number) => number !== 7 && number !== 163);
    const series = upstream.addSeries({ slug: 'long-run', chapters: all, have });
    const detail = await app.sync(series.body);

    expect(series.published()).toEqual(all);
    expect(callsTo(is.upload)).toHaveLength(6);
    expect(detail).toMatchObject({
      sync_progress: { total: 6, completed: 6, failed: 0 },
      source_chapter_count: 231,
      backend_chapter_count: 231,
      source_last_chapter: 230.5,
      backend_last_chapter: 230.5,
      publication_status: 'ongoing',
      notices: [],
    });
    const row = series.rows.find((chapter) => chapter.chapter_number === 230.5);
    expect(row).toMatchObject({
      path: expect.stringContaining(row.chapter_id),
      release_date: expect.stringMatching(/^2026-02-15T/),
      thumbnail_image_url: 'https://cdn.example/thumb.png',
    });
    expect(row.chapter_images).toHaveLength(3);
    expect(callsTo(is.zip)[0].body.imageDataArray.map(({ index }) => index)).toEqual([1, 2, 3]);
  });

  it('includes a release that the scraper had cached away, once its list has loaded', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'weekly', chapters: [1, 2] });
    const { id } = await app.sync(series.body);
    series.release(3);
    series.loadingReplies = 2;
    world.calls.length = 0;

    expect((await app.rescan(id)).sync_progress).toEqual({ total: 1, completed: 1, failed: 0 });
    expect(series.published()).toEqual([1, 2, 3]);
    expect(callsTo(is.list).map((call) => call.query.get('refresh'))).toEqual(['true', null, null]);
  });

  it('goes by numbers as sites write them, and reports an entry that has none', async () => {
    const { upstream, app } = await startWithUpstream();
    const chapters = [
      ['Chapter 0', 'room-404-chapter-0'],
      ['Room 404 Chapter 01', 'room-404/chapter-01.449210'],
      ['Vol.2 Chapter 11', 'room-404-chapter-11'],
      ['Bonus', 'room-404-chapter-12-5-bahasa-indonesia'],
      ['Chapter 13 - 100 Nights', 'room-404-chapter-13'],
      ['Notice from the author', 'room-404-notice'],
    ].map(([title, slug]) => ({ title, url: `https://comics.example/${slug}/` }));
    const series = upstream.addSeries({ slug: 'room-404', chapters });
    const { notices } = await app.sync({ ...series.body, series_title: 'Room 404' });

    expect(series.published()).toEqual([0, 1, 11, 12.5, 13]);
    expect(notices.filter(({ kind }) => kind === 'unnumbered')).toMatchObject([{ chapter_url: chapters[5].url }]);
  });

  it('leaves ignored chapters out until they are wanted again', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'choosy', chapters: range(1, 7) });
    const { id } = await app.sync({ ...series.body, start_chapter: 2, ignored_chapters: [3, '5-6'] });
    expect(series.published()).toEqual([2, 4, 7]);
    expect((await app.chapters(id)).map(({ status }) => status[0]).join('')).toBe('ipipiip');

    await app.update(id, { start_chapter: null, ignored_chapters: [5] });
    await app.waitForStatus(id);
    expect(series.published()).toEqual([1, 2, 3, 4, 6, 7]);
  });

  it('publishes chapter 0 once, under CHAPTER_ZERO_AS', async () => {
    const { upstream, app } = await startWithUpstream({ CHAPTER_ZERO_AS: 0.5 });
    const series = upstream.addSeries({ slug: 'zero', chapters: [0, 1] });
    const { notices } = await app.rescan((await app.sync(series.body)).id);
    expect([series.published(), notices]).toEqual([[0.5, 1], []]);
  });

  it('does not publish a renumbered URL again, until an override gives the number', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'shifty', chapters: [1, 2] });
    const { id } = await app.sync(series.body);
    series.chapters[1].title = 'Chapter 3';
    expect(kindsOf(await app.rescan(id))).toEqual(['renumbered']);
    expect(series.published()).toEqual([1, 2]);

    await app.update(id, { chapter_overrides: { [series.chapters[1].url]: 3 } });
    await app.waitForStatus(id);
    expect(series.published()).toEqual([1, 2, 3]);
  });

  it('deletes nothing that has gone from the source, and says so', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'pruned', chapters: [2, 3], have: [1, 2, 3] });
    expect(kindsOf(await app.sync(series.body))).toEqual(['removed_at_source']);
    expect(world.calls.filter(({ method }) => method !== 'GET')).toEqual([]);
  });

  it.each([
    { where: 'on the only page', count: 3, doubled: 2 },
    { where: 'on the first of two pages', count: 60, doubled: 2 },
    { where: 'across two pages', count: 50, doubled: 50 },
  ])('reports a chapter that the backend holds twice, $where of its list', async ({ count, doubled }) => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'twice', chapters: range(1, count), have: range(1, count) });
    // A repeated create has the same id, since the uploader keeps it.
    series.rows.push({ ...series.rows[doubled - 1] });
    const detail = await app.waitFor(await app.register(series.body), (one) => one.next_scan_at);
    expect(detail).toMatchObject({ status: 'idle', backend_chapter_count: count });
    expect(kindsOf(detail)).toEqual(['duplicate_in_library']);
  });
});

it.each([
  { name: 'is empty past its end', pageOf: (page) => page },
  { name: 'repeats its last page', pageOf: (page) => Math.min(page, 3) },
])('reads to its end a backend list that has no meta, and $name', async ({ pageOf }) => {
  const { upstream, app } = await startWithUpstream();
  const series = upstream.addSeries({ slug: 'plain', chapters: range(1, 26), have: range(1, 25) });
  world.fault = ({ service, method, query }) => {
    if (service !== 'backend' || method !== 'GET') return undefined;
    const rows = series.rows.filter((row) => !query.has('search') || `${row.chapter_number}` === query.get('search'));
    const page = pageOf(Number(query.get('page')));
    return { json: { retcode: 200, data: rows.slice((page - 1) * 10, page * 10) } };
  };
  expect((await app.sync(series.body)).sync_progress).toEqual({ total: 1, completed: 1, failed: 0 });
  expect(series.rows).toHaveLength(26);
});

it('refuses a backend list that has no meta, takes no notice of the page, and is cut short', async () => {
  const { upstream, app } = await startWithUpstream();
  const series = upstream.addSeries({ slug: 'capped', chapters: range(1, 25), have: range(1, 25) });
  world.fault = ({ service, query }) => {
    const rows = query.get('sort_order') === 'desc' ? series.rows.toReversed() : series.rows;
    return service === 'backend' ? { json: { retcode: 200, data: rows.slice(0, 20), meta: {} } } : undefined;
  };
  expect((await app.sync(series.body, 'error')).last_error).toMatch(/backend/);
  expect(callsTo(is.pages)).toEqual([]);
});

describe('a list that cannot be believed', () => {
  it.each([
    { name: 'a 500 on a later page', page: '2', reply: { status: 500 } },
    { name: 'a 404', page: '1', reply: { status: 404, json: { error: 'Not Found' } } },
    { name: 'HTML with status 200', page: '1', reply: { body: '<html>Maintenance</html>' } },
    { name: 'a failure without meta', page: '1', reply: { json: { retcode: 500, data: null } } },
    { name: 'neither meta nor a code', page: '1', reply: { json: { data: null } } },
    { name: 'an early end without meta', page: '2', reply: { json: { retcode: 200, data: [] } } },
    {
      name: 'a page that is empty',
      page: '2',
      reply: { json: { data: null, meta: { total_page: 2, total_record: 60 } } },
    },
  ])('from the backend is a scan error: $name', async ({ page, reply }) => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'steady', chapters: range(1, 60), have: range(1, 60) });
    failCalls((call) => call.service === 'backend' && call.query.get('page') === page, reply);
    expect((await app.sync(series.body, 'error')).last_error).toMatch(/backend/);
    expect(callsTo(is.pages)).toEqual([]);
  });

  it('is read again if a removal shifted the pages of the backend', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'shifting', chapters: range(2, 60), have: range(1, 60) });
    world.fault = (call) => {
      if (call.service === 'backend' && call.query.get('page') === '2' && series.rows.length === 60) {
        series.rows.shift();
      }
    };
    expect(await app.sync(series.body)).toMatchObject({ backend_chapter_count: 59, sync_progress: { total: 0 } });
  });

  it('is not one that grew between two pages, whose repeat is no double', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'growing', chapters: range(2, 60), have: range(2, 60) });
    world.fault = (call) => {
      if (call.service === 'backend' && call.query.get('page') === '2') {
        series.rows.push({ chapter_id: randomUUID(), chapter_number: 1 });
      }
    };
    expect(await app.sync(series.body)).toMatchObject({ notices: [], sync_progress: { total: 0 } });
  });

  it('is one whose pages are all the same', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'unpaged', chapters: range(1, 60), have: range(1, 60) });
    world.fault = (call) => void (call.service === 'backend' && call.query.set('page', '1'));
    expect((await app.sync(series.body, 'error')).last_error).toMatch(/backend/);
    expect(callsTo(is.pages)).toEqual([]);
  });

  it('is an emptied source, even for a forced scan', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'emptied', chapters: [1, 2], have: [1, 2] });
    const { id } = await app.sync(series.body);
    series.chapters.length = 0;
    expect(await app.rescan(id, 'error')).toMatchObject({
      last_error: expect.stringMatching(/lists no chapters/),
      source_chapter_count: 2,
    });
  });

  it('is an emptied library, until a scan is forced', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'wiped', chapters: [1, 2] });
    const { id } = await app.sync(series.body);
    series.rows.length = 0;
    await app.advance(7 * HOUR_MS);
    expect((await app.waitForStatus(id, 'error')).last_error).toMatch(/library lists no chapters/);
    expect(series.rows).toEqual([]);

    await app.rescan(id);
    expect(series.published()).toEqual([1, 2]);
  });

  it('is not a series that never had a chapter', async () => {
    const { upstream, app } = await startWithUpstream();
    const { id } = await app.sync(upstream.addSeries({ slug: 'announced', chapters: [] }).body);
    expect(await app.rescan(id)).toMatchObject({ source_chapter_count: 0, last_error: null });
  });

  it('is one that is still loading after two minutes', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'loading', chapters: [1] });
    series.loadingReplies = Infinity;
    const id = await app.register(series.body);
    await untilCalls(is.list);
    app.clock.advance(2 * MINUTE_MS);
    expect((await app.waitForStatus(id, 'error')).last_error).toMatch(/still loading/);
  });
});

describe('when a series is scanned', () => {
  it('is never by itself with auto-sync off, and at once when that is turned on', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'manual', chapters: [1] });
    const id = await app.register({ ...series.body, auto_sync_enabled: false });
    await app.advance(40 * DAY_MS);
    await untilAtRest();
    expect(world.calls).toEqual([]);

    await app.update(id, { auto_sync_enabled: true });
    await app.waitForStatus(id);
    expect(series.published()).toEqual([1]);
  });

  it('is after its interval, and not before', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'regular', chapters: [1] });
    const detail = await app.sync({ ...series.body, check_interval_minutes: 100 });
    expectNextScanIn(detail, 100);
    series.release(2);
    await app.advance(85 * MINUTE_MS);
    expect((await app.detail(detail.id)).next_scan_at).toBe(detail.next_scan_at);

    await app.advance(26 * MINUTE_MS);
    await app.waitForStatus(detail.id);
    expect(series.published()).toEqual([1, 2]);
  });

  it('is noticed by the timer', async () => {
    const { upstream, app } = await startWithUpstream({ SCANNER_INTERVAL_MS: 50 });
    const series = upstream.addSeries({ slug: 'timed', chapters: [1] });
    await app.sync(series.body);
    series.release(2);
    app.clock.advance(7 * HOUR_MS);
    await until('the new chapter', () => series.rows.length === 2);
    expect((await app.health()).workers.scanner.last_run_at).toEqual(expect.any(String));
  });

  it('is every 30 days once a completed series is all there', async () => {
    const { upstream, app } = await startWithUpstream();
    const detail = await app.sync(upstream.addSeries({ slug: 'done', chapters: [1], status: 'Tamat' }).body);
    expectNextScanIn(detail, 30 * 24 * 60);
  });

  it('is also while it is syncing, which doubles no task', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'busy', chapters: range(1, 5) });
    const release = holdCalls(is.zip);
    const id = await app.register(series.body);
    await untilCalls(is.zip, 3);
    series.release(6);
    await app.advance(7 * HOUR_MS);
    expect((await app.waitFor(id, (one) => one.sync_progress.total === 6)).status).toBe('syncing');

    release();
    await app.waitForStatus(id);
    expect([series.published(), callsTo(is.zip).length]).toEqual([range(1, 6), 6]);
  });

  it('is two at a time on a domain, which holds up no other domain', async () => {
    const { upstream, app } = await startWithUpstream();
    const isCrowded = (call) => is.list(call) && call.query.get('url').includes('comics.example');
    const release = holdCalls(isCrowded);
    const ids = [];
    for (const n of range(1, 4)) ids.push(await app.register(upstream.addSeries({ slug: `s${n}`, chapters: [] }).body));
    await app.sync(upstream.addSeries({ domain: 'other.example', slug: 'free', chapters: [1] }).body);
    expect(callsTo(isCrowded)).toHaveLength(2);

    release();
    for (const id of ids) await app.waitForStatus(id);
  });

  it('goes by urgency: asked for singly, then due, then bulk, with domains in turn', async () => {
    const { upstream, app } = await startWithUpstream({ MAX_CONCURRENT_SCANS: 1 });
    const add = (slug, domain = 'comics.example') => upstream.addSeries({ domain, slug, chapters: [] }).body;
    await app.sync(add('due'));
    world.calls.length = 0;
    const release = holdCalls(is.list);
    await app.register(add('blocker'));
    await untilCalls(is.list);
    const bulk = [add('a', 'a.example'), add('a-2', 'a.example'), add('b', 'b.example'), add('b-2', 'b.example')];
    await app.ok('POST', '/manga/bulk', { manga: bulk });
    await app.advance(7 * HOUR_MS);
    await app.register(add('single'));
    release();

    await untilCalls(is.list, 7);
    expect(slugsListed().slice(0, 3)).toEqual(['blocker', 'single', 'due']);
    expect(
      slugsListed()
        .slice(3)
        .map((slug) => slug[0])
        .join(''),
    ).toMatch(/abab|baba/);
  });
});

describe('a series in error', () => {
  it('is scanned again after 1, 5, 15, 30 and 60 minutes, at most its interval, and heals', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'sick', chapters: [1] });
    failCalls(is.list, { status: 500 });
    const id = await app.register({ ...series.body, check_interval_minutes: 90 });
    for (const [index, minutes] of [1, 5, 15, 30, 60, 90].entries()) {
      const detail = await app.waitForStatus(id, 'error');
      expect(detail.consecutive_failures).toBe(index + 1);
      expectNextScanIn(detail, minutes);
      if (minutes === 90) heal();
      await app.advance(minutes * 1.11 * MINUTE_MS);
    }
    expect(await app.waitForStatus(id)).toMatchObject({ consecutive_failures: 0, last_error: null });
    expect(series.published()).toEqual([1]);
  });

  async function exhaustChapter() {
    const { upstream, app } = await startWithUpstream({ MAX_TASK_RETRIES: 0 });
    const series = upstream.addSeries({ slug: 'cursed', chapters: [1, 2] });
    failCalls(uploadOf(2), { status: 500 });
    const id = await app.register(series.body);
    const failures = [(await app.waitForStatus(id, 'error')).consecutive_failures];
    for (let round = 0; round < 5; round++) {
      await app.advance(7 * HOUR_MS);
      failures.push((await app.waitForStatus(id, 'error')).consecutive_failures);
    }
    return { app, series, id, failures };
  }

  it('gives a failed chapter three more rounds, counts no further, and still gets new chapters', async () => {
    const { app, series, id, failures } = await exhaustChapter();
    expect(failures).toEqual([1, 2, 3, 4, 4, 4]);
    expect(callsTo(uploadOf(2))).toHaveLength(4);
    expectNextScanIn(await app.detail(id), 360);

    series.release(3);
    await app.advance(7 * HOUR_MS);
    expect(await app.waitForStatus(id, 'error')).toMatchObject({
      consecutive_failures: 4,
      failed_tasks: [{ chapter_number: 2 }],
    });
    expect(series.published()).toEqual([1, 3]);
  });

  it.each([
    { name: 'a retry', act: ({ app, id }) => app.ok('POST', `/manga/${id}/retry`) },
    { name: 'a retry of all', act: ({ app }) => app.ok('POST', '/manga/retry-all') },
    { name: 'a forced scan', act: ({ app, id }) => app.ok('POST', `/manga/${id}/force-scan`) },
    {
      name: 'a new URL for it',
      act({ app, series }) {
        series.chapters.pop();
        series.release({ title: 'Chapter 2', url: `${series.url}chapter-2-mended/` });
        return app.advance(7 * HOUR_MS);
      },
    },
    {
      name: 'its turning up in the library',
      act({ app, series }) {
        series.rows.push({ chapter_id: randomUUID(), chapter_number: 2 });
        return app.advance(7 * HOUR_MS);
      },
    },
  ])('is freed of a chapter that it gave up by $name', async ({ act }) => {
    const stuck = await exhaustChapter();
    heal();
    await act(stuck);
    expect(await stuck.app.waitForStatus(stuck.id)).toMatchObject({ consecutive_failures: 0, failed_tasks: [] });
    expect(stuck.series.published()).toEqual([1, 2]);
  });

  it('counts a round once, however many of its chapters fail, and recovers if they are ignored', async () => {
    const { upstream, app } = await startWithUpstream({ MAX_TASK_RETRIES: 0 });
    failCalls(is.upload, { status: 500 });
    const detail = await app.sync(upstream.addSeries({ slug: 'all-bad', chapters: range(1, 6) }).body, 'error');
    expect(detail).toMatchObject({ consecutive_failures: 1, sync_progress: { total: 6, completed: 0, failed: 6 } });

    await app.update(detail.id, { ignored_chapters: ['1-6'] });
    expect(await app.waitForStatus(detail.id)).toMatchObject({ consecutive_failures: 0, last_error: null });
  });
});
