import { chownSync, copyFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import Sqlite from 'better-sqlite3';
import { startProcess } from '../support/process.js';
import { range } from '../support/upstream.js';
import { startWordPressSite } from '../support/wordpress.js';
import { until, world } from '../support/world.js';
import { preloading, Shell } from './shell.js';

const BATCH = 20;
const itAsRoot = process.getuid?.() === 0 ? it : it.skip;

async function setUp() {
  const server = await startProcess({ DATABASE_URL: '', PRIVATE_SOURCE_HOSTS: '127.0.0.2' });
  const shell = new Shell({}, server.folder);
  let added = 0;
  const addBatch = () => {
    const manga = range(1, BATCH).map(() => ({ manga_url: `comics.example/${added++}`, auto_sync_enabled: false }));
    return server.ok('POST', '/manga/bulk', { manga });
  };
  const total = async () => (await server.ok('GET', '/manga')).total;
  return { server, shell, addBatch, total };
}

function change(path, statement) {
  const database = new Sqlite(path);
  database.exec(statement);
  database.close();
}

const withHole = (bytes) => Buffer.from(bytes).fill(7, bytes.length - 8192, bytes.length - 4096);

describe('backup and restore', () => {
  it('restores whole a backup that was taken under load', async () => {
    const { server, shell, addBatch, total } = await setUp();
    const site = await startWordPressSite(world, { theme: 'madara', latency: { image: 300 } });
    const id = await server.register({ manga_url: site.addSeries({ slug: 'salt', chapters: range(1, 30) }).url });
    await until('a first chapter', () => server.books().length > 0);
    await addBatch();

    let isBackingUp = true;
    const backup = shell.run('backup', 'copy.db').finally(() => (isBackingUp = false));
    while (isBackingUp) await addBatch();
    expect((await backup).code).toBe(0);
    await addBatch();
    const totalAtCrash = await total();
    await server.stop('SIGKILL');

    const restored = await shell.json('restore', 'copy.db');
    expect(restored.code).toBe(0);
    expect(existsSync(shell.path('data', 'scraper.db-wal'))).toBe(false);
    expect(restored.series).toBeGreaterThan(BATCH);
    expect(restored.series).toBeLessThan(totalAtCrash);
    // Each batch is one transaction, so a consistent copy has no part of one.
    expect(restored.series % BATCH).toBe(1);

    await server.start();
    expect(await total()).toBe(restored.series);
    await server.waitForStatus(id);
    expect(server.books().map(({ number }) => number)).toEqual(range(1, 30));
    await server.stop();

    // What was kept aside includes the changes that the crash left in the log.
    expect(await shell.json('restore', restored.previous)).toMatchObject({ code: 0, series: totalAtCrash });
  }, 120_000);

  it('refuses while a server runs, and works on a new machine or over a ruined database', async () => {
    const { server, shell, addBatch, total } = await setUp();
    await addBatch();
    await shell.run('backup', 'copy.db');
    await addBatch();
    expect(await shell.json('restore', 'copy.db')).toEqual({ code: 1, error: expect.stringContaining('Stop it') });
    expect(await total()).toBe(2 * BATCH);
    expect(await new Shell().json('restore', shell.path('copy.db'))).toMatchObject({ series: BATCH, previous: null });

    await server.stop();
    writeFileSync(shell.path('data', 'scraper.db'), 'ruined');
    const { previous } = await shell.json('restore', 'copy.db');
    expect(readFileSync(previous, 'utf8')).toBe('ruined');
    await server.start();
    expect(await total()).toBe(BATCH);
  });

  it('refuses a file that is not a sound backup of ours, and changes nothing', async () => {
    const { server, shell, addBatch } = await setUp();
    await addBatch();
    await server.stop();
    await shell.run('backup', 'good.db');
    const good = readFileSync(shell.path('good.db'));
    writeFileSync(shell.path('empty'), '');
    writeFileSync(shell.path('text'), 'manga_url\n');
    writeFileSync(shell.path('packed'), gzipSync(good));
    writeFileSync(shell.path('cut'), good.subarray(0, good.length / 2));
    writeFileSync(shell.path('clipped'), good.subarray(0, -1));
    writeFileSync(shell.path('holed'), withHole(good));
    change(shell.path('foreign'), 'CREATE TABLE notes (text)');
    copyFileSync(shell.path('good.db'), shell.path('newer'));
    change(shell.path('newer'), `INSERT INTO scraper_worker_migrations (timestamp, name) VALUES (1, 'Future')`);

    const state = () => [readdirSync(shell.path('data')), readFileSync(shell.path('data', 'scraper.db'), 'base64')];
    const before = state();
    const reasons = {
      absent: 'no such file',
      data: 'not a file',
      'data/scraper.db': 'the database itself',
      empty: 'it is empty',
      text: 'not a SQLite database',
      packed: 'Unpack',
      cut: 'damaged',
      clipped: 'cut short',
      holed: 'damaged',
      foreign: 'not a scraper-worker database',
      newer: 'newer version',
    };
    for (const [file, reason] of Object.entries(reasons)) {
      expect(await shell.json('restore', file)).toEqual({ code: 1, error: expect.stringContaining(reason) });
    }
    expect(state()).toEqual(before);
  });

  it('replaces a file only with --force, and never the database', async () => {
    const { shell } = await setUp();
    writeFileSync(shell.path('notes'), 'mine');
    expect(await shell.json('backup', 'notes')).toEqual({ code: 1, error: expect.stringContaining('--force') });
    expect((await shell.run('backup', 'notes', '--force')).code).toBe(0);
    for (const file of ['data/scraper.db', 'data/scraper.db-wal']) {
      expect((await shell.json('backup', file, '--force')).error).toContain('the database itself');
    }
    expect((await new Shell().json('backup', 'copy.db')).error).toContain('There is no database');
  });

  it('does not replace a good backup with the copy of a damaged database', async () => {
    const { server, shell, addBatch } = await setUp();
    await addBatch();
    await server.stop();
    await shell.run('backup', 'good.db');
    const good = readFileSync(shell.path('good.db'));
    writeFileSync(shell.path('data', 'scraper.db'), withHole(good));

    const result = await shell.json('backup', 'good.db', '--force');
    expect(result).toEqual({ code: 1, error: expect.stringContaining('it is damaged') });
    expect(readFileSync(shell.path('good.db')).equals(good)).toBe(true);
  });

  it('leaves the database its latest changes if it cannot be replaced', async () => {
    const { server, shell, addBatch, total } = await setUp();
    await shell.run('backup', 'copy.db');
    await addBatch();
    await server.stop('SIGKILL');

    // As when a container has the file itself mounted.
    const nodeOptions = preloading(`import files from 'node:fs/promises';
      import { syncBuiltinESMExports } from 'node:module';
      const { rename } = files;
      files.rename = (from, to) => (to.endsWith('scraper.db') ? Promise.reject(new Error('EBUSY')) : rename(from, to));
      syncBuiltinESMExports();`);
    const result = await shell.start(['restore', 'copy.db'], { nodeOptions }).ended;
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('was not replaced') });
    await server.start();
    expect(await total()).toBe(BATCH);
  });

  itAsRoot("gives the new database and the old one to the server's user after sudo", async () => {
    const { server, shell } = await setUp();
    await shell.run('backup', 'copy.db');
    await server.stop('SIGKILL');
    chownSync(shell.path('data', 'scraper.db'), 1234, 1234);
    const { database, previous } = await shell.json('restore', 'copy.db');
    expect([database, previous, `${previous}-wal`].map((path) => statSync(path).uid)).toEqual([1234, 1234, 1234]);
  });

  it("points to PostgreSQL's own tools", async () => {
    const shell = new Shell({ DATABASE_URL: 'postgres:///unused' });
    expect(await shell.json('backup', 'a.db')).toEqual({ code: 1, error: expect.stringContaining('pg_dump') });
    expect(await shell.json('restore', 'a.db')).toEqual({ code: 1, error: expect.stringContaining('pg_restore') });
  });
});
