import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import { HOUR_MS } from '../../src/common/time/clock.js';
import { Cleanup } from '../../src/maintenance/cleanup.js';
import { startWithSite, startWithUpstream } from '../support/app.js';
import { listFiles, png, samePages, writeZip } from '../support/files.js';
import { serve } from '../support/http.js';
import { is } from '../support/upstream.js';
import { callsTo, failCalls, heal, until, untilCalls, world } from '../support/world.js';
import { HOST, servePages, startSeries, startSource } from './html-source.js';

const isImage = (call) => call.path.includes('WP-manga');
const isPage = (number) => (call) => isImage(call) && call.path.endsWith(`/${number}.png`);
const THROTTLE = { status: 429, headers: { 'retry-after': '3600' } };

async function start(settings = {}, pages = 10) {
  const { site, app } = await startWithSite(settings);
  const series = site.addSeries({ slug: 'crow', chapters: [1], pages });
  const spooled = () => listFiles(join(app.folder, 'data', 'spool'));
  const expectWhole = () => expect(samePages(app.books()[0].pages, series.pagesOf(1))).toBe(true);
  const untilThrottled = async () => {
    const id = await app.register({ manga_url: series.url });
    await app.waitFor(id, ({ waiting_for }) => waiting_for);
    return id;
  };
  return {
    app,
    series,
    spooled,
    expectWhole,
    untilThrottled,
    sync: (status = 'idle') => app.sync({ manga_url: series.url }, status),
  };
}

describe('a page that fails', () => {
  it.each([{ status: 500 }, { status: 404 }, 'drop', { body: png('cut').subarray(0, 99) }])(
    'has three tries within one attempt: %#',
    async (reply) => {
      const { sync, expectWhole } = await start({ MAX_TASK_RETRIES: 0 });
      failCalls(isPage(9), reply, 2);
      await sync();
      expectWhole();
      expect(callsTo(isImage)).toHaveLength(12);
    },
  );

  it('is all that the next attempt asks for', async () => {
    const { sync, expectWhole, spooled } = await start();
    failCalls(isPage(9), { status: 500 }, 4);
    await sync();
    expectWhole();
    expect(callsTo(isImage)).toHaveLength(14);
    await until('an empty spool', () => spooled().length === 0);
  });

  it('leaves nothing once the chapter has failed, and is named with its host', async () => {
    const { series, app, spooled } = await start({ MAX_TASK_RETRIES: 1 });
    const cdn = await serve(world, 'cdn', () => ({ status: 404 }), '127.0.0.3');
    series.chapters[0].imageUrls[8] = `${cdn}/9.png`;
    const { last_error } = await app.sync({ manga_url: series.url }, 'error');
    expect(last_error).toContain('127.0.0.3, asked for image 9 of 10, answered 404');
    expect(callsTo(({ service }) => service === 'cdn')).toHaveLength(6);
    await until('an empty spool', () => spooled().length === 0);
  });
});

describe('good pages', () => {
  it('arrive from a host that allows fewer at a time than are asked for together', async () => {
    const { app, series, expectWhole } = await start({ MAX_TASK_RETRIES: 0 }, 6);
    let allowed = 2;
    world.fault = async (call) => {
      if (!isImage(call)) return undefined;
      return allowed-- > 0 ? void (await sleep(100)) : THROTTLE;
    };
    const id = await app.register({ manga_url: series.url });
    for (let round = 0; round < 2; round++) {
      await app.waitFor(id, ({ waiting_for }) => waiting_for);
      allowed = 2;
      await app.advance(HOUR_MS);
    }
    await app.waitForStatus(id);
    expectWhole();
    expect(callsTo((call) => isImage(call) && call.status === 200)).toHaveLength(6);
  });

  it('outlast a cleanup and a restart', async () => {
    const { app, untilThrottled, expectWhole } = await start({ MAX_CONCURRENT_PAGES: 1 });
    failCalls(isPage(9), THROTTLE, 1);
    const id = await untilThrottled();
    await app.get(Cleanup).run();
    await app.restart();
    await app.advance(HOUR_MS);
    await app.waitForStatus(id);
    expectWhole();
    expect(callsTo(isImage)).toHaveLength(11);
  });

  it.each([
    { change: 'a new signature', rewrite: (urls) => urls.map((url) => `${url}?token=new&expires=2`), requests: 11 },
    { change: 'a new version', rewrite: (urls) => urls.map((url) => `${url}?v=2`), requests: 19 },
    { change: 'another order', rewrite: (urls) => urls.toReversed(), requests: 19 },
  ])('are reused only for the same chapter: $change', async ({ rewrite, requests }) => {
    const { app, series, untilThrottled, expectWhole, spooled } = await start({ MAX_CONCURRENT_PAGES: 1 });
    failCalls(isPage(9), THROTTLE, 1);
    const id = await untilThrottled();
    series.chapters[0].imageUrls = rewrite(series.chapters[0].imageUrls);
    await app.advance(HOUR_MS);
    await app.waitForStatus(id);
    expectWhole();
    expect(callsTo(isImage)).toHaveLength(requests);
    await until('an empty spool', () => spooled().length === 0);
  });

  it('go with their series', async () => {
    const { app, untilThrottled, spooled } = await start({ MAX_CONCURRENT_PAGES: 1 });
    failCalls(isPage(9), THROTTLE);
    const id = await untilThrottled();
    expect(spooled()).toHaveLength(8);
    await app.ok('DELETE', `/manga/${id}`);
    await until('an empty spool', () => spooled().length === 0);
  });
});

describe('a slow body', () => {
  /** Sends an image in `pieces`, 20 ms apart, and then ends or stalls. */
  async function fetchSlowly(pieces, ending, timeoutMs) {
    const image = png('slow');
    const server = createServer(async (_, response) => {
      const size = Math.ceil(image.length / pieces);
      for (let at = 0; !response.destroyed && at < image.length; at += size) {
        response.write(image.subarray(at, at + size));
        await sleep(20);
      }
      if (ending === 'end') response.end();
    });
    await once(server.listen(0, HOST), 'listening');
    world.closers.push(() => server.close().closeAllConnections());
    const origin = await servePages({
      '/c/': `<div id="readerarea"><img src="http://${HOST}:${(server.address() as any).port}/1.png"></div>`,
    });
    const environment = { FETCH_TIMEOUT_MS: `${timeoutMs}`, RETRY_DELAY_MS: '0' };
    return (await startSource({ environment })).pages(`${origin}/c/`);
  }

  it('arrives, though it takes longer than the timeout', async () => {
    expect(samePages(await fetchSlowly(200, 'end', 2000), [png('slow')])).toBe(true);
  });

  it('times out once it stalls', async () => {
    await expect(fetchSlowly(2, 'stall', 1000)).rejects.toThrow('image 1 of 1, timed out after 1 s');
  });
});

describe('requests', () => {
  it('ask for images as images, and for JSON compressed', async () => {
    const { chapters } = await startSeries();
    await (await startSource()).pages(chapters[0].url);
    expect(callsTo(isImage)[0].headers.accept).toMatch(/^image\/jpeg,/);

    const { upstream, app } = await startWithUpstream();
    await app.sync(upstream.addSeries({ slug: 'packed', chapters: [] }).body);
    expect((await untilCalls(({ service }) => service === 'backend'))[0].headers['accept-encoding']).toContain('gzip');
  });

  it('carry the cookies that a site has set, through a redirect, and to no other host', async () => {
    const cdn = await serve(world, 'cdn', ({ path }) => ({ body: png(path) }), '127.0.0.3');
    const origin = await servePages({
      '/c/': ({ headers }) =>
        headers.cookie
          ? `<div id="readerarea"><img src="/1.png"><img src="${cdn}/2.png"></div>`
          : { status: 302, headers: { location: '/c/', 'set-cookie': ['visit=1; Path=/', 'old=1; Max-Age=0'] } },
    });
    await (await startSource({ environment: { PRIVATE_SOURCE_HOSTS: `${HOST},127.0.0.3` } })).pages(`${origin}/c/`);
    const cookieOf = (wanted) => callsTo(({ path }) => path === wanted)[0].headers.cookie;
    expect([cookieOf('/1.png'), cookieOf('/2.png')]).toEqual(['visit=1', undefined]);
  });
});

describe("the scraper's chapter", () => {
  it('is refused if one address stands for its pages', async () => {
    const { upstream, app } = await startWithUpstream({ MAX_TASK_RETRIES: 0 });
    failCalls(is.pages, { json: { images: Array(3).fill('https://comics.example/loading.gif') } });
    const { last_error } = await app.sync(upstream.addSeries({ slug: 'lazy', chapters: [1] }).body, 'error');
    expect(last_error).toContain('one address stands for 3 of the 3 pages');
  });

  it('is refused by the folder if its pages are blanks', async () => {
    const { upstream, app } = await startWithUpstream({
      UPLOADER_BASE_URL: '',
      BACKEND_API_URL: '',
      MAX_TASK_RETRIES: 0,
    });
    failCalls(({ path }) => path.endsWith('.zip'), {
      body: writeZip([1, 2, 3].map((page) => [`${page}.png`, png(`${page}`, 1)])),
    });
    const { id, last_error } = await app.sync(
      { manga_url: upstream.addSeries({ slug: 'dots', chapters: [1] }).url },
      'error',
    );
    expect([last_error, app.books()]).toEqual([expect.stringContaining('3 of its 3 pages are blanks'), []]);
    heal();
    await app.rescan(id);
  });
});
