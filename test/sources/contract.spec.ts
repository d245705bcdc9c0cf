import { describe, expect, it } from '@jest/globals';
import { JsonSourceModule } from '../../examples/json-source.module.js';
import { domainOf } from '../../src/common/urls.js';
import { Sources } from '../../src/sources/sources.js';
import { MANGA_ID } from '../../src/contracts/source-contract.js';
import { sourceContract } from '../../src/testing.js';
import { startApp } from '../support/app.js';
import { png } from '../support/files.js';
import { serveJsonSite } from '../support/json-site.js';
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
      const pagesOf = () => [1, 2, 3].map((page) => png(`/zips/${MANGA_ID}-chapter-1.zip/${page}`));
      return {
        env: { SCRAPER_BASE_URL: env.SCRAPER_BASE_URL },
        series: { ...addSeries({ slug: 'Crow', chapters: CHAPTERS }), pagesOf },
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

const faults = (isLastStep) => ({
  answerAllWith: (reply) => failCalls(isAsked, reply),
  answerLastPageWith(reply) {
    failCalls(isLastStep, reply);
    return untilCalls(isLastStep);
  },
});

describe.each(ADAPTERS)('the $name source', ({ name, simulate, isLastStep }) => {
  async function start() {
    const { env, series } = await simulate();
    const app = await startApp(env);
    const source = app.get(Sources).for({ domain: domainOf(series.url), source: 'auto' });
    const request = { seriesUrl: series.url, choice: 'auto', signal: new AbortController().signal };
    const list = () => source.listChapters({ ...request, language: 'en', needsDetails: true });
    return { app, series, source, request, list };
  }

  it.each(
    sourceContract(async () => {
      const { app, series } = await start();
      return { app, seriesUrl: series.url, pages: series.pagesOf(1), ...faults(isLastStep) };
    }),
  )('$name', ({ run }) => run());

  it('is chosen for its series, gives its details and dates, sees a new chapter, and names the product', async () => {
    const { source, series, list } = await start();
    const { details, chapters } = await list();
    expect([source.name, details]).toMatchObject([name, { title: 'Crow', status: 'ongoing' }]);
    expect(chapters[0].releasedAt).toMatch(/^2026-02-15T[\d:.]+Z$/);
    expect(callsTo(({ headers }) => !headers['user-agent'].startsWith('scraper-worker/'))).toEqual([]);

    series.release(3);
    expect((await list()).chapters).toHaveLength(4);
  });

  it('counts pages without fetching them, and hangs up when a fetch is aborted', async () => {
    const { source, request, list } = await start();
    const chapter = {
      ...request,
      chapterUrl: (await list()).chapters[0].url,
      mangaId: 'any',
      seriesTitle: 'Crow',
      chapterNumber: 1,
    };
    expect([await source.countPages(chapter), callsTo(isImage), callsTo(is.zip)]).toEqual([3, [], []]);

    const stop = new AbortController();
    failCalls(isLastStep, 'hang');
    void source.fetch({ ...chapter, signal: stop.signal }).catch(() => undefined);
    const [hanging] = await untilCalls(isLastStep);
    stop.abort();
    await until('the connection to close', () => hanging.endedAt);
  });
});

describe("the manual's source", () => {
  async function start() {
    const site = await serveJsonSite();
    const app = await startApp({ PRIVATE_SOURCE_HOSTS: '127.0.0.1' }, { modules: [JsonSourceModule] });
    const pages = ['a', 'b'].map((page) => png(`/page/chapter/1/${page}`));
    return { app, seriesUrl: `${site}/series`, choice: 'json', pages, ...faults(({ path }) => path.endsWith('/b')) };
  }

  it.each(sourceContract(start))('$name', ({ run }) => run());

  it('would fail the suite if it gave other pages', async () => {
    const mixedUp = sourceContract(async () => ({ ...(await start()), pages: [png('x'), png('y')] }));
    await expect(mixedUp.find(({ name }) => name.includes('in order')).run()).rejects.toThrow('The pages differ.');
  });
});
