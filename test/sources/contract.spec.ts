import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { ServiceError } from '../../src/common/service-error.js';
import { domainOf } from '../../src/common/urls.js';
import { Sources } from '../../src/sources/sources.js';
import { Spool } from '../../src/sources/spool.js';
import { startApp } from '../support/app.js';
import { listFiles, readZip, samePages } from '../support/files.js';
import { startMangaDex } from '../support/mangadex.js';
import { is, startUpstream } from '../support/upstream.js';
import { startWordPressSite } from '../support/wordpress.js';
import { callsTo, failCalls, until, untilCalls, world } from '../support/world.js';

const CHAPTERS = [1, 2, 2.5];
const isImage = (call) => call.path.endsWith('.png');
const isAsked = (call) => call.path !== '/robots.txt';

/** Each gives settings, and a series called Crow whose chapters have three pages. */
const ADAPTERS = [
  {
    name: 'scraper',
    isLastStep: is.zip,
    async simulate() {
      const { env, addSeries } = await startUpstream(world);
      return {
        env: { SCRAPER_BASE_URL: env.SCRAPER_BASE_URL },
        series: addSeries({ slug: 'Crow', chapters: CHAPTERS }),
      };
    },
  },
  {
    name: 'mangadex',
    isLastStep: (call) => /\/3-\w+\.png$/.test(call.path),
    async simulate() {
      const { env, addSeries } = await startMangaDex(world, { rateLimits: false });
      return { env, series: addSeries({ title: 'Crow', chapters: CHAPTERS }) };
    },
  },
  {
    name: 'html',
    isLastStep: (call) => call.path.endsWith('/3.png'),
    async simulate() {
      const { domain, addSeries } = await startWordPressSite(world, { theme: 'madara' });
      return {
        env: { PRIVATE_SOURCE_HOSTS: domain },
        series: addSeries({ slug: 'crow', title: 'Crow', chapters: CHAPTERS }),
      };
    },
  },
];

describe.each(ADAPTERS)('the $name source', ({ name, simulate, isLastStep }) => {
  async function start() {
    const { env, series } = await simulate();
    const app = await startApp(env);
    const source = app.get(Sources).for({ domain: domainOf(series.url), source: 'auto' });
    const stop = new AbortController();
    const request = { seriesUrl: series.url, choice: 'auto', signal: stop.signal };
    const list = (changes = {}) => source.listChapters({ ...request, language: 'en', needsDetails: true, ...changes });
    const firstChapter = async () => {
      const chapterUrl = (await list()).chapters[0].url;
      return { ...request, chapterUrl, mangaId: 'any', seriesTitle: 'Crow', chapterNumber: 1 };
    };
    const spooled = () => listFiles(join(app.folder, 'data', 'spool'));
    return { app, series, source, stop, list, firstChapter, spooled };
  }

  it('is chosen for its series, lists it oldest first with its details, and names the product', async () => {
    const { source, series, list } = await start();
    const { details, chapters } = await list();
    expect([source.name, details]).toMatchObject([name, { title: 'Crow', status: 'ongoing' }]);
    expect(chapters.map(({ numberField, title }) => Number(numberField ?? title.split(' ')[1]))).toEqual(CHAPTERS);
    expect(new Set(chapters.map(({ url }) => new URL(url).href)).size).toBe(3);
    expect(chapters[0].releasedAt).toMatch(/^2026-02-15T[\d:.]+Z$/);
    expect(callsTo(({ headers }) => !headers['user-agent'].startsWith('scraper-worker/'))).toEqual([]);

    series.release(3);
    expect((await list()).chapters).toHaveLength(4);
  });

  it('counts pages without fetching them, and fetches them all', async () => {
    const { app, series, source, firstChapter } = await start();
    const chapter = await firstChapter();
    expect([await source.countPages(chapter), callsTo(isImage), callsTo(is.zip)]).toEqual([3, [], []]);
    const archive = await source.fetch(chapter);
    expect(archive.pageCount).toBe(3);
    if (archive.url) {
      expect(readZip(Buffer.from(await (await fetch(archive.url)).arrayBuffer())).size).toBe(3);
    } else {
      const pages = (await app.get(Spool).pagesOf(archive.token)).map(({ path }) => readFileSync(path));
      expect(samePages(pages, series.pagesOf(1))).toBe(true);
    }
  });

  it.each([
    { reply: { status: 404 }, failure: { fault: 'failed' } },
    { reply: { status: 500 }, failure: { fault: 'failed' } },
    { reply: { status: 502 }, failure: { fault: 'unavailable' } },
    { reply: 'drop', failure: { fault: 'unavailable' } },
    { reply: { status: 429, headers: { 'retry-after': '7' } }, failure: { fault: 'throttled', retryAfterMs: 7000 } },
  ])('takes $reply for $failure.fault, and blames a service that it names', async ({ reply, failure }) => {
    const { source, series, list } = await start();
    failCalls(isAsked, reply);
    const error = await list().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ServiceError);
    expect(error.failure).toMatchObject(failure);
    expect(source.servicesFor(domainOf(series.url), 'scan')).toContainEqual(error.failure.service);
  });

  it.each([{ body: '<html><body>Back soon</body></html>' }, { json: {} }, { body: '' }])(
    'gives an error, and no empty list, for %j',
    async (reply) => {
      const { list } = await start();
      failCalls(isAsked, reply);
      await expect(list()).rejects.toThrow(/unusable reply|profile/);
    },
  );

  it('refuses a document over 20 MB', async () => {
    const { list } = await start();
    failCalls(isAsked, { body: Buffer.alloc(20 * 2 ** 20 + 1, ' ') });
    await expect(list()).rejects.toThrow(/limit of 20 MB/);
  });

  it('leaves nothing behind when a fetch fails at its end', async () => {
    const { source, firstChapter, spooled } = await start();
    failCalls(isLastStep, { status: 500 });
    await expect(source.fetch(await firstChapter())).rejects.toThrow(ServiceError);
    expect(spooled()).toEqual([]);
  });

  it('hangs up and leaves nothing behind when a fetch is aborted', async () => {
    const { source, stop, firstChapter, spooled } = await start();
    failCalls(isLastStep, 'hang');
    const outcome = source.fetch(await firstChapter()).catch((error) => error);
    const [hanging] = await untilCalls(isLastStep);
    stop.abort(new Error('Stopped.'));
    expect([(await outcome).message, spooled()]).toEqual(['Stopped.', []]);
    await until('the connection to close', () => hanging.endedAt);
  });
});
