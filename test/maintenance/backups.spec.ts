import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import Sqlite from 'better-sqlite3';
import { DAY_MS, HOUR_MS } from '../../src/common/time/clock.js';
import { Backups } from '../../src/maintenance/backups.js';
import { startApp, startWithUpstream } from '../support/app.js';
import { is, range } from '../support/upstream.js';
import { API_KEY, holdCalls, tempFolder, untilCalls } from '../support/world.js';

const MANUAL = { manga_url: 'https://comics.example/manga/salt/', auto_sync_enabled: false };

/** Backups are of SQLite, whichever database the other tests use. */
const onSqlite = () => ({ DATABASE_URL: '', DATABASE_PATH: join(tempFolder(), 'scraper.db') });
const backupFolderOf = (app) => join(dirname(app.env.DATABASE_PATH), 'backups');

/** A server that does not happen to use the index runs on unaware. */
function damageIndex(path, name) {
  const database = new Sqlite(path);
  const page = database.prepare('SELECT rootpage FROM sqlite_master WHERE name = ?').pluck().get(name);
  const pageSize = database.pragma('page_size', { simple: true });
  database.close();
  writeFileSync(path, readFileSync(path).fill(0, (page - 1) * pageSize, page * pageSize));
}

describe('a downloaded backup', () => {
  it('taken in the middle of a sync gives a server that finishes it, and doubles nothing', async () => {
    const { app, upstream } = await startWithUpstream(onSqlite());
    const series = upstream.addSeries({ slug: 'busy', chapters: range(1, 12) });
    const release = holdCalls((call) => is.upload(call) && call.body.chapter_number === 12);
    const id = await app.register(series.body);
    await untilCalls(is.create, 2);
    const response = await fetch(`${app.url}/backup`, { headers: { 'x-api-key': API_KEY } });
    const restored = onSqlite();
    writeFileSync(restored.DATABASE_PATH, Buffer.from(await response.arrayBuffer()));
    expect([response.headers.get('content-type'), readdirSync(backupFolderOf(app))]).toEqual([
      'application/vnd.sqlite3',
      [],
    ]);
    await app.stop();
    release();

    await app.start(restored);
    expect((await app.waitForStatus(id)).sync_progress).toEqual({ total: 12, completed: 12, failed: 0 });
    expect(series.published()).toEqual(range(1, 12));
  });
});

describe('nightly backups', () => {
  async function startAtNoon(settings = {}) {
    const app = await startApp({ ...onSqlite(), TZ: 'UTC', ...settings });
    app.clock.jump(Date.parse('2026-02-10T12:00Z') - app.clock.now());
    const folder = backupFolderOf(app);
    mkdirSync(folder, { recursive: true });
    const namesAfter = async (ms) => {
      app.clock.advance(ms);
      await app.get(Backups).makeNightlyIfDue();
      return readdirSync(folder).sort();
    };
    return { app, folder, namesAfter };
  }

  it('are made once for each day of the zone, for the owner only, and not of an empty registry', async () => {
    const { app, folder, namesAfter } = await startAtNoon({ TZ: 'Asia/Jakarta' });
    expect(await namesAfter(0)).toEqual([]);
    const id = await app.register(MANUAL);
    expect(await namesAfter(0)).toEqual(['nightly-2026-02-10.db']);
    const path = join(folder, 'nightly-2026-02-10.db');
    const { ino, mode } = statSync(path);
    await namesAfter(4 * HOUR_MS);
    expect([statSync(path).ino, mode & 0o777]).toEqual([ino, 0o600]);
    expect(await namesAfter(2 * HOUR_MS)).toEqual(['nightly-2026-02-10.db', 'nightly-2026-02-11.db']);

    await app.restart({ DATABASE_PATH: path });
    expect((await app.detail(id)).manga_url).toBe(MANUAL.manga_url);
  });

  it('keep the last seven, leave other files alone, and clear away what a crash left', async () => {
    const { app, folder, namesAfter } = await startAtNoon();
    await app.register(MANUAL);
    for (const name of ['mine.db', '.backup-0123456789ab.part']) {
      writeFileSync(join(folder, name), '');
      utimesSync(join(folder, name), 0, 0);
    }
    for (let night = 0; night < 8; night++) await namesAfter(DAY_MS);
    expect(await namesAfter(DAY_MS)).toEqual(['mine.db', ...range(13, 19).map((day) => `nightly-2026-02-${day}.db`)]);
  });

  it('are not pushed out by copies of a damaged database, which cannot be downloaded either', async () => {
    const { app, folder, namesAfter } = await startAtNoon();
    await app.register(MANUAL);
    const good = await namesAfter(0);
    await app.stop();
    damageIndex(app.env.DATABASE_PATH, 'ix_tasks_series');
    await app.start();

    await expect(namesAfter(DAY_MS)).rejects.toThrow('not backed up: it is damaged');
    const { status, json } = await app.call('GET', '/backup');
    expect([status, json.error]).toEqual([500, expect.stringContaining('it is damaged')]);
    expect(readdirSync(folder)).toEqual(good);
  });
});
