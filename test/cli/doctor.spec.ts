import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import Sqlite from 'better-sqlite3';
import { PlainLibraryModule } from '../../examples/plain-library.module.js';
import { startApp } from '../support/app.js';
import { listFiles } from '../support/files.js';
import { serve } from '../support/http.js';
import { startProcess } from '../support/process.js';
import { startProxy } from '../support/proxies.js';
import { startUpstream } from '../support/upstream.js';
import { tempFolder, world } from '../support/world.js';
import { Shell } from './shell.js';

const ANY_PORT = { PORT: 0 };

async function examine(shell) {
  const { code, checks } = await shell.json('doctor');
  const withStatus = (wanted) =>
    checks
      .filter(({ status }) => status === wanted)
      .map(({ name, message, remedy }) => `${name}: ${message} ${remedy}`);
  return { code, failed: withStatus('failed'), warnings: withStatus('warning'), passed: withStatus('ok') };
}

describe('doctor', () => {
  it('passes a new installation, and creates nothing', async () => {
    const shell = new Shell(ANY_PORT);
    expect(await shell.run('doctor')).toMatchObject({ code: 0, stdout: expect.stringContaining('No check failed') });
    expect(readdirSync(shell.folder)).toEqual([]);
  });

  it('names each bad setting, and a mistyped name', async () => {
    expect(await examine(new Shell({ PORT: 'x', START_PAUSED: 'perhaps' }))).toMatchObject({
      code: 1,
      failed: [expect.stringContaining('PORT'), expect.stringContaining('START_PAUSED')],
    });
    const shell = new Shell(ANY_PORT);
    writeFileSync(shell.path('.env'), 'LIBARY_PATH=comics\nLOG_LEVEL=warn\nPUBLISH_ADDRESS=::\nPOSTGRES_PASSWORD=x');
    const { code, warnings } = await examine(shell);
    expect(code).toBe(0);
    expect(warnings.filter((one) => one.startsWith('Settings'))).toEqual([expect.stringContaining('LIBRARY_PATH?')]);
  });

  it.each(['http', 'socks5'])('checks that a %s proxy answers, and takes the login', async (protocol) => {
    const { url } = await startProxy(protocol, 'guest:p@ss');
    const findings = async (settings) => {
      const { failed, passed, warnings } = await examine(new Shell({ ...ANY_PORT, ...settings }));
      return [failed, warnings, passed].map((lines) => lines.filter((line) => line.startsWith('Proxy')).join());
    };
    expect(await findings({ SOURCE_PROXY_URL: url })).toEqual(['', '', expect.stringContaining('answers')]);
    const [refused] = await findings({ HTTPS_PROXY: url.replace('p%40ss', 'wrong') });
    expect(refused).toMatch(/^Proxy: [\d.:]+ refuses the login. Correct HTTPS_PROXY.$/);
    const webServer = (await serve(world, 'web', () => ({}))).replace('http', protocol);
    expect((await findings({ SOURCE_PROXY_URL: webServer }))[0]).toMatch(/another protocol|does not answer as a proxy/);
    expect((await findings({ HTTP_PROXY: 'socks4://127.0.0.1:1' }))[1]).toContain('reached directly');
  });

  it('finds a bad folder, site profile and database', async () => {
    const shell = new Shell(ANY_PORT);
    shell.makeFolder('data/sites');
    for (const file of ['library', 'scraper.db', 'sites/bad.yaml']) writeFileSync(shell.path('data', file), 'not this');
    expect((await examine(shell)).failed).toEqual([
      expect.stringMatching(/^Library.*LIBRARY_PATH/),
      expect.stringMatching(/^Site profiles: bad.yaml/),
      expect.stringMatching(/^Database.*restore/),
    ]);
  });

  it('reads a database, in use or not, and leaves it as it was', async () => {
    const server = await startProcess({ DATABASE_URL: '' });
    await server.register({ manga_url: 'comics.example/a', auto_sync_enabled: false });
    const shell = new Shell(ANY_PORT, server.folder);
    expect((await examine(shell)).passed.join()).toMatch(/sound, with 1 series.*A server is running/);

    await server.stop();
    const state = () => listFiles(shell.folder).map((file) => [file, readFileSync(shell.path(file), 'base64')]);
    const before = state();
    expect((await examine(shell)).code).toBe(0);
    expect(state()).toEqual(before);

    const { env } = await startUpstream(world);
    const asSite = new Shell({ ...ANY_PORT, ...env }, server.folder);
    expect((await examine(asSite)).failed).toEqual([expect.stringContaining('SWITCH_LIBRARY')]);
  });

  it("knows that an older worker's series need a site library", async () => {
    const shell = new Shell(ANY_PORT);
    shell.makeFolder('data');
    new Sqlite(shell.path('data', 'scraper.db'))
      .exec(readFileSync(new URL('../fixtures/older-worker.sql', import.meta.url), 'utf8'))
      .exec(
        `INSERT INTO manga_registry (id, manga_id, manga_url, source_domain, manga_slug, series_title)
        VALUES ('1', '1', 'https://comics.example/a', 'comics.example', 'a', 'A')`,
      )
      .close();
    expect((await examine(shell)).failed).toEqual([expect.stringContaining('synced to a site library')]);

    const { env } = await startUpstream(world);
    const { code, passed } = await examine(new Shell({ ...ANY_PORT, ...env }, shell.folder));
    expect(code).toBe(0);
    expect(passed.join()).toContain('upgrades it');
  });

  it('does not doubt a library that a module provides', async () => {
    const app = await startApp(
      { DATABASE_URL: '', PLAIN_LIBRARY_PATH: tempFolder() },
      { modules: [PlainLibraryModule] },
    );
    await app.register({ manga_url: 'https://comics.example/manga/salt/', auto_sync_enabled: false });
    await app.stop();
    const { code, passed } = await examine(new Shell(ANY_PORT, app.folder));
    expect([code, passed.join()]).toEqual([0, expect.stringContaining('is sound, with 1 series')]);
  });

  it("doubts an API whose 404 is a web page, but not the API's own 404", async () => {
    const { env } = await startUpstream(world);
    world.fault = ({ service }) => ({ backend: { status: 404, body: '<h1>Not found</h1>' } })[service];
    const { warnings } = await examine(new Shell({ ...ANY_PORT, ...env }));
    expect(warnings.filter((one) => one.includes('web page'))).toEqual([expect.stringContaining('BACKEND_API_URL')]);
  });

  it('asks each service with GET only, and names the setting to mend', async () => {
    const { env } = await startUpstream(world);
    const readers = await serve(world, 'readers', ({ path }) => (!path.endsWith('/absent') ? { json: {} } : undefined));
    const settings = {
      ...ANY_PORT,
      ...env,
      ...{ KOMGA_URL: readers, KOMGA_API_KEY: 'komga-secret', KOMGA_LIBRARY_ID: 'one' },
      ...{ KAVITA_URL: readers, KAVITA_API_KEY: 'kavita-secret', NOVU_API_URL: readers, NOVU_API_KEY: 'novu-secret' },
    };
    expect(await examine(new Shell(settings))).toMatchObject({ code: 0, failed: [] });
    expect(world.calls.map(({ method }) => method)).toEqual(Array(7).fill('GET'));

    world.fault = ({ service }) => ({ scraper: 'drop', backend: { body: '<h1>Welcome</h1>' } })[service];
    const mistakes = { UPLOADER_API_KEY: 'uploader-key,stale-secret', KOMGA_LIBRARY_ID: 'absent' };
    const result = await examine(new Shell({ ...settings, ...mistakes }));
    expect(result.failed).toEqual([
      expect.stringContaining('SCRAPER_BASE_URL'),
      expect.stringMatching(/key 2.*UPLOADER_API_KEY/),
      expect.stringMatching(/web page.*BACKEND_API_URL/),
      expect.stringContaining('KOMGA_LIBRARY_ID'),
    ]);
    expect(JSON.stringify(result)).not.toContain('-secret');
  });

  it('reports a PostgreSQL that does not answer, as migrate-to-postgres does, without its password', async () => {
    const { host } = new URL(await serve(world, 'not-postgres', () => undefined));
    const shell = new Shell({ ...ANY_PORT, DATABASE_URL: `postgres://worker:hidden-word@${host}/worker` });
    const { failed } = await examine(shell);
    expect(failed).toEqual([expect.stringMatching(/^Database.*DATABASE_URL/)]);
    const migration = await shell.run('migrate-to-postgres');
    expect(migration.code).toBe(1);
    expect(failed[0] + migration.stderr).not.toMatch(/hidden-word|\n +at /);
  });
});
