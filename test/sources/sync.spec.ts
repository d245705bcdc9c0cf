import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import { HOUR_MS, MINUTE_MS } from '../../src/common/time/clock.js';
import { startApp, startWithSite, startWithUpstream } from '../support/app.js';
import { listFiles, readZip, samePages } from '../support/files.js';
import { peakConcurrency, serve } from '../support/http.js';
import { startMangaDex } from '../support/mangadex.js';
import { untilAtRest } from '../support/rest.js';
import { is, range, startUpstream } from '../support/upstream.js';
import { startWordPressSite } from '../support/wordpress.js';
import { callsTo, failCalls, holdCalls, until, untilCalls, world } from '../support/world.js';

const kindsOf = ({ notices }) => notices.map(({ kind }) => kind).sort();
const numbersIn = (app) => app.books().map(({ number }) => number);
const locked = (number) => ({ title: `Chapter ${number}`, slug: `chapter-${number}`, locked: true });

function expectBooks(app, series, numbers) {
  expect(numbersIn(app)).toEqual(numbers);
  for (const book of app.books()) expect(samePages(book.pages, series.pagesOf(book.number))).toBe(true);
}

async function startWithMangaDex(settings = {}) {
  const mangadex = await startMangaDex(world, { rateLimits: false });
  return { mangadex, app: await startApp({ ...mangadex.env, ...settings }) };
}

describe('the scraper', () => {
  it('fills a folder, and gives a series its title', async () => {
    const { upstream, app } = await startWithUpstream({ UPLOADER_BASE_URL: '', BACKEND_API_URL: '' });
    const { url } = upstream.addSeries({ slug: 'shelf', chapters: [1, 2] });
    await app.sync({ manga_url: url });
    expect(app.books().map(({ path, pages }) => [path, pages.length])).toEqual([
      ['shelf/shelf Ch. 0001.cbz', 3],
      ['shelf/shelf Ch. 0002.cbz', 3],
    ]);
  });

  it('makes way for the source that a domain names', async () => {
    const site = await startWordPressSite(world, { theme: 'madara' });
    const { upstream, app } = await startWithUpstream({ PRIVATE_SOURCE_HOSTS: site.domain });
    await app.ok('PUT', `/domains/${site.domain}`, { source: 'madara' });
    const target = upstream.addSeries({ slug: 'target', chapters: [] });
    await app.sync({ ...target.body, manga_url: site.addSeries({ slug: 'crow', chapters: [1] }).url });
    expect([target.published(), callsTo(({ service }) => service === 'scraper')]).toEqual([[1], []]);
  });

  const entry = { title: 'Chapter 1', url: 'https://comics.example/1/' };

  it.each([
    {
      name: 'has over 20,000 chapters',
      list: { total: 20_001, hasMore: true, data: [entry] },
      error: /20,000 chapters/,
    },
    { name: 'ends before its total', list: { total: 300, hasMore: false, data: [entry] }, error: /scraper.*1 of 300/ },
    { name: 'promises more and has none', list: { hasMore: true, data: [] }, error: /scraper.*empty/ },
    { name: 'has an entry without a URL', list: { hasMore: false, data: [{ title: 'A' }] }, error: /data\.0\.url/ },
  ])('is not believed when its list $name', async ({ list, error }) => {
    const { upstream, app } = await startWithUpstream();
    failCalls(is.list, { json: { status: 'ready', ...list } });
    const { body } = upstream.addSeries({ slug: 'odd', chapters: [1] });
    expect((await app.waitFor(await app.register(body), (one) => one.next_scan_at)).last_error).toMatch(error);
  });

  it('may not unpack a reply to over 20 MB', async () => {
    const { upstream, app } = await startWithUpstream();
    failCalls(is.list, { headers: { 'content-encoding': 'gzip' }, body: gzipSync(Buffer.alloc(21 * 2 ** 20, ' ')) });
    const { last_error } = await app.sync(upstream.addSeries({ slug: 'bomb', chapters: [1] }).body, 'error');
    expect(last_error).toMatch(/scraper.*limit of 20 MB/);
  });
});

describe('MangaDex', () => {
  it("fills a folder from a URL alone, within the API's limits", async () => {
    const mangadex = await startMangaDex(world);
    const app = await startApp(mangadex.env);
    const chapters = [1, 2, { number: '2.5', title: 'A <quiet> night' }, ...range(3, 6)];
    const series = mangadex.addSeries({ title: 'Salt & Crow', chapters, pages: 11, cover: true });
    const startedAt = performance.now();
    const { id, series_title } = await app.sync({ manga_url: series.url });

    expectBooks(app, series, [1, 2, 2.5, 3, 4, 5, 6]);
    expect(series_title).toBe('Salt & Crow');
    expect(
      ['Series', 'Title', 'PageCount', 'LanguageISO', 'Writer', 'ScanInformation'].map(app.books()[2].field),
    ).toEqual(['Salt &amp; Crow', 'A &lt;quiet&gt; night', '11', 'en', 'Aoi Writer', 'Group A']);
    expect(callsTo(({ path }) => /^\/(manga|at-home)\//.test(path))[5].startedAt - startedAt).toBeGreaterThan(1000);
    expect(existsSync(join(app.env.LIBRARY_PATH, 'Salt & Crow', 'cover.png'))).toBe(true);
    expect((await app.call('GET', `/manga/${id}/cover`)).headers.get('content-type')).toBe('image/png');
    expect((await untilCalls(({ path }) => path === '/report'))[0].body).toMatchObject({ success: true });
  });

  it('picks one translation from every page of the feed, and reports what is hosted elsewhere', async () => {
    const { mangadex, app } = await startWithMangaDex();
    const chapters = [
      ...range(1, 520).map((number) => ({ number, language: 'id' })),
      { number: 519, language: 'id', group: 'Group B' },
      { number: 521, language: 'id', externalUrl: 'https://publisher.example/521' },
      522,
    ];
    const series = mangadex.addSeries({ title: 'Many Hands', chapters });
    const options = { language: 'id', preferred_groups: ['group b'], start_chapter: 519 };
    expect(kindsOf(await app.sync({ manga_url: series.url, ...options }))).toEqual(['external']);
    expect(numbersIn(app)).toEqual([519, 520]);
    expect(samePages(app.books()[0].pages, series.pagesOf(519, { language: 'id', group: 'Group B' }))).toBe(true);
  });

  it('reaches a site through an archive link, which ends with its task and stays out of the logs', async () => {
    const upstream = await startUpstream(world);
    const { mangadex, app } = await startWithMangaDex({ ...upstream.env, SCRAPER_BASE_URL: '' });
    const target = upstream.addSeries({ slug: 'target', chapters: [], have: [1] });
    const series = mangadex.addSeries({ title: 'Crossing', chapters: [1, 2], pages: 7 });
    const echo = (call) => ({ status: 400, json: { error: `Failed to download ZIP: ${call.body.zip_url}` } });
    world.fault = (call) => (is.upload(call) && callsTo(is.upload).length === 1 ? echo(call) : undefined);
    const release = holdCalls(is.upload);
    const id = await app.register({ ...target.body, manga_url: series.url });
    const link = (await untilCalls(is.upload))[0].body.zip_url;
    expect(link).toMatch(/\/archives\/[\da-f]{32}$/);
    const zip = readZip(Buffer.from(await (await fetch(link)).arrayBuffer()));
    expect(samePages([...zip.values()], series.pagesOf(2))).toBe(true);
    expect((await fetch(`${app.url}/archives/..%2Fscraper.db`)).status).toBe(404);

    release();
    await app.waitForStatus(id);
    expect([target.published(), target.rows[1].chapter_images.length]).toEqual([[1, 2], 7]);
    expect((await fetch(link)).status).toBe(404);
    expect(app.logs.join()).toContain('Failed to download ZIP');
    expect(app.logs.join()).not.toContain(link.split('/').pop());
    await until('the spool to empty', () => listFiles(join(app.folder, 'data', 'spool')).length === 0);
  });

  it('is left alone after a 403, which is a ban', async () => {
    const { mangadex, app } = await startWithMangaDex();
    failCalls(() => true, { status: 403 }, 1);
    const id = await app.register({ manga_url: mangadex.addSeries({ title: 'Banned', chapters: [1] }).url });
    await app.waitFor(id, (one) => one.waiting_for);
    await untilAtRest();
    expect(world.calls).toHaveLength(1);
    await app.advance(11 * MINUTE_MS);
    await app.waitForStatus(id);
  });
});

describe('an HTML site', () => {
  it.each([
    ['madara', 'inline'],
    ['madara', 'ajax'],
    ['madara', 'admin-ajax'],
    ['themesia', 'images'],
    ['themesia', 'script'],
  ])('on %s (%s) fills a folder', async (theme, variant) => {
    const { site, app } = await startWithSite({}, { site: { theme, variant } });
    const chapters = [1, 2.5, 4, locked(5)];
    const series = site.addSeries({ slug: 'crow', title: 'The Crow’s Road', chapters, pages: 11, status: 'Completed' });
    const detail = await app.sync({ manga_url: series.url });
    expect(detail).toMatchObject({ series_title: 'The Crow’s Road', publication_status: 'completed' });
    expect(kindsOf(detail)).toEqual(['gap', 'locked']);
    expectBooks(app, series, [1, 2.5, 4]);
    expect(['Year', 'Month', 'Day'].map(app.books()[0].field)).toEqual(['2026', '2', '15']);
  });

  it('has its chapters numbered or ignored as chapter_overrides says', async () => {
    const { site, app } = await startWithSite();
    const chapters = [{ title: 'Prologue', slug: 'prologue' }, 1, 2, { title: 'Season 2 Chapter 1', slug: 's2-1' }];
    const series = site.addSeries({ slug: 'crow', chapters });
    const [prologue, , unwanted, sequel] = series.chapters;
    const chapter_overrides = { [prologue.url]: 0.5, [unwanted.url]: null, [sequel.url]: 2 };
    expect((await app.sync({ manga_url: series.url, chapter_overrides })).notices).toEqual([]);
    expect(numbersIn(app)).toEqual([0.5, 1, 2]);
    expect(samePages(app.books()[2].pages, series.pagesOf('s2-1'))).toBe(true);
  });

  it('has no more than MAX_CONCURRENT_PAGES images of a chapter fetched at once', async () => {
    const { site, app } = await startWithSite({ MAX_CONCURRENT_PAGES: 2 });
    const series = site.addSeries({ slug: 'crow', chapters: [1], pages: 6 });
    const isPage = (call) => series.chapters[0].imageUrls.includes(call.url.href);
    const release = holdCalls(isPage);
    const id = await app.register({ manga_url: series.url });
    await untilCalls(isPage, 2);
    await untilAtRest();
    release();
    await app.waitForStatus(id);
    expect(peakConcurrency(callsTo(isPage))).toBe(2);
  });

  it('is not read where robots.txt forbids it, or past a bot challenge', async () => {
    const { site, app } = await startWithSite({}, { site: { robots: 'User-agent: *\nDisallow: /manga/private/\n' } });
    const errorOf = async (slug) =>
      (await app.sync({ manga_url: site.addSeries({ slug, chapters: [1] }).url }, 'error')).last_error;
    expect(await errorOf('private')).toMatch(/robots\.txt/);
    expect(callsTo(({ path }) => path.includes('private'))).toEqual([]);
    failCalls(({ path }) => path.includes('guarded'), { status: 403, headers: { 'cf-mitigated': 'challenge' } });
    expect(await errorOf('guarded')).toMatch(/challenge/i);
    expect(callsTo(({ path }) => path.includes('guarded'))).toHaveLength(1);
  });

  it('may not send a page over 50 MB, which is not asked for again', async () => {
    const { site, app } = await startWithSite();
    const series = site.addSeries({ slug: 'crow', chapters: [1], pages: 1 });
    const isPage = (call) => call.url.href === series.chapters[0].imageUrls[0];
    failCalls(isPage, { body: Buffer.alloc(50 * 2 ** 20 + 1) });
    expect((await app.sync({ manga_url: series.url }, 'error')).last_error).toMatch(/limit of 50 MB/);
    expect(callsTo(isPage)).toHaveLength(1);
  });
});

describe('a private address that is not listed', () => {
  const redirect = (location) => ({ status: 302, headers: { location } });

  async function start() {
    const { site, app } = await startWithSite({ MAX_TASK_RETRIES: 0 });
    const unlisted = await serve(world, 'unlisted', () => ({ body: 'Not for sources' }));
    const reached = () => callsTo(({ service }) => service === 'unlisted');
    return { app, unlisted, reached, series: site.addSeries({ slug: 'crow', chapters: [1] }) };
  }

  it.each(['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]'])('is no series, as %s', async (host) => {
    const { app, unlisted, reached } = await start();
    const { last_error } = await app.sync({ manga_url: `${unlisted.replace('127.0.0.1', host)}/manga/a/` }, 'error');
    expect([last_error, reached()]).toEqual([expect.stringMatching(/PRIVATE_SOURCE_HOSTS/), []]);
  });

  it.each([
    { name: 'a series page', lead: (series, to) => failCalls(({ url }) => url.href === series.url, redirect(to)) },
    { name: 'an image', lead: (series, to) => (series.chapters[0].imageUrls[1] = `${to}/2.png`) },
    { name: "an image's redirect", lead: (_, to) => failCalls(({ path }) => path.endsWith('/2.png'), redirect(to)) },
  ])('is not reached by way of $name', async ({ lead }) => {
    const { app, series, unlisted, reached } = await start();
    lead(series, unlisted);
    const { last_error } = await app.sync({ manga_url: series.url }, 'error');
    expect([last_error, reached()]).toEqual([expect.stringMatching(/PRIVATE_SOURCE_HOSTS/), []]);
  });

  it('gives no cover, which fails no chapter', async () => {
    const { app, series, unlisted, reached } = await start();
    series.coverUrl = `${unlisted}/cover.png`;
    const { id } = await app.sync({ manga_url: series.url });
    expect([(await app.call('GET', `/manga/${id}/cover`)).status, reached(), numbersIn(app)]).toEqual([404, [], [1]]);
  });
});

describe('a fallback', () => {
  const atFirst = ({ service }) => service === 'site:127.0.0.2';
  const atSecond = ({ service }) => service === 'site:127.0.0.3';

  async function start(settings, firstHas, secondHas = firstHas) {
    const { site, app } = await startWithSite({ CIRCUIT_BREAKER_RESET_MS: HOUR_MS, ...settings });
    const mirror = await startWordPressSite(world, { theme: 'themesia', host: '127.0.0.3' });
    const first = site.addSeries({ slug: 'crow', chapters: firstHas });
    const second = mirror.addSeries({ slug: 'crow', chapters: secondHas });
    const origins = () => app.books().map((book) => (samePages(book.pages, second.pagesOf(book.number)) ? 2 : 1));
    return { app, first, second, origins, body: { manga_url: first.url, fallback_urls: [second.url] } };
  }

  it('gives what the first source lacks, locks or fails to deliver, and that is recorded', async () => {
    const { app, first, second, origins, body } = await start({}, [1, 2, locked(4), 5], range(1, 5));
    failCalls(({ path }) => path === '/manga/crow/chapter-2/', { status: 500 });
    const { id, notices } = await app.sync(body);
    expect([origins(), notices]).toEqual([[1, 2, 2, 2, 1], []]);
    const recorded = (await app.chapters(id)).map(({ chapter_url }) => chapter_url);
    expect(recorded.slice(0, 2)).toEqual([first.chapters[0].url, second.chapters[1].url]);
  });

  it.each([1, 5])('stands in for a dead first site, with an outage after %i', async (threshold) => {
    const { app, first, second, origins, body } = await start({ CIRCUIT_BREAKER_THRESHOLD: threshold }, [1, 2]);
    failCalls(atFirst, 'drop');
    const { id, notices } = await app.sync(body);
    expect(notices).toEqual([{ kind: 'source_failed', message: expect.stringContaining(first.url) }]);
    second.release(3);
    await app.ok('POST', `/manga/${id}/force-scan`);
    await app.tick();
    await app.waitForStatus(id);
    expect(origins()).toEqual([2, 2, 2]);
  });

  it('takes over the waiting chapters when the first site dies after the scan', async () => {
    const { app, origins, body } = await start({ START_PAUSED: true, CIRCUIT_BREAKER_THRESHOLD: 2 }, range(1, 6));
    const { id } = await app.sync(body, 'syncing');
    failCalls(atFirst, 'drop');
    await app.ok('POST', '/resume');
    await until('the chapters', () => app.tick().then(() => listFiles(app.env.LIBRARY_PATH).length > 6));
    await app.tick();
    await app.waitForStatus(id);
    expect(origins()).toEqual([2, 2, 2, 2, 2, 2]);
  });

  it("keeps to its own domain's limits", async () => {
    const { app, origins, body } = await start({}, [1], [1, 2, 3]);
    await app.setDomain('127.0.0.3', HOUR_MS, 1);
    const id = await app.register(body);
    await app.waitFor(id, (one) => one.sync_progress.completed === 2 && one.waiting_for?.includes('127.0.0.3'));
    expect(origins()).toEqual([1, 2]);
  });

  it('gets no request while it is inactive, and is named when every source has failed', async () => {
    const { app, first, second, body } = await start({}, [1]);
    await app.setDomain('127.0.0.3', 0, 1, { is_active: false });
    const { id } = await app.sync(body);
    failCalls(atFirst, { status: 500 });
    const { last_error } = await app.rescan(id, 'error');
    expect([last_error.includes(first.url), last_error.includes(second.url), callsTo(atSecond)]).toEqual([
      true,
      true,
      [],
    ]);
  });
});

describe('a preview', () => {
  it('shows what would happen, and stores nothing', async () => {
    const { site, app } = await startWithSite();
    const chapters = [1, 2.5, { title: 'A word from us', slug: 'word' }, 2, locked(3)];
    const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters, pages: 4 });
    const preview = await app.ok('POST', '/sources/preview', { manga_url: series.url, ignored_chapters: [2] });
    expect(preview).toMatchObject({
      source: 'html',
      series_title: 'Crow',
      cover: expect.stringMatching(/^data:image\/png;base64,/),
      publication_status: 'ongoing',
      page_count: 4,
      in_library: [],
      would_fetch: [1, 2.5],
      registered_id: null,
    });
    expect(preview.chapters.map(({ chapter_number }) => chapter_number)).toEqual([1, 2.5, null, 2, 3]);
    expect(kindsOf(preview)).toEqual(['locked', 'unnumbered']);
    expect((await app.ok('GET', '/manga')).total).toBe(0);
    expect(listFiles(app.folder).filter((path) => /\.(png|cbz|json)$/.test(path))).toEqual([]);
  });

  it('compares with the backend if it is given the id', async () => {
    const { upstream, app } = await startWithUpstream();
    const { body, url } = upstream.addSeries({ slug: 'crow', chapters: [1, 2, 3], have: [2] });
    expect(await app.ok('POST', '/sources/preview', body)).toMatchObject({ in_library: [2], would_fetch: [1, 3] });
    expect((await app.ok('POST', '/sources/preview', { manga_url: url })).would_fetch).toEqual([1, 2, 3]);
    expect(callsTo(({ method }) => method === 'POST')).toEqual([]);
  });

  it('says why a URL cannot be read, and sends nothing to an inactive domain', async () => {
    const { site, app } = await startWithSite();
    const preview = () => app.call('POST', '/sources/preview', { manga_url: `${site.origin}/manga/absent/` });
    expect(await preview()).toMatchObject({ status: 422, json: { error: expect.stringMatching(/manga_url.*404/) } });
    await app.setDomain(site.domain, 0, 1, { is_active: false });
    world.calls.length = 0;
    expect([(await preview()).json.error, world.calls]).toEqual([expect.stringMatching(/switched off/), []]);
  });
});
