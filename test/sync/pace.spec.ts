import { describe, expect, it } from '@jest/globals';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/common/time/clock.js';
import { startWithUpstream } from '../support/app.js';
import { peakConcurrency } from '../support/http.js';
import { untilAtRest } from '../support/rest.js';
import { fetches, is, range } from '../support/upstream.js';
import { callsTo, failCalls, holdCalls, until, untilCalls, world } from '../support/world.js';

const fetchOrder = () => callsTo(is.zip).map(({ body }) => body.seriesTitle + body.chapterNumber);
const keysUsed = () => callsTo(is.upload).map(({ headers }) => headers['x-api-key']);
const slowDown = (retryAfter, status = 429) => ({ status, headers: { 'retry-after': retryAfter } });

async function expectExactly(matches, count) {
  await untilCalls(matches, count);
  await untilAtRest();
  expect(callsTo(matches)).toHaveLength(count);
}

describe("a domain's limits", () => {
  it('keep and fill its concurrency across series, and change at once', async () => {
    const { upstream, app } = await startWithUpstream();
    await app.setDomain('comics.example', 0, 2);
    const release = holdCalls(is.zip);
    const ids = [];
    for (const slug of ['a', 'b', 'c']) {
      ids.push(await app.register(upstream.addSeries({ slug, chapters: [1, 2, 3] }).body));
    }
    await expectExactly(is.pages, 2);
    await app.setDomain('COMICS.example', 0, 4);
    await expectExactly(is.pages, 4);

    release();
    for (const id of ids) await app.waitForStatus(id);
    expect(peakConcurrency(fetches(world, 'comics.example'))).toBe(4);
  });

  it('keep its delay across series, retries and a restart, and slow neither scans nor other domains', async () => {
    const { upstream, app } = await startWithUpstream();
    await app.setDomain('slow.example', 10 * MINUTE_MS, 3);
    const isSlow = (call) => is.pages(call) && call.query.get('url').includes('slow.example');
    failCalls(isSlow, { status: 500 }, 1);
    const [first, second] = ['a', 'b'].map((slug) =>
      upstream.addSeries({ domain: 'slow.example', slug, chapters: [1] }),
    );
    await app.sync(first.body, 'syncing');
    await untilCalls(isSlow);
    expect((await app.sync(second.body, 'syncing')).waiting_for).toMatch(/slow.example allows one chapter every/);
    await app.sync(upstream.addSeries({ slug: 'quick', chapters: [1, 2] }).body);
    await app.restart();
    await app.advance(8 * MINUTE_MS);
    await expectExactly(isSlow, 1);
    await app.advance(2 * MINUTE_MS);
    await expectExactly(isSlow, 2);
    await app.advance(10 * MINUTE_MS);
    await expectExactly(isSlow, 3);
  });

  it('let work go on by itself when the delay has passed', async () => {
    const { upstream, app } = await startWithUpstream({ DEFAULT_DOMAIN_DELAY_MS: 200 });
    const startedAt = performance.now();
    await app.sync(upstream.addSeries({ slug: 'paced', chapters: range(1, 4) }).body);
    expect(callsTo(is.pages)[3].startedAt - startedAt).toBeGreaterThan(590);
  });

  it("do not count publishing, which the process's slots do", async () => {
    const { upstream, app } = await startWithUpstream({ MAX_CONCURRENT_SYNCS: 4, DEFAULT_CHAPTERS_PER_MANGA: 1 });
    holdCalls(is.upload);
    await app.register(upstream.addSeries({ slug: 'relay', chapters: range(1, 9) }).body);
    await untilCalls(is.upload, 4);
    await expectExactly(is.pages, 4);
  });

  it('send nothing to an inactive domain, whose work waits', async () => {
    const { upstream, app } = await startWithUpstream();
    await app.setDomain('comics.example', 0, 1, { is_active: false });
    const series = upstream.addSeries({ slug: 'closed', chapters: [1, 2] });
    const id = await app.register(series.body);
    await untilAtRest();
    expect([world.calls, (await app.detail(id)).waiting_for]).toEqual([[], 'comics.example is switched off.']);

    const release = holdCalls(is.zip);
    await app.ok('PUT', '/domains/comics.example', { is_active: true });
    await untilCalls(is.zip);
    await app.ok('PUT', '/domains/comics.example', { is_active: false });
    release();
    await untilCalls(is.create);
    await expectExactly(is.pages, 1);
    await app.ok('DELETE', '/domains/comics.example');
    await app.waitForStatus(id);
  });
});

it('stops fetching while twice as many archives wait as there are slots', async () => {
  const settings = { MAX_CONCURRENT_SYNCS: 2, DEFAULT_CHAPTERS_PER_MANGA: 1, RETRY_DELAY_MS: HOUR_MS };
  const { upstream, app } = await startWithUpstream(settings);
  failCalls(is.upload, { status: 500 });
  await app.register(upstream.addSeries({ slug: 'piling', chapters: range(1, 20) }).body);
  await untilCalls(is.upload, 4);
  await untilAtRest();
  expect(callsTo(is.zip).length).toBeLessThanOrEqual(6);
});

describe('the order of chapters', () => {
  async function startPaused() {
    const { upstream, app } = await startWithUpstream({ DEFAULT_CHAPTERS_PER_MANGA: 1, START_PAUSED: true });
    const add = async (slug, chapters, options = {}) => {
      const series = upstream.addSeries({ slug, chapters });
      await app.sync({ ...series.body, ...options }, 'syncing');
      return series;
    };
    const firstFetches = async (count) => {
      await app.ok('POST', '/resume');
      await untilCalls(is.zip, count);
      return fetchOrder().slice(0, count);
    };
    return { app, add, firstFetches };
  }

  it('is by priority, also one that was raised later, then by number', async () => {
    const { app, add, firstFetches } = await startPaused();
    await add('low', [1], { priority: -1 });
    const raised = await add('raised', [1]);
    await add('high', [10, 9, 9.5], { priority: 5 });
    await app.update(raised.mangaId, { priority: 9 });
    expect(await firstFetches(5)).toEqual(['raised1', 'high9', 'high9.5', 'high10', 'low1']);
  });

  it('gives series turns', async () => {
    const { add, firstFetches } = await startPaused();
    for (const slug of ['a', 'b', 'c']) await add(slug, [1, 2, 3]);
    const slugs = (await firstFetches(9)).map((name) => name[0]).join('');
    expect(slugs).toBe(slugs.slice(0, 3).repeat(3));
  });

  it('puts a new release before every backfill of its priority', async () => {
    const { app, add, firstFetches } = await startPaused();
    await add('old', [1, 2]);
    await add('urgent', [1], { priority: 1 });
    const weekly = await add('weekly', [1, 2]);
    weekly.release(3);
    await app.advance(7 * HOUR_MS);
    await app.waitFor(weekly.mangaId, (one) => one.sync_progress.total === 3);
    expect(await firstFetches(3)).toEqual(['urgent1', 'weekly3', 'old1']);
  });
});

describe('being told to slow down', () => {
  const inHalfAnHour = () => new Date(Date.now() + 30 * MINUTE_MS).toUTCString();

  it.each([
    { name: 'a 429 from the scraper', call: is.pages, reply: () => slowDown('1800'), minutes: 30 },
    { name: 'a 429 to a scan', call: is.list, reply: () => slowDown('1800'), minutes: 30 },
    { name: 'a 503 with a date', call: is.upload, reply: () => slowDown(inHalfAnHour(), 503), minutes: 30 },
    { name: 'a 429 to a create', call: is.create, reply: () => slowDown('1800'), minutes: 30 },
    { name: 'a year, cut to a day', call: is.upload, reply: () => slowDown('31536000'), minutes: 24 * 60 },
  ])('holds the sender for the time given, and costs no attempt: $name', async ({ call, reply, minutes }) => {
    const { upstream, app } = await startWithUpstream({ MAX_TASK_RETRIES: 0 });
    const series = upstream.addSeries({ slug: 'throttled', chapters: [1] });
    failCalls(call, reply(), 1);
    const id = await app.register(series.body);
    await app.waitFor(id, (one) => one.waiting_for?.includes('Work goes on at'));
    await app.advance((minutes - 2) * MINUTE_MS);
    await expectExactly(call, 1);
    await app.advance(3 * MINUTE_MS);
    await app.waitForStatus(id);
    expect(series.published()).toEqual([1]);
  });

  it('with no time given makes the pause grow', async () => {
    const { upstream, app } = await startWithUpstream({ MAX_TASK_RETRIES: 0, RETRY_DELAY_MS: 10 * MINUTE_MS });
    failCalls(is.pages, { status: 429 });
    const id = await app.register(upstream.addSeries({ slug: 'vague', chapters: [1] }).body);
    for (const minutes of [10, 20, 40]) {
      const { waiting_for } = await app.waitFor(id, (one) => one.waiting_for);
      const waitMs = Date.parse(/at (\S+)\.$/.exec(waiting_for)[1]) - app.clock.now();
      expect(Math.round(waitMs / MINUTE_MS)).toBe(minutes);
      await app.advance(minutes * MINUTE_MS);
    }
  });
});

describe('a pause', () => {
  it('lets scans show what would be published, and lasts across a restart', async () => {
    const { upstream, app } = await startWithUpstream();
    await app.ok('POST', '/pause');
    const series = upstream.addSeries({ slug: 'held', chapters: [1, 2, 3], have: [1] });
    const { id } = await app.sync(series.body, 'syncing');
    await app.restart();
    await untilAtRest();
    expect(await app.detail(id)).toMatchObject({
      sync_progress: { total: 2 },
      waiting_for: expect.stringMatching(/paused/),
    });
    expect(callsTo((call) => is.pages(call) || call.method === 'POST')).toEqual([]);

    await app.ok('POST', '/resume');
    await app.waitForStatus(id);
    expect(series.published()).toEqual([1, 2, 3]);
  });

  it('keeps a chapter that was being fetched from being written', async () => {
    const { upstream, app } = await startWithUpstream();
    const release = holdCalls(is.zip);
    const id = await app.register(upstream.addSeries({ slug: 'caught', chapters: [1] }).body);
    await untilCalls(is.zip);
    await app.ok('POST', '/pause');
    release();
    await expectExactly(is.upload, 0);
    await app.ok('POST', '/resume');
    await app.waitForStatus(id);
    expect(callsTo(is.zip)).toHaveLength(1);
  });
});

describe('a clock that is set back a year', () => {
  it('stalls no delay, retry, hold or purge', async () => {
    const settings = { DEFAULT_DOMAIN_DELAY_MS: 50, RETRY_DELAY_MS: MINUTE_MS, CACHE_PURGE_INTERVAL_MS: MINUTE_MS };
    const { upstream, app } = await startWithUpstream(settings);
    const series = upstream.addSeries({ slug: 'timeless', chapters: [1] });
    const { id } = await app.sync(series.body);
    await untilCalls(is.purge);
    const faults = [{ status: 500 }, slowDown('60')];
    world.fault = (call) => (is.pages(call) ? faults.shift() : undefined);
    [2, 3, 4].forEach(series.release);
    await app.ok('POST', `/manga/${id}/force-scan`);
    await app.waitFor(id, (one) => one.waiting_for);
    await untilAtRest();

    app.clock.jump(-365 * DAY_MS);
    await app.advance(2 * MINUTE_MS);
    await app.waitForStatus(id);
    await untilCalls(is.purge, 2);
    expect(series.published()).toEqual([1, 2, 3, 4]);
  });

  it.each(['running', 'stopped'])('while the server is %s puts off no scan', async (state) => {
    const { upstream, app } = await startWithUpstream({ DEFAULT_DOMAIN_DELAY_MS: 50 });
    const series = upstream.addSeries({ slug: 'timeless', chapters: [1] });
    await app.sync(series.body);
    series.release(2);
    if (state === 'stopped') await app.stop();
    app.clock.jump(-365 * DAY_MS);
    if (state === 'stopped') await app.start();
    await app.advance(7 * HOUR_MS);
    await until('the new chapter', () => series.rows.length === 2);
  });

  it('puts off no scan of a series that was edited before the timer noticed', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'timeless', chapters: [1] });
    const { id } = await app.sync(series.body);
    app.clock.jump(-365 * DAY_MS);
    await app.update(id, { priority: 1 });
    await app.tick();
    const { next_scan_at } = await app.waitForStatus(id);
    expect(Date.parse(next_scan_at) - app.clock.now()).toBeLessThan(7 * HOUR_MS);
  });
});

describe('a list of keys', () => {
  async function start(keys, chapters) {
    const slots = { MAX_CONCURRENT_SYNCS: 1, DEFAULT_CHAPTERS_PER_MANGA: 1, CIRCUIT_BREAKER_RESET_MS: 10 * MINUTE_MS };
    const { upstream, app } = await startWithUpstream({ ...slots, UPLOADER_API_KEY: keys, MAX_TASK_RETRIES: 0 });
    upstream.keys.uploader = ['one', 'two'];
    return { upstream, app, series: upstream.addSeries({ slug: 'keyed', chapters }) };
  }

  it('is used in turn, and a refused key is set aside and shown by its position', async () => {
    const { app, series } = await start('one,,revoked , two', range(1, 5));
    await app.sync(series.body);
    expect(keysUsed()).toEqual(['one', 'revoked', 'two', 'one', 'two', 'one']);
    const { services } = await app.health();
    expect(services.uploader).toMatchObject({ state: 'up', keys: ['ready', 'set_aside', 'ready'] });
    expect(JSON.stringify([services, app.logs])).not.toContain('revoked');
  });

  it('rests a key that met a 429 while the others go on', async () => {
    const { app, series } = await start('one,two', [1, 2]);
    failCalls(is.upload, slowDown('600'), 1);
    const { id } = await app.sync(series.body);
    app.clock.advance(10 * MINUTE_MS);
    series.release(3);
    await app.rescan(id);
    expect(keysUsed()).toEqual(['one', 'two', 'two', 'one']);
  });

  it('takes the service for down when all are refused, and each probe tries one', async () => {
    const { upstream, app, series } = await start('old,new', [1]);
    const id = await app.register(series.body);
    await app.waitFor(id, (one) => one.waiting_for?.includes('every API key'));
    await app.advance(11 * MINUTE_MS);
    await expectExactly(is.upload, 3);
    upstream.keys.uploader = ['new'];
    await until('a probe that gets through', () => app.advance(11 * MINUTE_MS).then(() => series.rows.length));
    expect(keysUsed().slice(0, 4)).toEqual(['old', 'new', 'old', 'new']);
  });
});

describe('a list of scraper hosts', () => {
  const twoHosts = async (upstream) => ({
    SCRAPER_BASE_URL: `${await upstream.startScraperHost('a')},${await upstream.startScraperHost('b')}/`,
    MAX_TASK_RETRIES: 0,
  });
  const hostsOf = (matches) => [...new Set(callsTo(matches).map(({ service }) => service))].sort();

  it("shares the chapters, and keeps one list's pages on one host", async () => {
    const { upstream, app } = await startWithUpstream(twoHosts);
    await app.sync(upstream.addSeries({ slug: 'pooled', chapters: range(1, 410), have: range(1, 406) }).body);
    expect([callsTo(is.list).length, hostsOf(is.list).length, hostsOf(is.zip)]).toEqual([3, 1, ['a', 'b']]);
  });

  it.each(['drop', { status: 502 }, slowDown('600')])('fails over at no cost when one fails (%j)', async (fault) => {
    const { upstream, app } = await startWithUpstream(twoHosts);
    const series = upstream.addSeries({ slug: 'pooled', chapters: range(1, 8) });
    failCalls((call) => call.service === 'a' && is.zip(call), fault);
    await app.sync(series.body);
    expect(series.published()).toEqual(range(1, 8));
    expect((await app.health()).services.scraper.hosts).toEqual([expect.stringMatching(/resting|set_aside/), 'ready']);
  });
});
