import { writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { startApp, startWithSite, startWithUpstream } from '../support/app.js';
import { serve } from '../support/http.js';
import { range } from '../support/upstream.js';
import { API_KEY, failCalls, world } from '../support/world.js';
import { Shell, WITHOUT_NEST } from './shell.js';

const shellFor = (app) => new Shell({ PORT: new URL(app.url).port, ADMIN_API_KEY: API_KEY });

describe('commands for a running server', () => {
  it('adds, lists and shows series, without loading Nest', async () => {
    const { app, site } = await startWithSite();
    const { url } = site.addSeries({ slug: 'salt', title: 'Salt and Crow', chapters: [1, 2, 3] });
    const run = (...args) => shellFor(app).start(args, { nodeOptions: WITHOUT_NEST }).ended;

    const [{ id }] = JSON.parse((await run('add', url, '--from', '2', '--json')).stdout).results;
    await app.waitForStatus(id);
    expect(app.books().map(({ number }) => number)).toEqual([2, 3]);
    expect(await run('add', url)).toMatchObject({ code: 0, stdout: expect.stringContaining('already registered') });
    expect((await run('list')).stdout).toMatch(/Salt and Crow +idle +2\/3 +127.0.0.2/);
    expect((await run('list', '--status', 'error')).stdout).toBe('No series.\n');
    expect(await run('status')).toMatchObject({ code: 0, stdout: expect.stringContaining('1 idle') });
    expect(await run('status', id)).toMatchObject({ code: 0, stdout: expect.stringContaining('2 in the library') });
    expect((await run('status', 'salt and crow')).stdout).toContain('2 in the library');
    expect(await run('status', '.')).toMatchObject({ code: 1, stderr: expect.stringContaining('No series has') });
    expect(await run('import', '-')).toMatchObject({ stderr: expect.not.stringContaining('It loaded') });
  });

  it('asks for --id with a site library, and exits from status with 1 while a series is in error', async () => {
    const { app, upstream } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'salt', chapters: [1] });
    const shell = shellFor(app);
    expect(await shell.run('add', series.url)).toMatchObject({ code: 1, stdout: expect.stringContaining('--id') });

    failCalls(({ path }) => path === '/manga/chapter/detail', { status: 500 });
    expect((await shell.run('add', series.url, '--id', series.mangaId)).code).toBe(0);
    await app.waitForStatus(series.mangaId, 'error');
    expect(await shell.json('status')).toMatchObject({ code: 1, series: { error: 1 } });
    expect(await shell.run('status', series.mangaId)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/Failed +Chapter 1: .*500/),
    });
  });

  it('shows a pause once, and not as the trouble of a service', async () => {
    const { code, stdout } = await shellFor(await startApp({ START_PAUSED: true })).run('status');
    expect(code).toBe(0);
    expect(stdout).toMatch(/Publishing +paused[^]*Health +all up/);
  });

  it('imports a file or standard input, names bad lines, and lists past one page', async () => {
    const app = await startApp();
    const shell = shellFor(app);
    const rows = range(1, 120).map((number) => `https://comics.example/${number};Série ${number};false`);
    const text = ['manga_url;series_title;auto_sync_enabled', ...rows, 'ftp://comics.example/x;Bad;false'].join('\r\n');
    writeFileSync(shell.path('series.csv'), `\ufeff${text}`, 'utf16le');

    expect(await shell.json('import', 'series.csv', '--dry-run')).toMatchObject({ code: 1, created: 120, invalid: 1 });
    expect((await shell.json('list')).total).toBe(0);
    expect((await shell.start(['import', '-'], { input: text }).ended).stdout).toMatch(/Line 122: .*\n120 added/);
    const { manga } = await shell.json('list');
    expect(manga.map((series) => series.series_title)).toEqual(range(1, 120).map((number) => `Série ${number}`));

    writeFileSync(shell.path('huge.csv'), Buffer.alloc(21 * 1024 * 1024, 'a'));
    expect(await shell.json('import', 'huge.csv')).toEqual({ code: 1, error: expect.stringContaining('20 MB') });
    expect(await shell.json('import', 'absent.csv')).toEqual({ code: 1, error: expect.stringContaining('absent.csv') });
  });

  it('applies the edits of an import only with --mode update, and says so', async () => {
    const app = await startApp();
    const shell = shellFor(app);
    const manga_url = 'https://comics.example/crow';
    const id = await app.register({ manga_url, series_title: 'Crow', auto_sync_enabled: false });
    writeFileSync(shell.path('series.csv'), `url,priority\n${manga_url},5`);
    const run = (...options) => shell.start(['import', 'series.csv', ...options]).ended;

    expect((await run()).stdout).toContain('The edits in 1 row were not applied. --mode update applies them.');
    expect((await run('--mode', 'update')).stdout).toMatch(/Line 2: Crow\n {2}priority: 0 → 5\n0 added, 1 updated/);
    expect((await app.detail(id)).priority).toBe(5);
    expect(await run('--mode', 'replace')).toMatchObject({ code: 2, stderr: expect.stringContaining('add or update') });
  });

  it('says that an import which gets no answer may have done a part', async () => {
    const shell = shellFor({ url: await serve(world, 'server', () => undefined) });
    failCalls(() => true, 'drop');
    writeFileSync(shell.path('series.csv'), 'https://comics.example/crow');
    expect(await shell.json('import', 'series.csv')).toEqual({ code: 3, error: expect.stringContaining('cut off') });
  });

  it('finds the address and the key in flags, settings and the key file', async () => {
    const app = await startApp({ ADMIN_API_KEY: '' });
    const beside = new Shell({ PORT: new URL(app.url).port }, dirname(dirname(app.env.DATABASE_PATH)));
    expect((await beside.run('status')).code).toBe(0);
    expect(await beside.json('status', '--key', 'wrong')).toEqual({ code: 1, error: expect.stringContaining('--key') });
    expect((await new Shell({ API_URL: app.url }).json('status')).error).toContain('none was found');

    await app.restart({ ADMIN_API_KEY: API_KEY });
    const flags = ['--server', new URL(app.url).host, '--key', API_KEY];
    expect((await new Shell({ PORT: 'bad' }).run('status', ...flags)).code).toBe(0);
  });

  it('tells a server that is away from an address that is wrong', async () => {
    const url = await serve(world, 'other', () => ({ body: '<h1>Welcome</h1>' }));
    const shell = new Shell({ API_URL: `${url}/worker/` });
    expect(await shell.json('list')).toEqual({ code: 1, error: expect.stringContaining('not as a scraper-worker') });
    expect(world.calls[0].path).toBe('/worker/manga');
    failCalls(() => true, 'drop');
    expect(await shell.json('list')).toEqual({ code: 3, error: expect.stringContaining('No server answers') });
  });
});
