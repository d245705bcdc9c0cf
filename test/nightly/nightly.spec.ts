import { describe, expect, it } from '@jest/globals';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/common/time/clock.js';
import { createApp, startWithUpstream } from '../support/app.js';
import { startProcess } from '../support/process.js';
import { untilAtRest } from '../support/rest.js';
import { is, range, startUpstream } from '../support/upstream.js';
import { callsTo, failCalls, heal, holdCalls, until, untilCalls, world } from '../support/world.js';

/** Series get no regular scan in the days that these tests let pass. */
const SELDOM = { check_interval_minutes: 20_000 };
const UNSPACED = { MIDNIGHT_SYNC_RATE_LIMIT: 0 };
const HOURLY_STARTS = { MIDNIGHT_SYNC_RATE_LIMIT: 3600 };

const scanned = () => callsTo(is.list).map(({ query }) => query.get('url').split('/').at(-2));
const statusOf = (app) => app.ok('GET', '/nightly-sync');
const queueOf = async (app) => (await app.ok('GET', '/nightly-sync/queue')).queue;
const fieldOf = async (app, field) =>
  Object.fromEntries((await queueOf(app)).map((entry) => [entry.series_title, entry[field]]));
const untilEntry = (app, slug, status) =>
  until(`${slug} to be ${status}`, async () => (await fieldOf(app, 'sync_status'))[slug] === status);
const access = (app, { mangaId }, times = 1) =>
  Promise.all(range(1, times).map(() => app.ok('POST', `/manga/${mangaId}/access`)));

const untilClosed = (app) =>
  until('the run to end', () => statusOf(app).then((status) => !status.running && status.last_run));

async function run(app) {
  await app.ok('POST', '/nightly-sync/run');
  return untilClosed(app);
}

/** One synced series for each slug, each with a new chapter waiting at the source. */
async function shelve(app, upstream, shapes) {
  const shelf = {};
  for (const [slug, { options, ...shape }] of Object.entries<any>(shapes)) {
    shelf[slug] = upstream.addSeries({ slug, chapters: [1], have: [1], ...shape });
    await app.sync({ ...shelf[slug].body, ...SELDOM, ...options });
    shelf[slug].release(2);
  }
  world.calls.length = 0;
  return shelf;
}

async function start(settings, shapes) {
  const { app, upstream } = await startWithUpstream({ ...UNSPACED, ...settings });
  return { app, upstream, shelf: await shelve(app, upstream, shapes) };
}

/** Starts at `time`, with a run every midnight. */
async function startAt(time, settings, shapes) {
  const upstream = await startUpstream(world);
  const app = await createApp({
    ...upstream.env,
    ...UNSPACED,
    MIDNIGHT_SYNC_CRON: '0 0 * * *',
    TZ: 'UTC',
    ...settings,
  });
  const goTo = (to) => app.advance(Date.parse(to) - app.clock.now());
  app.clock.jump(Date.parse(time) - app.clock.now());
  await app.start();
  return { app, goTo, shelf: await shelve(app, upstream, shapes) };
}

describe('an access', () => {
  it('is counted, however many come at once, and starts no scan', async () => {
    const { app, shelf } = await start({}, { read: {} });
    const counts = (await access(app, shelf.read, 20)).map(({ access_count }) => access_count);
    expect(counts.sort((a, b) => a - b)).toEqual(range(1, 20));
    expect(await queueOf(app)).toEqual([
      {
        manga_id: shelf.read.mangaId,
        series_title: 'read',
        is_of_last_run: false,
        priority: 0,
        access_count: 20,
        sync_status: 'pending',
        accessed_at: expect.stringMatching(/Z$/),
      },
    ]);
    expect((await app.call('POST', '/manga/unknown/access')).status).toBe(404);
    await untilAtRest();
    expect(world.calls).toEqual([]);
  });

  it('is all that ACCESS_API_KEY opens', async () => {
    const keys = ['old', 'new'].map((name) => `test-${name}-access-key-0123456789`);
    const { app, shelf } = await start({ ACCESS_API_KEY: keys.join() }, { read: {} });
    const path = `/manga/${shelf.read.mangaId}`;
    const statusWith = async (key, method, route) =>
      (await app.call(method, route, undefined, { 'x-api-key': key })).status;
    for (const key of keys) expect(await statusWith(key, 'POST', `${path}/access`)).toBe(202);
    expect(await statusWith('wrong', 'POST', `${path}/access`)).toBe(401);
    for (const route of [path, '/manga/export', '/nightly-sync/queue', '/backup', '/metrics', '/events']) {
      expect(await statusWith(keys[0], 'GET', route)).toBe(401);
    }
    for (const route of [`${path}/force-scan`, '/pause', '/webhooks/source', '/nightly-sync/run']) {
      expect(await statusWith(keys[0], 'POST', route)).toBe(401);
    }
  });
});

describe('a run', () => {
  it('goes by access count, then through the unfinished, and halves the counts', async () => {
    const { app, shelf } = await start(HOURLY_STARTS, {
      quiet: { status: '连载中' },
      odd: { status: 'who knows' },
      done: { status: '已完成' },
      liked: {},
      loved: { status: '進行中' },
      reread: { status: 'TAMAT' },
      adaptive: { options: { check_mode: 'adaptive' } },
      blocked: {},
      manual: {},
    });
    await app.update(shelf.blocked.mangaId, { blocked: true });
    await app.update(shelf.manual.mangaId, { auto_sync_enabled: false });
    for (const [slug, times] of Object.entries({ liked: 3, loved: 6, reread: 2, blocked: 9, manual: 9 })) {
      await access(app, shelf[slug], times);
    }
    expect((await app.call('POST', '/nightly-sync/run')).status).toBe(202);
    expect((await app.call('POST', '/nightly-sync/run')).status).toBe(409);

    const order = ['loved', 'liked', 'reread', 'quiet', 'odd'];
    expect(await fieldOf(app, 'priority')).toEqual({ loved: 0, liked: 0, reread: 0, quiet: 1, odd: 1 });
    for (const [index, slug] of order.entries()) {
      await untilEntry(app, slug, 'completed');
      expect(scanned()).toEqual(order.slice(0, index + 1));
      if (slug !== 'odd') await app.advance(HOUR_MS);
    }
    expect(await untilClosed(app)).toMatchObject({ total: 5, completed: 5, failed: 0, cancelled: 0, not_reached: 0 });
    expect(await fieldOf(app, 'access_count')).toEqual({ loved: 3, liked: 1, reread: 1, quiet: 0, odd: 0 });
    expect([shelf.quiet.published(), shelf.done.published()]).toEqual([[1, 2], [1]]);
    expect(Date.parse((await app.detail(shelf.done.mangaId)).next_scan_at) - app.clock.now()).toBeGreaterThan(
      20 * DAY_MS,
    );
  });

  it('takes a finished series once for its access, and leaves one that has finished since', async () => {
    const { app, shelf } = await start({}, { reread: { status: 'Completed' }, ending: {}, going: {} });
    await access(app, shelf.reread);
    shelf.ending.status = '完結';
    expect((await run(app)).total).toBe(3);
    world.calls.length = 0;
    await run(app);
    expect(scanned()).toEqual(['going']);
  });

  it('spaces starts within a domain only', async () => {
    const { app } = await start(HOURLY_STARTS, { a1: {}, a2: {}, b1: { domain: 'other.example' } });
    await app.ok('POST', '/nightly-sync/run');
    for (const slug of ['a1', 'b1']) await untilEntry(app, slug, 'completed');
    await app.advance(59 * MINUTE_MS);
    await untilAtRest();
    expect(scanned().sort()).toEqual(['a1', 'b1']);
    await app.advance(MINUTE_MS);
    expect((await untilClosed(app)).completed).toBe(3);
  });

  it('ends an entry only when its chapters have, and as they did', async () => {
    const { app, shelf } = await start({ MAX_TASK_RETRIES: 0 }, { slow: {}, broken: {} });
    failCalls((call) => is.upload(call) && call.body.manga_id === shelf.broken.mangaId, { status: 500 });
    const release = holdCalls((call) => is.upload(call) && call.body.manga_id === shelf.slow.mangaId);
    await app.ok('POST', '/nightly-sync/run');
    await untilEntry(app, 'broken', 'failed');
    await untilCalls(is.upload, 2);
    expect([(await fieldOf(app, 'sync_status')).slow, (await statusOf(app)).running]).toEqual(['syncing', true]);
    release();
    expect(await untilClosed(app)).toMatchObject({ total: 2, completed: 1, failed: 1 });
  });

  it('is not kept open by series that are removed, blocked or switched off', async () => {
    const { app, shelf } = await start(HOURLY_STARTS, { started: {}, removed: {}, blocked: {}, manual: {} });
    failCalls(is.list, 'hang');
    await app.ok('POST', '/nightly-sync/run');
    await untilCalls(is.list);
    await app.ok('DELETE', `/manga/${shelf.removed.mangaId}`);
    await app.update(shelf.manual.mangaId, { auto_sync_enabled: false });
    for (const { mangaId } of [shelf.started, shelf.blocked]) await app.update(mangaId, { blocked: true });
    await app.advance(HOUR_MS);
    expect(await untilClosed(app)).toMatchObject({ total: 4, cancelled: 4 });
    expect([scanned(), await queueOf(app)]).toEqual([['started'], []]);
  });

  it('is not kept open by an inactive domain, whose entries go first once it is back', async () => {
    const { app, shelf } = await start(HOURLY_STARTS, { waiting: {}, elsewhere: { domain: 'other.example' } });
    await app.setDomain('comics.example', 0, 3, { is_active: false });
    expect(await run(app)).toMatchObject({ total: 2, completed: 1, not_reached: 1 });
    expect(scanned()).toEqual(['elsewhere']);
    await access(app, shelf.elsewhere);
    expect((await queueOf(app)).map(({ series_title }) => series_title)).toEqual(['waiting', 'elsewhere']);
  });

  it.each([
    {
      name: 'its domain moves',
      move: (app) => app.ok('PUT', '/manga/update-domain', { old_domain: 'comics.example', new_domain: 'off.example' }),
    },
    {
      name: 'it gets a new URL',
      move: (app, id) => app.update(id, { manga_url: 'https://off.example/manga/second/' }),
    },
  ])('lets a series wait for the domain that it is on after $name', async ({ move }) => {
    const { app, shelf } = await start(HOURLY_STARTS, { first: {}, second: {} });
    await app.setDomain('off.example', 0, 3, { is_active: false });
    await app.ok('POST', '/nightly-sync/run');
    await untilEntry(app, 'first', 'completed');
    await move(app, shelf.second.mangaId);
    await app.advance(HOUR_MS);
    expect(await untilClosed(app)).toMatchObject({ completed: 1, not_reached: 1 });
  });

  it('goes on after kill -9', async () => {
    const upstream = await startUpstream(world);
    const server = await startProcess({ ...upstream.env, ...UNSPACED });
    const shelf = await shelve(server, upstream, { a: {}, b: {}, c: {}, d: {} });
    failCalls(is.list, 'hang');
    const { last_run } = await server.ok('POST', '/nightly-sync/run');
    await untilCalls(is.list);
    await server.stop('SIGKILL');
    heal();
    await server.start();
    expect(await untilClosed(server)).toMatchObject({ started_at: last_run.started_at, total: 4, completed: 4 });
    for (const series of Object.values(shelf)) expect(series.published()).toEqual([1, 2]);
  });
});

describe('the schedule', () => {
  it('starts runs by itself', async () => {
    const { shelf } = await start({ MIDNIGHT_SYNC_CRON: '* * * * * *' }, { timed: {} });
    await until('a scheduled run', () => shelf.timed.rows.length === 2);
  });

  it('makes up for missed nights once', async () => {
    const { app } = await startAt('2026-02-10T12:00Z', {}, { missed: {} });
    expect(await statusOf(app)).toEqual({
      running: false,
      next_run_at: '2026-02-11T00:00:00.000Z',
      last_run: null,
      waiting_for: null,
    });
    await app.stop();
    app.clock.advance(3 * DAY_MS);
    await app.start();
    await untilClosed(app);
    await app.restart();
    await untilAtRest();
    expect([scanned(), (await statusOf(app)).next_run_at]).toEqual([['missed'], '2026-02-14T00:00:00.000Z']);
  });

  it('runs once in a night when daylight saving ends, or the clock is set back', async () => {
    const { app, goTo } = await startAt('2026-04-04T02:00Z', { TZ: 'America/Santiago' }, { nightly: {} });
    const expectLastRun = async (at, startedInHour) => {
      await goTo(at);
      await untilAtRest();
      await until(`the run of ${startedInHour}`, async () =>
        (await untilClosed(app)).started_at.startsWith(startedInHour),
      );
      return untilClosed(app);
    };
    await expectLastRun('2026-04-04T03:00:01Z', '2026-04-04T03');
    await expectLastRun('2026-04-05T03:00:01Z', '2026-04-04T03');
    const night = await expectLastRun('2026-04-05T04:00:01Z', '2026-04-05T04');
    app.clock.jump(-HOUR_MS);
    await app.tick();
    await untilAtRest();
    expect(await expectLastRun('2026-04-05T04:10:00Z', '2026-04-05T04')).toEqual(night);
    await expectLastRun('2026-04-06T04:00:01Z', '2026-04-06T04');
  });

  it('closes a run that is open at the next night, and what that did not reach goes first', async () => {
    const { app, goTo, shelf } = await startAt(
      '2026-02-10T12:00Z',
      { MIDNIGHT_SYNC_RATE_LIMIT: 20 * 3600 },
      { a: {}, b: {} },
    );
    await goTo('2026-02-11T00:00:01Z');
    await untilEntry(app, 'a', 'completed');
    await access(app, shelf.a, 5);
    await goTo('2026-02-12T00:00:01Z');
    await untilEntry(app, 'b', 'completed');
    expect(scanned()).toEqual(['a', 'b']);
    expect(await statusOf(app)).toMatchObject({
      running: true,
      last_run: { started_at: expect.stringMatching(/^2026-02-12/), total: 2, completed: 1 },
    });
  });
});

describe('a series that is sent again in bulk', () => {
  it('is scanned once it is stale for its state, unless it is blocked or manual', async () => {
    const hours = {
      DEDUP_STALE_PUBLISHED_HOURS: 1,
      DEDUP_STALE_REJECTED_HOURS: 2,
      DEDUP_STALE_HOURS: 3,
      MAX_TASK_RETRIES: 0,
    };
    const { app, shelf } = await start(hours, { idle: {}, error: {}, syncing: {}, blocked: {}, manual: {} });
    failCalls(is.upload, { status: 500 });
    await app.rescan(shelf.error.mangaId, 'error');
    await app.ok('POST', '/pause');
    await app.ok('POST', `/manga/${shelf.syncing.mangaId}/force-scan`);
    await app.waitFor(shelf.syncing.mangaId, ({ status }) => status === 'syncing');
    await app.update(shelf.blocked.mangaId, { blocked: true });
    await app.update(shelf.manual.mangaId, { auto_sync_enabled: false });
    const requeued = async (slugs) => {
      const { results } = await app.ok('POST', '/manga/bulk', {
        manga: slugs.map((slug) => ({ ...shelf[slug].body, priority: 9 })),
      });
      return slugs.filter((_, index) => results[index].status === 'requeued');
    };

    const slugs = Object.keys(shelf);
    expect(await requeued(slugs)).toEqual([]);
    for (const [index, slug] of ['idle', 'error', 'syncing'].entries()) {
      app.clock.advance(HOUR_MS);
      world.calls.length = 0;
      expect(await requeued(slugs.slice(index))).toEqual([slug]);
      await until(`a scan of ${slug}`, () => scanned().includes(slug));
    }
    expect((await app.detail(shelf.idle.mangaId)).priority).toBe(0);
  });
});
