import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { samePages, strayFiles } from '../support/files.js';
import { createProcess, startProcess } from '../support/process.js';
import { is, range, startUpstream } from '../support/upstream.js';
import { startWordPressSite } from '../support/wordpress.js';
import { API_KEY, callsTo, failCalls, heal, holdCalls, moment, until, untilCalls, world } from '../support/world.js';

async function start(chapters, settings = {}) {
  const upstream = await startUpstream(world);
  const server = await startProcess({ ...upstream.env, ...settings });
  return { server, series: upstream.addSeries({ slug: 'crash', chapters }) };
}

describe('after kill -9', () => {
  it('resumes a scan, a fetch, an upload, a create and a purge, and loses and doubles nothing', async () => {
    const { server, series } = await start([1.5]);
    let id;
    for (const step of [is.list, is.zip, is.upload, is.create, is.purge]) {
      heal();
      const release = holdCalls(step);
      if (id) await server.start();
      id ??= await server.register(series.body);
      await untilCalls(step);
      await server.stop('SIGKILL');
      // The call still takes effect, and its reply is never seen.
      release();
    }
    await server.start();
    expect(await server.waitForStatus(id)).toMatchObject({ backend_chapter_count: 1, sync_progress: { completed: 1 } });
    await untilCalls(is.purge, 2);
    expect([series.published(), callsTo(is.zip).length, callsTo(is.upload).length]).toEqual([[1.5], 2, 2]);
  }, 300_000);

  it('finishes a folder that was half written', async () => {
    const site = await startWordPressSite(world, { theme: 'madara' });
    const series = site.addSeries({ slug: 'crow', chapters: range(1, 12) });
    const server = await startProcess({ PRIVATE_SOURCE_HOSTS: site.domain });
    const isMidway = (call) => call.url.href === series.chapters[5].imageUrls[2];
    failCalls(isMidway, 'stall', 1);
    const id = await server.register({ manga_url: series.url });
    await untilCalls(isMidway);
    await server.stop('SIGKILL');

    await server.start();
    await server.waitForStatus(id);
    expect(server.books().map(({ number }) => number)).toEqual(range(1, 12));
    for (const book of server.books()) expect(samePages(book.pages, series.pagesOf(book.number))).toBe(true);
    expect(strayFiles(server.env.LIBRARY_PATH).filter((path) => path.includes('chapter'))).toEqual([]);
  });
});

describe('on SIGTERM', () => {
  it('finishes what is in flight, starts nothing new, exits with 0, and has logged JSON with no key', async () => {
    const { server, series } = await start(range(1, 20), { MAX_CONCURRENT_SYNCS: 1, SHUTDOWN_TIMEOUT_MS: 30_000 });
    const release = holdCalls(is.upload);
    await server.register(series.body);
    await untilCalls(is.upload, 3);
    const exit = server.stop('SIGTERM');
    await until('shutdown to begin', async () => (await server.call('GET', '/health/ready')).status === 503);
    await moment();
    release();

    expect([await exit, series.published(), callsTo(is.pages).length]).toEqual([0, [1, 2, 3], 3]);
    const lines = server.output.trim().split('\n');
    expect(lines.map((line) => JSON.parse(line).message)).toContain('Published chapter 1 of crash.');
    expect(server.output).not.toMatch(new RegExp(`${API_KEY}|uploader-key|backend-key`));
  });

  it('gives up on a hung service in time, which costs the chapter no attempt', async () => {
    const { server, series } = await start([1], { SHUTDOWN_TIMEOUT_MS: 200, MAX_TASK_RETRIES: 0 });
    failCalls(is.upload, 'hang', 1);
    const id = await server.register(series.body);
    await untilCalls(is.upload);
    expect(await server.stop('SIGTERM')).toBe(0);
    await server.start();
    await server.waitForStatus(id);
    expect(series.published()).toEqual([1]);
  });
});

describe('at the start', () => {
  const STACK_TRACE = /^\s+at .*:\d+/m;

  it('reads .env and shows the key that it made, and a second server on its SQLite file is refused', async () => {
    const first = await createProcess({ ADMIN_API_KEY: '', DATABASE_URL: '', DATABASE_PATH: '' });
    writeFileSync(join(first.folder, '.env'), '\ufeffDATABASE_PATH="./my data/sync.db"\r\nSCRAPER_BASE_URL=\r\n');
    await first.start();
    const key = await until('the key', () => /API key +(\w+)/.exec(first.output)?.[1]);

    const second = await createProcess({ DATABASE_URL: '', DATABASE_PATH: join(first.folder, 'my data', 'sync.db') });
    const { code, output } = await second.run();
    expect([code, output]).toEqual([1, expect.stringMatching(/Another server is already using/)]);
    expect(output).not.toMatch(STACK_TRACE);
    expect((await first.call('GET', '/manga', undefined, { 'x-api-key': key })).status).toBe(200);
  });

  it('names each bad setting on a line of its own, and exits with 1', async () => {
    const { code, output } = await (await createProcess({ MAX_CONCURRENT_SCANS: 'five', FETCH_TIMEOUT_MS: -1 })).run();
    expect([code, output.trim().split('\n')]).toEqual([
      1,
      [expect.stringMatching(/^MAX_CONCURRENT_SCANS must be/), expect.stringMatching(/^FETCH_TIMEOUT_MS must be/)],
    ]);
  });
});
