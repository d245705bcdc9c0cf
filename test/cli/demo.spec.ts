import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, it } from '@jest/globals';
import { Client } from '../support/client.js';
import { readLibrary } from '../support/files.js';
import { afterTest, until } from '../support/world.js';
import { Shell } from './shell.js';

async function startDemo(shell, ...options) {
  const running = shell.start(['demo', ...options]);
  const [, url, key] = await until(
    () => `the demo's address. It printed: ${running.stdout}${running.stderr}`,
    () => /Dashboard +(\S+)\/\n +API key +(\S+)\s+$/.exec(running.stdout),
    40_000,
  );
  const client = Object.assign(new Client(), { url });
  const call = async (method, path) => (await client.call(method, path, undefined, { 'x-api-key': key })).data;
  const series = async (title) => call('GET', `/manga/${(await call('GET', `/manga?title=${title}`)).manga[0].id}`);
  return { running, url, key, call, series };
}

describe('demo', () => {
  it('leaves real CBZ files, a notice, a review, a search, a failure that a retry mends and a new release, whatever .env says', async () => {
    const shell = new Shell({ LIBRARY_PATH: 'real', ADMIN_API_KEY: 'real-key' });
    writeFileSync(shell.path('.env'), 'not even a setting');
    const { running, call, series } = await startDemo(shell, '--port', '0', '--delay', '0');
    const isAtRest = async () => {
      const counts = (await call('GET', '/overview')).series;
      return counts.error === 1 && counts.idle === 3 && readLibrary(shell.path('demo-data')).length >= 38;
    };
    await until('the samples', isAtRest, 50_000);
    expect(readLibrary(shell.path('demo-data')).every(({ pages }) => pages.length === 4)).toBe(true);
    expect((await series('moss')).notices).toContainEqual(expect.objectContaining({ kind: 'unnumbered' }));

    const { id, failed_tasks } = await series('tram');
    expect(failed_tasks).toMatchObject([{ chapter_number: 2 }]);
    await call('POST', `/manga/${id}/retry`);
    await until('the retry', async () => (await series('tram')).backend_chapter_count === 4);
    expect((await call('GET', '/reviews')).reviews).toMatchObject([{ reason: 'wild_number' }]);
    const { results } = await call('GET', '/sources/search?title=soup&source_domain=127.0.0.1');
    expect(results).toMatchObject([{ series_title: 'Summit Soup Club', latest_chapter: 5 }]);
    await until('the release', async () => (await series('kettle')).backend_last_chapter === 18);
    expect(await running.stop('SIGINT')).toMatchObject({ code: 0, stderr: '' });
    expect(readdirSync(shell.folder).sort()).toEqual(['.env', 'demo-data']);
  }, 120_000);

  it('takes a free port, refuses to run twice at once, and runs again afresh', async () => {
    // If the port cannot be had, it is taken all the same.
    const squatter = createServer().listen(3000, '127.0.0.1');
    await once(squatter, 'listening').catch(() => undefined);
    afterTest(() => squatter.close());

    const shell = new Shell();
    const first = await startDemo(shell);
    expect(new URL(first.url).port).not.toBe('3000');
    expect(await shell.json('demo')).toEqual({ code: 1, error: expect.stringContaining('already running') });
    await until('a chapter', () => readLibrary(shell.path('demo-data')).length > 0);
    await first.running.stop('SIGKILL');

    shell.makeFolder('demo-data/library/Mine');
    const second = await startDemo(shell);
    expect(second.key).toBe(first.key);
    await until('work for every series', async () => (await second.call('GET', '/overview')).series.syncing === 4);
    expect(readdirSync(shell.path('demo-data', 'library'))).toContain('Mine');
  });
});
