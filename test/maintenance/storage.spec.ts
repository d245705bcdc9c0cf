import { execFileSync } from 'node:child_process';
import {
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import Sqlite from 'better-sqlite3';
import { DAY_MS } from '../../src/common/time/clock.js';
import { Database } from '../../src/database/database.js';
import { Sql } from '../../src/database/sql.js';
import { Backups } from '../../src/maintenance/backups.js';
import { Cleanup } from '../../src/maintenance/cleanup.js';
import { startWithSite } from '../support/app.js';
import { serve } from '../support/http.js';
import { startProcess } from '../support/process.js';
import { range } from '../support/upstream.js';
import { startWordPressSite } from '../support/wordpress.js';
import { afterTest, callsTo, tempFolder, until, world } from '../support/world.js';

const serviceOf = async (app, key) => (await app.ok('GET', '/overview')).services.find((one) => one.key === key);
const untilState = (app, key, state) =>
  until(`${key} to be ${state}`, () => serviceOf(app, key).then((one) => one.state === state && one));

async function start(settings = {}) {
  const { app, site } = await startWithSite({
    DATABASE_URL: '',
    DATABASE_PATH: join(tempFolder(), 'scraper.db'),
    ...settings,
  });
  const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1] });
  const { id } = await app.sync({ manga_url: series.url });
  return {
    app,
    site,
    series,
    id,
    path: app.env.DATABASE_PATH,
    backups: join(dirname(app.env.DATABASE_PATH), 'backups'),
  };
}

describe('the database', () => {
  it('is down while it is full, and its events are sent afterwards', async () => {
    const { app, site } = await start();
    await app.ok('POST', '/webhooks/subscriptions', {
      url: await serve(world, 'receiver', () => ({ json: {} })),
      events: ['service.down', 'service.recovered'],
    });
    const limitPages = (count) => app.get(Database).write((tx) => tx.rows(new Sql(`PRAGMA max_page_count = ${count}`)));
    await limitPages(1);
    await app.call('POST', '/manga', { manga_url: site.addSeries({ slug: 'owl', chapters: range(1, 40) }).url });
    expect((await untilState(app, 'database', 'down')).reason).toContain('full disk');

    await limitPages(1_000_000);
    await untilState(app, 'database', 'up');
    const told = () => callsTo(({ service }) => service === 'receiver').map(({ body }) => body.type);
    await until('both events', () => told().length === 2);
    expect(told()).toEqual(['service.down', 'service.recovered']);
  });

  it('fails health with the remedy once it is deleted', async () => {
    const { app, path } = await start();
    rmSync(path);
    const { status, json } = await app.call('GET', '/health');
    expect([status, json.details.database.message]).toEqual([503, expect.stringMatching(/deleted.*restore/)]);
    expect((await serviceOf(app, 'database')).state).toBe('down');
  });

  it('fails health with the remedy once a damaged table is met', async () => {
    const { app, id, path } = await start();
    await app.stop();
    const database = new Sqlite(path);
    const page = database.prepare(`SELECT rootpage FROM sqlite_master WHERE name = 'chapters'`).pluck().get();
    database.close();
    writeFileSync(path, readFileSync(path).fill(0, (page - 1) * 4096, page * 4096));
    await app.start();
    await app.call('GET', `/manga/${id}/chapters`);
    const { status, json } = await app.call('GET', '/health');
    expect([status, json.details.database.message]).toEqual([503, expect.stringMatching(/damaged.*restore/)]);
    expect((await app.call('GET', '/metrics')).text).toContain('service_up{service="database"} 0');
  });

  it('is for its owner alone, and refuses to start when emptied beside a backup', async () => {
    const { app, path } = await start();
    expect([path, `${path}-wal`].map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600]);
    await app.get(Backups).makeNightlyIfDue();
    await app.stop();
    truncateSync(path);
    await expect(app.start()).rejects.toThrow(/is empty.*restore .*nightly-/);
  });
});

it('shows a failed backup until one succeeds, and keeps BACKUPS_KEPT of them', async () => {
  const { app, backups } = await start({ BACKUPS_KEPT: 2 });
  writeFileSync(backups, 'in the way');
  await expect(app.get(Backups).makeNightlyIfDue()).rejects.toThrow('EEXIST');
  expect((await app.call('GET', '/metrics')).text).toContain('service_up{service="backups"} 0');

  rmSync(backups);
  for (let day = 0; day < 3; day++) {
    await app.get(Backups).makeNightlyIfDue();
    app.clock.advance(DAY_MS);
  }
  expect([(await serviceOf(app, 'backups')).state, readdirSync(backups).length]).toEqual(['up', 2]);
});

it("removes a deleted series' cover, and no other", async () => {
  const { app, site, id, path } = await start();
  await app.sync({ manga_url: site.addSeries({ slug: 'owl', chapters: [1] }).url });
  await app.ok('DELETE', `/manga/${id}`);
  const covers = () => readdirSync(join(dirname(path), 'covers')).length;
  expect(covers()).toBe(2);
  await app.get(Cleanup).run();
  expect(covers()).toBe(1);
});

describe('a library that hangs', () => {
  /** Opening a named pipe blocks its thread, as a dead share does. Gives the way to end that. */
  function hang(folder) {
    const pipe = join(folder, 'Chapter 9.cbz');
    mkdirSync(folder, { recursive: true });
    execFileSync('mkfifo', [pipe]);
    let isHanging = true;
    const free = () => {
      if (!isHanging) return;
      isHanging = false;
      const writer = openSync(pipe, 'r+');
      rmSync(pipe);
      closeSync(writer);
    };
    afterTest(free);
    return free;
  }

  it('is an outage, leaves threads for other files, and ends by itself', async () => {
    const { app, site, series, id } = await start({ LIBRARY_TIMEOUT_MS: 500, CIRCUIT_BREAKER_RESET_MS: 100 });
    const ids = [id];
    for (const slug of ['a', 'b', 'c', 'd']) {
      ids.push((await app.sync({ manga_url: site.addSeries({ slug, chapters: [1] }).url })).id);
    }
    const frees = ['Crow', 'a', 'b', 'c', 'd'].map((name) => hang(join(app.env.LIBRARY_PATH, name)));
    series.release(2);
    for (const one of ids) await app.ok('POST', `/manga/${one}/force-scan`);
    expect((await untilState(app, 'library-folder', 'down')).reason).toContain('has not answered');
    expect((await app.call('GET', '/backup')).status).toBe(200);

    for (const free of frees) free();
    await until('the chapter', () => app.books().length === 6);
    await untilState(app, 'library-folder', 'up');
  });

  it('does not keep the process from ending', async () => {
    const site = await startWordPressSite(world, { theme: 'madara' });
    const server = await startProcess({ PRIVATE_SOURCE_HOSTS: site.domain, LIBRARY_TIMEOUT_MS: 500 });
    const { id } = await server.sync({ manga_url: site.addSeries({ slug: 'crow', chapters: [1] }).url });
    hang(join(server.env.LIBRARY_PATH, 'crow'));
    await server.ok('POST', `/manga/${id}/force-scan`);
    await untilState(server, 'library-folder', 'down');
    expect(await server.stop()).toBeNull();
  });
});
