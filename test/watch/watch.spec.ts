import { describe, expect, it } from '@jest/globals';
import { DAY_MS, HOUR_MS } from '../../src/common/time/clock.js';
import { HtmlSource } from '../../src/sources/html/html.source.js';
import { startApp, startWithSite } from '../support/app.js';
import { startMangaDex } from '../support/mangadex.js';
import { is, range } from '../support/upstream.js';
import { callsTo, failCalls, heal, holdCalls, until, untilCalls, world } from '../support/world.js';
import { DOMAIN, domainOf, hoursToScan, QUICK_READS, startWithFeed, untilRead, untilWatch } from './watching.js';

const isFeed = ({ service, path }) => service === 'feed' && path !== '/robots.txt';
const scansOf = (series) => callsTo((call) => is.list(call) && call.query.get('url') === series.url).length;
const untilPublished = (series, count) => until(`${count} chapters`, () => series.rows.length === count);

describe.each(['madara', 'themesia'])('a site on %s', (theme) => {
  it('is watched from its 20th series on, and loses nothing while the server is down', async () => {
    const { app, site } = await startWithSite(QUICK_READS, { site: { theme } });
    const all = range(1, 20).map((number) => site.addSeries({ slug: `tale-${number}x`, chapters: [1], pages: 1 }));
    await app.ok('POST', '/manga/bulk', { manga: all.slice(1).map(({ url }) => ({ manga_url: url })) });
    await until('the backlog', () => app.books().length === 19);
    expect(await domainOf(app, site.domain)).toMatchObject({
      watch: 'auto',
      watch_state: 'off',
      can_watch: true,
      watch_spared_scans_per_day: 57,
    });
    await app.sync({ manga_url: all[0].url });
    await untilWatch(app, 'healthy', site.domain);

    await app.stop();
    world.calls.length = 0;
    for (const series of all.slice(0, 12)) series.release(2);
    await app.start();
    await until('the releases', () => app.books().length === 32);
    const scanned = all.filter(({ url }) => callsTo((call) => call.url.href === url).length > 0);
    expect(scanned).toEqual(all.slice(0, 12));
  });
});

it('loses no release when a paused domain is given another source', async () => {
  const { app, site } = await startWithSite(QUICK_READS);
  const series = site.addSeries({ slug: 'tale', chapters: [1], pages: 1 });
  await app.sync({ manga_url: series.url });
  await app.ok('PUT', `/domains/${site.domain}`, { watch: 'on' });
  await untilWatch(app, 'healthy', site.domain);
  await app.ok('PUT', `/domains/${site.domain}`, { is_active: false, source: 'madara' });
  await app.restart();
  series.release(2);
  await app.ok('PUT', `/domains/${site.domain}`, { is_active: true });
  await until('the release', () => app.books().length === 2);
  expect(app.books().map(({ number }) => number)).toEqual([1, 2]);
});

it('scans on MangaDex only the series that has a readable release in its language', async () => {
  const mangadex = await startMangaDex(world, { rateLimits: false });
  const app = await startApp({ ...mangadex.env, WATCH_INTERVAL_MS: 500 });
  const [foreign, delayed, lively] = ['Foreign', 'Delayed', 'Lively'].map((title) =>
    mangadex.addSeries({ title, chapters: [1] }),
  );
  for (const { url } of [foreign, delayed, lively]) await app.sync({ manga_url: url });
  await app.ok('PUT', '/domains/mangadex.org', { watch: 'on' });
  await untilWatch(app, 'healthy', 'mangadex.org');
  world.calls.length = 0;
  foreign.release({ number: 2, language: 'fr' });
  delayed.release({ number: 2, publishAt: Date.now() + DAY_MS });
  lively.release(2);
  await until('the release', () => app.books().length === 4);
  expect(callsTo(({ path }) => path.includes(foreign.id) || path.includes(delayed.id))).toEqual([]);
  await until('its delay', async () => (await app.ok('GET', '/overview')).release_delays[0].chapters === 1);
  expect((await app.call('GET', '/metrics')).text).toMatch(
    /release_to_library_seconds_count 1\n[^]*domains_watched\{state="healthy"\} 1/,
  );
});

describe('a healthy watch', () => {
  it('asks conditionally, and has only the series scanned that a link names and that is followed', async () => {
    const { upstream, app, tale, sequel, watch, release } = await startWithFeed();
    const paused = upstream.addSeries({ slug: 'paused', chapters: [1] });
    await app.register({ ...paused.body, auto_sync_enabled: false });
    await watch();
    await untilCalls((call) => isFeed(call) && call.status === 304);
    release(paused, 2);
    release(sequel, 2);
    await untilPublished(sequel, 2);
    await untilRead(app);
    expect([tale, sequel, paused].map(scansOf)).toEqual([1, 2, 0]);
  });

  it('puts the next scan a day after one that it has covered, and keeps other intervals', async () => {
    const { app, tale, watch } = await startWithFeed();
    await watch();
    expect(await hoursToScan(app, tale.mangaId)).toBeLessThan(6.01);
    const hoursWith = async (changes) => {
      await app.update(tale.mangaId, changes);
      await app.waitForStatus(tale.mangaId);
      await app.rescan(tale.mangaId);
      return hoursToScan(app, tale.mangaId);
    };
    expect(await hoursWith({ check_mode: 'adaptive' })).toBe(24);
    expect(await hoursWith({ check_interval_minutes: 2880 })).toBe(48);
    expect(await hoursWith({ check_interval_minutes: 60 })).toBeLessThan(1.01);
    expect(
      await hoursWith({ check_interval_minutes: 360, fallback_urls: [tale.url.replace(DOMAIN, 'unwatched.example')] }),
    ).toBeLessThan(6.01);
  });

  it.each([
    { name: 'is switched off', end: (app) => app.ok('PUT', `/domains/${DOMAIN}`, { watch: 'off' }) },
    { name: 'is reset', end: (app) => app.ok('DELETE', `/domains/${DOMAIN}`) },
    { name: 'has three bad reads', end: () => failCalls(isFeed, { body: '<h1>A new design</h1>' }) },
    {
      name: 'is emptied',
      end: () => failCalls(isFeed, { body: '<rss version="2.0"><channel><title>Posts</title></channel></rss>' }),
    },
    {
      name: 'loses its domain',
      end: (app) => app.ok('PUT', '/manga/update-domain', { old_domain: DOMAIN, new_domain: 'new.example' }),
    },
  ])('brings timed scans back when it $name', async ({ end }) => {
    const { app, tale, watch } = await startWithFeed();
    await watch();
    await app.rescan(tale.mangaId);
    expect(await hoursToScan(app, tale.mangaId)).toBe(24);
    await end(app);
    await until('the timed scan', async () => (await hoursToScan(app, tale.mangaId)) <= 6);
  });

  it('neither blames itself for a paused series, nor puts off the scan of one that is resumed', async () => {
    const { app, tale, watch, release } = await startWithFeed();
    await watch();
    await app.rescan(tale.mangaId);
    await app.update(tale.mangaId, { auto_sync_enabled: false });
    release(tale, 2);
    await app.rescan(tale.mangaId);
    release(tale, 3);
    for (let reads = 0; reads < 5; reads++) await untilRead(app);
    await app.update(tale.mangaId, { auto_sync_enabled: true });
    expect(await hoursToScan(app, tale.mangaId)).toBeLessThan(6.01);
    expect(await domainOf(app)).toMatchObject({ watch_state: 'healthy', watch_misses: 0 });
  });

  it('has missed nothing if it told of a release while a scan was finding the one before', async () => {
    const { app, tale, watch, release } = await startWithFeed();
    await watch();
    await app.rescan(tale.mangaId);
    world.calls.length = 0;
    const isLibraryList = ({ service }) => service === 'backend';
    const letGo = holdCalls(isLibraryList);
    release(tale, 2);
    await untilCalls(isLibraryList);
    release(tale, 3);
    await untilRead(app);
    letGo();
    await untilPublished(tale, 3);
    for (let reads = 0; reads < 5; reads++) await untilRead(app);
    expect(await domainOf(app)).toMatchObject({ watch_state: 'healthy', watch_misses: 0 });
  });

  it.each(['fixed', 'adaptive'])('looks again at a %s series whose page lags behind the list', async (check_mode) => {
    const { app, feed, tale, watch } = await startWithFeed();
    await app.update(tale.mangaId, { check_mode });
    await watch();
    const nextWait = async (cause) => {
      const before = (await app.detail(tale.mangaId)).last_scanned_at;
      await cause();
      await app.waitFor(tale.mangaId, (now) => now.last_scanned_at > before && now.next_scan_at);
      return hoursToScan(app, tale.mangaId);
    };
    const waits = [await nextWait(() => feed.post(`${tale.url}chapter-2/`))];
    while (waits.length < 4) waits.push(await nextWait(() => app.advance(waits.at(-1) * HOUR_MS + 1000)));
    expect(waits).toEqual([0.25, 1, 5, 24].map((hours) => expect.closeTo(hours, 0)));
  });

  it('goes on hinting at a series whose old chapters are being filled in', async () => {
    const { tale, watch, release } = await startWithFeed();
    await watch();
    for (const [index, number] of [0.1, 0.2, 0.3, 0.4, 2].entries()) {
      release(tale, number);
      await untilPublished(tale, index + 2);
    }
    expect(tale.published()).toContain(2);
  });

  it('sends nothing while its domain is paused or has asked for a wait', async () => {
    const { app, tale, watch, release } = await startWithFeed();
    await watch();
    failCalls(isFeed, { status: 429, headers: { 'retry-after': '3600' } }, 1);
    await until('the hold', async () => (await domainOf(app)).waiting_for);
    await app.setDomain(DOMAIN, 0, 1, { is_active: false });
    await app.advance(DAY_MS / 12);
    const reads = callsTo(isFeed).length;
    release(tale, 2);
    await app.restart();
    expect(callsTo(isFeed)).toHaveLength(reads);
    await app.setDomain(DOMAIN, 0, 1, { is_active: true });
    await untilPublished(tale, 2);
  });
});

describe('a watch is failing', () => {
  it('after three bad reads, is no outage of the site, and then catches up', async () => {
    const { app, tale, watch, release } = await startWithFeed();
    await watch();
    failCalls(isFeed, 'drop');
    expect(await untilWatch(app, 'failing')).toMatchObject({
      watch_error: expect.stringContaining('feed'),
      waiting_for: null,
    });
    expect((await app.ok('GET', '/overview')).failing_watches).toEqual([DOMAIN]);
    release(tale, 2);
    heal();
    await untilPublished(tale, 2);
    expect(await untilWatch(app, 'healthy')).toMatchObject({ watch_error: null });
  });

  it('once a scan has found what it never showed, until it has done well for a day', async () => {
    const { app, tale, sequel, watch, release } = await startWithFeed();
    await watch();
    await app.rescan(tale.mangaId);
    tale.release(2);
    await app.rescan(tale.mangaId);
    expect(await untilWatch(app, 'failing')).toMatchObject({ watch_misses: 1 });
    release(sequel, 2);
    await untilPublished(sequel, 2);
    await untilRead(app);
    expect((await domainOf(app)).watch_state).toBe('failing');
    app.clock.advance(DAY_MS);
    expect(await untilWatch(app, 'healthy')).toMatchObject({ watch_misses: 1 });

    // The series that it missed is spared no scan until it has been named.
    await app.rescan(tale.mangaId);
    expect(await hoursToScan(app, tale.mangaId)).toBeLessThan(6.01);
    release(tale, 3);
    await untilPublished(tale, 3);
    await app.waitForStatus(tale.mangaId);
    expect(await hoursToScan(app, tale.mangaId)).toBe(24);
  });

  it('but not for a release that a scan finds just before it', async () => {
    const { app, feed, tale, watch } = await startWithFeed({ WATCH_INTERVAL_MS: 3_600_000 });
    const readAgain = async () => {
      app.clock.advance(3_600_000);
      const now = app.clock.nowIso();
      // Any change to the domain wakes the watcher.
      await until('a read', async () => (await app.setDomain(DOMAIN, 0, 1)).watch_read_at >= now);
    };
    await watch();
    await app.rescan(tale.mangaId);
    tale.release(2);
    await app.rescan(tale.mangaId);
    feed.post(tale.chapters[1].url);
    for (let reads = 0; reads < 4; reads++) await readAgain();
    expect(await domainOf(app)).toMatchObject({ watch_state: 'healthy', watch_misses: 0 });
  });

  it('if a source gives links that are no addresses', async () => {
    const { app, site } = await startWithSite(QUICK_READS);
    await app.sync({ manga_url: site.addSeries({ slug: 'tale', chapters: [1], pages: 1 }).url });
    let reads = 0;
    app.get(HtmlSource).readUpdates = async () => ({
      updates: [{ url: '/tale/', mark: `${reads++}` }],
      next: null,
      isWindow: true,
    });
    await app.ok('PUT', `/domains/${site.domain}`, { watch: 'on' });
    expect((await untilWatch(app, 'failing', site.domain)).watch_error).toContain('Invalid URL');
  });

  it('if it is on and has nowhere to look', async () => {
    const { app } = await startWithFeed();
    expect(await app.ok('PUT', `/domains/${DOMAIN}`, { watch: 'on' })).toMatchObject({ can_watch: false });
    expect((await untilWatch(app, 'failing')).watch_error).toContain('feed or sitemap');
  });

  it('where robots.txt forbids its list', async () => {
    const { app, feed } = await startWithFeed();
    failCalls(({ path }) => path === '/robots.txt', { body: 'User-agent: *\nDisallow: /feed/' });
    await app.ok('PUT', `/domains/${DOMAIN}`, { watch: 'on', watch_url: feed.url });
    expect((await untilWatch(app, 'failing')).watch_error).toContain('robots.txt');
    expect(callsTo(isFeed)).toEqual([]);
  });
});

it('scans every series when the cursor cannot be met, but not again and again', async () => {
  const { app, feed, tale, sequel, watch, release } = await startWithFeed({}, { isPaged: false });
  const flood = (name) => range(1, 10).forEach((number) => feed.post(`https://${DOMAIN}/${name}-${number}/`));
  await watch();
  release(tale, 2);
  flood('news');
  await untilPublished(tale, 2);
  await until('the other scan', () => scansOf(sequel) === 2);
  flood('more-news');
  await until('the warning', () => app.logs.some((line) => line.includes('faster than it is read')));
  await untilWatch(app, 'healthy');
  expect(scansOf(sequel)).toBe(2);
});

it.each([{ watch: 'yes' }, { watch_url: 'ftp://comics.example/feed' }, { watch_interval_ms: 0 }])(
  'refuses %j',
  async (body) => {
    const { status, json } = await (await startApp()).call('PUT', `/domains/${DOMAIN}`, body);
    expect([status, json.field]).toEqual([400, Object.keys(body)[0]]);
  },
);

describe('a hint', () => {
  const hint = async (app, url) => (await app.call('POST', '/webhooks/source', { manga_url: url })).status;

  it("may be a chapter's URL", async () => {
    const { app, tale, sequel } = await startWithFeed();
    sequel.release(2);
    expect(await hint(app, `https://${DOMAIN}/tale-of-more-chapter-2/`)).toBe(202);
    await untilPublished(sequel, 2);
    expect([await hint(app, `https://${DOMAIN}/tale-of-less-chapter-2/`), scansOf(tale)]).toEqual([404, 1]);
  });

  it('that names no series is asked about at the source', async () => {
    const mangadex = await startMangaDex(world, { rateLimits: false });
    const app = await startApp(mangadex.env);
    const [ours, other] = ['Ours', 'Other'].map((title) => mangadex.addSeries({ title, chapters: [1] }));
    await app.sync({ manga_url: ours.url });
    expect(await hint(app, `https://mangadex.org/chapter/${ours.release(2).id}`)).toBe(202);
    await until('the release', () => app.books().length === 2);
    expect(await hint(app, `https://mangadex.org/chapter/${other.release(2).id}`)).toBe(404);
    failCalls(({ path }) => path.startsWith('/chapter/'), { status: 503 });
    expect(await hint(app, `https://mangadex.org/chapter/${ours.release(3).id}`)).toBe(503);
  });
});
