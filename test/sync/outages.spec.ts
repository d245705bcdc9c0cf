import { describe, expect, it } from '@jest/globals';
import { MINUTE_MS } from '../../src/common/time/clock.js';
import { batchJob, isBatch } from '../jobs/job.js';
import { startWithSite, startWithUpstream } from '../support/app.js';
import { serve } from '../support/http.js';
import { untilAtRest } from '../support/rest.js';
import { is, range } from '../support/upstream.js';
import { startWordPressSite } from '../support/wordpress.js';
import { callsTo, failCalls, heal, holdCalls, until, untilCalls, world } from '../support/world.js';

const overviewOf = (app) => app.ok('GET', '/overview');
const stateOf = async (app, key) => (await app.health()).services[key].state;
const untilDown = (app, key) => until(`${key} to be down`, async () => (await stateOf(app, key)) === 'down');
const untilHeld = (app) => until('a held domain', async () => (await overviewOf(app)).held_domains[0]);
const isPage = (call) => call.path.includes('WP-manga');
/** An address that refuses connections: that of a server which has just closed. */
async function closedAddress() {
  const address = await serve(world, 'gone', () => undefined);
  world.closers.pop()();
  return address;
}

async function start(chapters, settings = {}) {
  const { upstream, app } = await startWithUpstream(settings);
  return { upstream, app, series: upstream.addSeries({ slug: 'frail', chapters }) };
}

describe('with little work waiting', () => {
  it('an uploader that refuses connections is down, and every monitor says so', async () => {
    const { app, series } = await start([1], async () => ({ UPLOADER_BASE_URL: await closedAddress() }));
    const id = await app.register(series.body);
    await untilDown(app, 'uploader');
    const detail = await app.waitFor(id, ({ waiting_for }) => waiting_for);
    expect(detail).toMatchObject({
      status: 'syncing',
      waiting_for: expect.stringContaining('uploader could not be reached'),
    });
    expect((await app.call('GET', '/metrics')).text).toContain('service_up{service="uploader"} 0');
  });

  it("a backend that refuses connections is down, though only a job's scan waits", async () => {
    const { app, series } = await start([1], async () => ({ BACKEND_API_URL: await closedAddress() }));
    const { id } = await app.ok('POST', '/sync-jobs', series.body);
    await untilDown(app, 'backend');
    expect((await app.ok('GET', `/sync-jobs/${id}`)).status).toBe('scanning');
  });

  it('one chapter that is cut off fails, and a second gives it its attempts back', async () => {
    const { app, series } = await start([1, 2]);
    await app.setDomain('comics.example', 10 * MINUTE_MS, 1);
    failCalls(is.upload, 'drop');
    const id = await app.register(series.body);
    await app.waitFor(id, ({ sync_progress }) => sync_progress.failed === 1);
    expect(await stateOf(app, 'uploader')).toBe('up');

    await app.advance(11 * MINUTE_MS);
    await untilDown(app, 'uploader');
    expect((await app.detail(id)).sync_progress.failed).toBe(0);
    heal();
    await app.ok('POST', '/services/probe');
    expect([(await app.waitForStatus(id)).consecutive_failures, series.published()]).toEqual([0, [1, 2]]);
  });

  it('batch calls that are cut off are an outage, and their jobs wait', async () => {
    const { app, upstream, series } = await start([1], { BATCH_WORKER_INTERVAL_MS: 20, CIRCUIT_BREAKER_RESET_MS: 100 });
    failCalls(isBatch.uploadPoll, 'drop');
    const jobs = [
      await batchJob(app, series.body),
      await batchJob(app, upstream.addSeries({ slug: 'other', chapters: [1] }).body),
    ];
    await untilDown(app, 'uploader');
    await untilCalls(isBatch.uploadPoll, 30);
    heal();
    for (const job of jobs) await job.reaches('completed');
    expect((await overviewOf(app)).days.at(-1).published).toBe(2);
  });
});

it('takes a site for down once the scraper has answered 500 in three of its series', async () => {
  const { app, upstream } = await startWithUpstream();
  const [one, two, three] = ['a', 'b', 'c'].map((slug) => upstream.addSeries({ slug, chapters: [1] }));
  failCalls(is.list, { status: 500 });
  for (const { body } of [one, two]) await app.sync(body, 'error');
  expect((await overviewOf(app)).held_domains).toEqual([]);
  await app.register(three.body);
  expect([await untilHeld(app), await stateOf(app, 'scraper')]).toMatchObject([
    { name: 'comics.example', state: 'down' },
    'up',
  ]);
});

it("holds a dead image host under its own name through its site's scans, and goes to a fallback", async () => {
  const { app, site } = await startWithSite();
  const imageHost = await serve(world, 'images', () => ({ status: 522 }), '127.0.0.3');
  const series = site.addSeries({ slug: 'crow', chapters: range(1, 8) });
  for (const chapter of series.chapters) {
    chapter.imageUrls = chapter.imageUrls.map((url) => imageHost + new URL(url).pathname);
  }
  const id = await app.register({ manga_url: series.url });
  await untilHeld(app);
  await app.sync({ manga_url: site.addSeries({ slug: 'owl', chapters: [1] }).url, start_chapter: 2 });
  expect((await overviewOf(app)).held_domains).toMatchObject([{ name: '127.0.0.3', state: 'down' }]);

  const mirror = (await startWordPressSite(world, { theme: 'madara', host: '127.0.0.3' })).addSeries({
    slug: 'crow',
    chapters: range(1, 8),
  });
  await app.update(id, { fallback_urls: [mirror.url] });
  await until('the chapters', () => app.tick().then(() => app.books().length === 8));
});

it('drops an outage that nothing waits for, and keeps one that work does', async () => {
  const { app, series } = await start(range(1, 6));
  failCalls(is.upload, { status: 503 });
  const id = await app.register(series.body);
  await untilDown(app, 'uploader');
  await app.advance(5 * MINUTE_MS);
  expect(await stateOf(app, 'uploader')).toBe('down');
  await app.ok('DELETE', `/manga/${id}`);
  await until('its end', () => app.advance(5 * MINUTE_MS).then(async () => (await stateOf(app, 'uploader')) === 'up'));
});

it('lets two chapters follow a probe, and more as those succeed', async () => {
  const { app, series } = await start(range(1, 12));
  await app.setDomain('comics.example', 0, 10);
  failCalls(is.upload, { status: 503 });
  const id = await app.register(series.body);
  await untilDown(app, 'uploader');
  await until('no chapter to run', async () => (await overviewOf(app)).syncing[0].chapters_in_flight.length === 0);
  heal();
  world.calls.length = 0;
  const release = holdCalls((call) => is.upload(call) && callsTo(is.upload).length > 1);
  await app.ok('POST', '/services/probe');
  await untilCalls(is.upload, 3);
  await untilAtRest();
  expect(callsTo(is.upload)).toHaveLength(3);
  release();
  await app.waitForStatus(id);
  expect(series.published()).toEqual(range(1, 12));
});

it('stops at a page of the list that brings nothing new', async () => {
  const { app, series } = await start([1]);
  failCalls(is.list, { json: { status: 'ready', hasMore: true, data: series.chapters } });
  expect((await app.sync(series.body, 'error')).last_error).toContain('only repeats');
  expect(callsTo(is.list)).toHaveLength(2);
});

describe('a pause', () => {
  it('says what is still finishing, sends no create, and keeps the upload across a restart', async () => {
    const { app, series } = await start([1]);
    const release = holdCalls(is.upload);
    const id = await app.register(series.body);
    await untilCalls(is.upload);
    expect(await app.ok('POST', '/pause')).toEqual({ paused: true, finishing: 1 });
    release();
    await until('the upload to end', async () => (await overviewOf(app)).finishing === 0);
    await app.restart();
    expect(callsTo(is.create)).toEqual([]);
    await app.ok('POST', '/resume');
    await app.waitForStatus(id);
    expect([series.published(), callsTo(is.upload).length]).toEqual([[1], 1]);
  });

  it.each(['domain', 'publishing'])('of %s stops a chapter half-way, and keeps its pages', async (what) => {
    const { app, site } = await startWithSite({ MAX_CONCURRENT_PAGES: 1 });
    const setPaused = (isPaused) =>
      what === 'domain'
        ? app.setDomain(site.domain, 0, 1, { is_active: !isPaused })
        : app.ok('POST', isPaused ? '/pause' : '/resume');
    const series = site.addSeries({ slug: 'thick', chapters: [1], pages: 8 });
    const release = holdCalls((call) => isPage(call) && call.path.endsWith('/4.png'));
    const id = await app.register({ manga_url: series.url });
    const [, , , cut] = await untilCalls(isPage, 4);
    await setPaused(true);
    await until('the request to be dropped', () => cut.endedAt);
    release();
    await app.waitFor(id, ({ waiting_for }) => waiting_for);
    if (what === 'domain') expect(await untilHeld(app)).toMatchObject({ name: site.domain, state: 'paused' });

    await setPaused(false);
    await app.waitForStatus(id);
    expect([app.books()[0].pages, callsTo(isPage).length]).toEqual([series.pagesOf(1), 9]);
  });
});

describe('chapters that alone break a service', () => {
  const QUICK_PROBES = { CIRCUIT_BREAKER_RESET_MS: 50 };

  it('let a sound series have the probe', async () => {
    const { upstream, app } = await startWithUpstream(QUICK_PROBES);
    failCalls((call) => is.pages(call) && call.query.get('url').includes('/broken-'), { status: 500, json: {} });
    for (const number of [1, 2, 3]) {
      await app.register(upstream.addSeries({ slug: `broken-${number}`, chapters: [1] }).body);
    }
    await untilHeld(app);
    const sound = upstream.addSeries({ slug: 'sound', chapters: range(1, 4) });
    await app.sync(sound.body);
    expect(sound.published().toSorted()).toEqual([1, 2, 3, 4]);
  });

  it('end as failed once it has worked for others', async () => {
    const { upstream, app, series } = await start([1, 2], QUICK_PROBES);
    failCalls((call) => is.upload(call) && call.body.manga_id === series.mangaId, 'drop');
    const id = await app.register(series.body);
    await untilDown(app, 'uploader');
    await app.sync(upstream.addSeries({ domain: 'other.example', slug: 'sound', chapters: [1] }).body);
    expect((await app.waitForStatus(id, 'error')).failed_tasks).toHaveLength(2);
    expect(await stateOf(app, 'uploader')).toBe('up');
  });
});

it('drops an outage for which only paused work waits', async () => {
  const { app, series } = await start([1], async () => ({ UPLOADER_BASE_URL: await closedAddress() }));
  await app.register(series.body);
  await untilDown(app, 'uploader');
  await app.ok('POST', '/pause');
  await app.ok('POST', '/services/probe');
  expect(await stateOf(app, 'uploader')).toBe('up');
});

describe('a batch job', () => {
  const QUICK_POLLS = { BATCH_WORKER_INTERVAL_MS: 20 };

  it('that waits for a paused domain says so, as does the overview', async () => {
    const { app, series } = await start([1], QUICK_POLLS);
    await app.setDomain('comics.example', 0, 1, { is_active: false });
    const job = await batchJob(app, series.body);
    await job.waitFor(({ waiting_for }) => waiting_for === 'comics.example is switched off.');
    expect(await untilHeld(app)).toMatchObject({ name: 'comics.example', state: 'paused' });
  });

  it('whose upload is the second to be cut off shows the uploader as down', async () => {
    const { upstream, app } = await startWithUpstream(QUICK_POLLS);
    failCalls(isBatch.upload, 'drop');
    for (const slug of ['one', 'two']) await batchJob(app, upstream.addSeries({ slug, chapters: [1] }).body);
    await untilDown(app, 'uploader');
    expect(callsTo(isBatch.upload)).toHaveLength(2);
  });

  it("is completed on the uploader's word, if the backend then lists nothing", async () => {
    const { app, series } = await start([1, 2], QUICK_POLLS);
    failCalls((call) => call.service === 'backend' && callsTo(isBatch.upload).length > 0 && call.method === 'GET', {
      status: 503,
    });
    await (await batchJob(app, series.body)).reaches('completed');
    expect(series.published()).toEqual([1, 2]);
  });
});
