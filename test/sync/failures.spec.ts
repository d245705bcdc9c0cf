import { randomUUID } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { HOUR_MS, MINUTE_MS } from '../../src/common/time/clock.js';
import { Database } from '../../src/database/database.js';
import { sql } from '../../src/database/sql.js';
import { Task } from '../../src/sync/store/task.entity.js';
import { Transitions } from '../../src/sync/tasks/transitions.js';
import { startWithUpstream } from '../support/app.js';
import { untilAtRest } from '../support/rest.js';
import { is, range } from '../support/upstream.js';
import { callsTo, failCalls, heal, holdCalls, until, untilCalls, world } from '../support/world.js';

const uploadOf = (number) => (call) => is.upload(call) && call.body.chapter_number === number;
const atSite = (domain) => (call) => is.pages(call) && new URL(call.query.get('url')).hostname === domain;
const html = { body: '<html>Maintenance</html>' };

async function start(settings = {}, chapters = [1]) {
  const { upstream, app } = await startWithUpstream(settings);
  return { upstream, app, series: upstream.addSeries({ slug: 'frail', chapters }) };
}

const untilTask = (app, where) => until('a task', () => app.get(Database).read.findOne(Task, where));
const untilQuiet = (app) =>
  until('no chapter to run', async () => !(await app.get(Database).read.exists(Task, sql`claimed_by IS NOT NULL`)));
const untilDown = (app, key) =>
  until(`${key} to be down`, async () => (await app.health()).services[key].state === 'down');

describe('attempts', () => {
  it('end after three retries, reuse the ZIP, spare other chapters, and resume on a retry', async () => {
    const { app, series } = await start({}, range(1, 4));
    failCalls(uploadOf(3), { status: 503, body: '<h1>Service Unavailable</h1>' });
    const failed = await app.sync(series.body, 'error');
    expect(failed).toMatchObject({
      sync_progress: { total: 4, completed: 3, failed: 1 },
      consecutive_failures: 1,
      failed_tasks: [{ chapter_number: 3, retry_count: 3, error: expect.stringMatching(/uploader.*503/) }],
    });
    expect([series.published(), callsTo(uploadOf(3)).length]).toEqual([[1, 2, 4], 4]);

    heal();
    expect(await app.ok('POST', `/manga/${failed.id}/retry`)).toEqual({ retrying: [3], status: 'syncing' });
    expect(await app.waitForStatus(failed.id)).toMatchObject({
      sync_progress: { total: 4, completed: 4, failed: 0 },
      consecutive_failures: 0,
      last_error: null,
    });
    expect([series.published(), callsTo(is.zip).length]).toEqual([range(1, 4), 4]);
  });

  it('are RETRY_DELAY_MS apart, then twice that, give or take a quarter', async () => {
    const { app, series } = await start({ RETRY_DELAY_MS: 10 * MINUTE_MS });
    failCalls(is.pages, { status: 500 });
    const id = await app.register(series.body);
    for (const [index, minutes] of [10, 20, 40].entries()) {
      const { readyAt, updatedAt } = await untilTask(app, sql`retry_count = ${index + 1} AND status = 'pending'`);
      expect(Math.abs((readyAt - Date.parse(updatedAt)) / (minutes * MINUTE_MS) - 1)).toBeLessThan(0.26);
      expect(callsTo(is.pages)).toHaveLength(index + 1);
      await app.advance(1.26 * minutes * MINUTE_MS);
    }
    await app.waitForStatus(id, 'error');
  });

  it.each([
    { name: 'never answers', call: is.pages, fault: 'hang', setting: 'SCRAPE_TIMEOUT_MS' },
    { name: 'stops halfway through its reply', call: is.upload, fault: 'stall', setting: 'UPLOAD_TIMEOUT_MS' },
  ])('time out when a service $name', async ({ call, fault, setting }) => {
    const { app, series } = await start({ [setting]: 1000, MAX_TASK_RETRIES: 0 });
    failCalls(call, fault);
    expect((await app.sync(series.body, 'error')).last_error).toMatch(/timed out after 1 s/);
    expect(series.rows).toEqual([]);
  });

  it('get a new ZIP when the uploader cannot download the old one', async () => {
    const { app, series } = await start();
    failCalls(is.upload, { status: 400, json: { error: 'Failed to download ZIP: HTTP 403' } }, 1);
    await app.sync(series.body);
    expect([series.published(), callsTo(is.zip).length]).toEqual([[1], 2]);
  });

  const shortUpload = { results: { chapter_id: randomUUID(), data: ['1.png'], path: '/x/' } };
  const shortZip = { data: { publicUrl: 'https://zips.example/1.zip', totalImages: 2 } };
  const tooManyPages = { images: range(1, 2001).map((page) => `https://cdn.example/${page}.png`) };

  it.each([
    { name: 'HTML for a page list', call: is.pages, reply: html, error: /scraper.*HTML/ },
    { name: 'a page list without images', call: is.pages, reply: { json: {} }, error: /scraper.*images/ },
    { name: 'an empty page list', call: is.pages, reply: { json: { images: [] } }, error: /scraper.*no images/ },
    { name: '2,001 pages', call: is.pages, reply: { json: tooManyPages }, error: /limit of 2,000 pages/ },
    { name: 'a ZIP without a URL', call: is.zip, reply: { json: { data: {} } }, error: /scraper.*publicUrl/ },
    { name: 'a ZIP that lacks a page', call: is.zip, reply: { json: shortZip }, error: /scraper.*2 of 3 pages/ },
    { name: 'HTML for an upload', call: is.upload, reply: html, error: /uploader.*HTML/ },
    { name: 'null for an upload', call: is.upload, reply: { json: null }, error: /uploader.*unusable/ },
    { name: 'an upload that dropped pages', call: is.upload, reply: { json: shortUpload }, error: /1 of 3 pages/ },
    { name: 'HTML for a create', call: is.create, reply: html, error: /backend.*HTML/ },
    { name: 'a create that failed with 200', call: is.create, reply: { json: { retcode: 500 } }, error: /retcode 500/ },
    { name: 'a refused create', call: is.create, reply: { status: 400, json: { error: 'No' } }, error: /400: No/ },
  ])('fail on $name, and name the cause', async ({ call, reply, error }) => {
    const { app, series } = await start({ MAX_TASK_RETRIES: 1 });
    failCalls(call, reply);
    expect(await app.sync(series.body, 'error')).toMatchObject({
      failed_tasks: [{ error: expect.stringMatching(error) }],
      backend_chapter_count: 0,
    });
    expect([series.rows, callsTo(is.purge)]).toEqual([[], []]);
  });

  it('keep a key that a service echoes out of errors and logs', async () => {
    const { app, series } = await start({ MAX_TASK_RETRIES: 0 });
    failCalls(is.upload, { status: 400, json: { error: 'Quota of uploader-key is spent' } });
    const shown = JSON.stringify([await app.sync(series.body, 'error'), app.logs]);
    expect(shown).toContain('is spent');
    expect(shown).not.toContain('uploader-key');
  });
});

describe('publishing once', () => {
  it('holds when the reply to a create is lost, wherever the chapter is in the list', async () => {
    const { upstream, app } = await startWithUpstream();
    const all = [0, ...range(1, 60), 60.5, ...range(61, 121)];
    const series = upstream.addSeries({ slug: 'echo', chapters: all, have: range(1, 120) });
    failCalls(is.create, 'lose-reply');
    await app.sync(series.body);
    expect([series.published(), callsTo(is.upload).length]).toEqual([all, 3]);
    await untilCalls(is.purge);
  });

  it.each([0, 3])('holds when a create takes effect after its 500, with %i retries', async (retries) => {
    const { app, series } = await start({ RETRY_DELAY_MS: MINUTE_MS, MAX_TASK_RETRIES: retries });
    failCalls(is.create, { status: 500 }, 1);
    const id = await app.register(series.body);
    await untilTask(app, sql`commit_state = 'unseen' AND claimed_by IS NULL`);
    series.rows.push(...callsTo(is.create)[0].body.chapters);
    await app.advance(2 * MINUTE_MS);

    await app.waitForStatus(id);
    expect([series.published(), callsTo(is.upload).length]).toEqual([[1], 1]);
    await untilCalls(is.purge);
  });

  it('repeats a create that two looks have not found, from the latest upload', async () => {
    const { app, series } = await start();
    failCalls(is.create, 'drop', 1);
    await app.sync(series.body);
    const [first, second] = callsTo(is.create).map((call) => world.calls.indexOf(call));
    expect(world.calls.slice(first + 1, second).map(({ service }) => service)).toEqual([
      'backend',
      'backend',
      'uploader',
    ]);
    expect(series.rows).toMatchObject([{ chapter_images: ['1-2.png', '2-2.png', '3-2.png'] }]);
  });

  it('skips a chapter that someone else published before its turn', async () => {
    const { app, series } = await start({ DEFAULT_CHAPTERS_PER_MANGA: 1 }, [1, 2]);
    const release = holdCalls(is.zip);
    const id = await app.register(series.body);
    await untilCalls(is.zip);
    series.rows.push({ chapter_id: randomUUID(), chapter_number: 2 });
    release();
    expect((await app.waitForStatus(id)).sync_progress).toEqual({ total: 2, completed: 2, failed: 0 });
    expect([series.published(), callsTo(is.pages).length]).toEqual([[1, 2], 1]);
  });

  it('looks again before the upload if the fetch took over a minute', async () => {
    const { app, series } = await start();
    const release = holdCalls(is.zip);
    const id = await app.register(series.body);
    await untilCalls(is.zip);
    series.rows.push({ chapter_id: randomUUID(), chapter_number: 1 });
    app.clock.advance(MINUTE_MS);
    release();
    await app.waitForStatus(id);
    expect(callsTo(is.upload)).toEqual([]);
  });

  it('looks again after a failed upload', async () => {
    const { app, series } = await start();
    world.fault = (call) => {
      if (!is.upload(call)) return undefined;
      series.rows.push({ chapter_id: randomUUID(), chapter_number: 1 });
      return { status: 500 };
    };
    await app.sync(series.body);
    expect(callsTo(is.upload)).toHaveLength(1);
  });

  it('holds when a claim is taken back during the upload', async () => {
    const { app, series } = await start();
    const release = holdCalls(is.upload);
    const id = await app.register(series.body);
    await untilCalls(is.upload);
    await app.get(Transitions).takeBack();
    await untilCalls(is.upload, 2);
    release();
    await app.waitForStatus(id);
    await untilAtRest();
    expect(callsTo(is.create)).toHaveLength(1);
  });
});

describe('stopping a series', () => {
  it.each([
    { name: 'removed', stop: (app, id) => app.ok('DELETE', `/manga/${id}`) },
    { name: 'blocked', stop: (app, id) => app.update(id, { blocked: true }) },
  ])('aborts its fetches when it is $name', async ({ stop }) => {
    const { app, series } = await start({}, range(1, 10));
    failCalls(is.zip, 'hang');
    const id = await app.register(series.body);
    const fetching = await untilCalls(is.zip, 3);
    expect((await app.call('POST', `/manga/${id}/force-scan`)).status).toBe(409);
    await stop(app, id);

    await until('the fetches to be cut off', () => fetching.every(({ endedAt }) => endedAt));
    heal();
    await app.advance(7 * HOUR_MS);
    await untilAtRest();
    expect([callsTo(is.list).length, callsTo(is.pages).length, series.rows]).toEqual([1, 3, []]);
    expect(await app.get(Database).read.count(Task)).toBe(0);
  });

  it('follows a create that was already sent, and purges for it', async () => {
    const { app, series } = await start();
    const release = holdCalls(is.create);
    const id = await app.register(series.body);
    await untilCalls(is.create);
    await app.ok('DELETE', `/manga/${id}`);
    release();
    await untilCalls(is.purge);
    expect(series.published()).toEqual([1]);
  });

  it('does not double a create in flight when the series is registered anew', async () => {
    const { app, series } = await start();
    const release = holdCalls(is.create);
    await app.register(series.body);
    await untilCalls(is.create);
    await app.ok('DELETE', `/manga/${series.mangaId}`);
    const { id } = await app.sync(series.body, 'syncing');
    release();
    expect((await app.waitForStatus(id)).backend_chapter_count).toBe(1);
    expect(callsTo(is.upload)).toHaveLength(1);
  });
});

describe('an outage', () => {
  const PATIENT = { CIRCUIT_BREAKER_THRESHOLD: 2, CIRCUIT_BREAKER_RESET_MS: 10 * MINUTE_MS, RETRY_DELAY_MS: MINUTE_MS };

  it.each([
    { key: 'uploader', call: is.upload, fault: 'drop' },
    { key: 'uploader', call: is.upload, fault: { status: 401 } },
    { key: 'scraper', call: is.pages, fault: 'drop' },
    { key: 'backend:create', call: is.create, fault: { status: 502 } },
  ])('of $key ($fault) is probed once per period, and fails no chapter', async ({ key, call, fault }) => {
    const { app, series } = await start({ ...PATIENT, MAX_TASK_RETRIES: 1 }, range(1, 12));
    failCalls(call, fault);
    const id = await app.register(series.body);
    await untilDown(app, key);
    await untilQuiet(app);
    const tries = callsTo(call).length;
    for (const probes of [1, 2, 3]) {
      await app.advance(11 * MINUTE_MS);
      await untilCalls(call, tries + probes);
      await untilQuiet(app);
    }
    await untilAtRest();
    expect(callsTo(call)).toHaveLength(tries + 3);
    expect(await app.detail(id)).toMatchObject({ waiting_for: expect.stringContaining(key.split(':')[0]) });
    expect((await app.call('GET', '/health')).status).toBe(200);

    heal();
    await app.advance(11 * MINUTE_MS);
    expect(await app.waitForStatus(id)).toMatchObject({ waiting_for: null, consecutive_failures: 0 });
    expect(series.published()).toEqual(range(1, 12));
    expect((await app.health()).services[key].state).toBe('up');
  });

  it('of the uploader stops the fetching, and wastes no ZIP', async () => {
    const { app, series } = await start({ ...PATIENT, MAX_CONCURRENT_SYNCS: 1 }, range(1, 15));
    failCalls(is.upload, 'drop');
    const id = await app.register(series.body);
    await untilDown(app, 'uploader');
    await untilAtRest();
    expect(callsTo(is.zip).length).toBeLessThanOrEqual(9);
    heal();
    await app.advance(11 * MINUTE_MS);
    await app.waitForStatus(id);
    expect(callsTo(is.zip)).toHaveLength(15);
  });

  it('of the backend makes scans wait, across a restart', async () => {
    const { upstream, app, series } = await start({ ...PATIENT, CIRCUIT_BREAKER_THRESHOLD: 1 });
    failCalls((call) => call.service === 'backend', { status: 503 });
    const ids = [await app.register(series.body)];
    await untilDown(app, 'backend');
    await app.restart();
    heal();
    ids.push(await app.register(upstream.addSeries({ slug: 'later', chapters: [1] }).body));
    await untilAtRest();
    expect(callsTo(is.list)).toHaveLength(1);
    for (const id of ids) {
      expect(await app.detail(id)).toMatchObject({ waiting_for: expect.stringMatching(/backend/), last_error: null });
    }

    await app.advance(11 * MINUTE_MS);
    for (const id of ids) await app.waitForStatus(id);
  });

  it('costs a probe an attempt if it times out', async () => {
    const settings = { ...PATIENT, CIRCUIT_BREAKER_THRESHOLD: 1, MAX_TASK_RETRIES: 0, UPLOAD_TIMEOUT_MS: 1000 };
    const { app, series } = await start(settings);
    failCalls(is.upload, 'drop');
    const id = await app.register(series.body);
    await untilDown(app, 'uploader');
    await untilQuiet(app);
    failCalls(is.upload, 'hang');
    await app.advance(11 * MINUTE_MS);
    expect((await app.waitForStatus(id, 'error')).last_error).toMatch(/uploader timed out/);
  });

  it.each([
    { name: '500s', chapters: range(1, 4), status: 500 },
    { name: 'one chapter that fails again and again', chapters: [1], status: 503 },
  ])('is not declared for $name', async ({ chapters, status }) => {
    const { app, series } = await start({ CIRCUIT_BREAKER_THRESHOLD: 2 }, chapters);
    failCalls(is.upload, { status });
    await app.sync(series.body, 'error');
    expect((await app.health()).services.uploader.state).toBe('up');
  });

  it('of one site behind the scraper stops no other', async () => {
    const { upstream, app, series } = await start(PATIENT, range(1, 3));
    failCalls(atSite('dead.example'), { status: 504 });
    const id = await app.register(
      upstream.addSeries({ domain: 'dead.example', slug: 'd', chapters: range(1, 9) }).body,
    );
    await app.waitFor(id, (one) => one.waiting_for?.includes('dead.example'));
    await untilQuiet(app);
    const tries = callsTo(atSite('dead.example')).length;

    await app.sync(series.body);
    expect(callsTo(atSite('dead.example'))).toHaveLength(tries);
    const health = await app.health();
    expect(health.services).toMatchObject({ scraper: { state: 'up' }, domains: { down: 1 } });
    expect(JSON.stringify(health)).not.toContain('dead.example');
  });

  it("is the scraper's own once three sites fail in a row", async () => {
    const { upstream, app } = await start({ CIRCUIT_BREAKER_RESET_MS: HOUR_MS });
    const bodyOn = (name) => upstream.addSeries({ domain: `${name}.example`, slug: name, chapters: [1] }).body;
    failCalls(is.list, { status: 502 });
    for (const name of ['a', 'b']) await app.sync(bodyOn(name), 'error');
    expect((await app.health()).services.scraper.state).toBe('up');
    await app.register(bodyOn('c'));
    await untilDown(app, 'scraper');
  });
});

describe('the cache purge', () => {
  it('follows the first publish, then waits out its interval, and needs a cause', async () => {
    const { app, series } = await start({ CACHE_PURGE_INTERVAL_MS: 10 * MINUTE_MS });
    const { id } = await app.sync(series.body);
    const [first] = await untilCalls(is.purge);
    expect([first.path, first.body, first.headers['x-api-key']]).toEqual([
      '/cache/purge/tag',
      { tags: ['manga', 'chapter'] },
      'purge-key',
    ]);
    range(2, 6).forEach(series.release);
    await app.rescan(id);
    await app.restart();
    await untilAtRest();
    expect(callsTo(is.purge)).toHaveLength(1);

    await app.advance(10 * MINUTE_MS);
    await untilCalls(is.purge, 2);
    await app.rescan(id);
    await app.advance(30 * MINUTE_MS);
    await untilAtRest();
    expect(callsTo(is.purge)).toHaveLength(2);
  });

  it.each(['hang', { status: 500 }])('holds up no chapter when it fails (%j), and stays owed', async (fault) => {
    const { app, series } = await start({}, range(1, 5));
    failCalls(is.purge, fault);
    await app.sync(series.body);
    await untilCalls(is.purge);
    await app.stop();
    heal();
    await app.start();
    await untilCalls((call) => is.purge(call) && call.status === 200);
  });
});
