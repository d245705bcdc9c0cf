import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import Sqlite from 'better-sqlite3';
import { openSqlite } from '../../src/database/open-sqlite.js';
import { ENTITIES } from '../../src/entities.js';
import { createApp } from '../support/app.js';
import { is, startUpstream } from '../support/upstream.js';
import { afterTest, callsTo, tempFolder, world } from '../support/world.js';

const OLDER_SCHEMA = readFileSync(new URL('../fixtures/older-worker.sql', import.meta.url), 'utf8');
const newPath = () => join(tempFolder(), 'scraper.db');

function withFile(path, use) {
  mkdirSync(dirname(path), { recursive: true });
  const connection = new Sqlite(path);
  try {
    return use(connection);
  } finally {
    connection.close();
  }
}

async function open(path) {
  const engine = await openSqlite(path, ENTITIES);
  afterTest(() => engine.close());
  return engine;
}

it.each([
  { name: 'a new database', schema: '' },
  { name: "an older worker's", schema: OLDER_SCHEMA },
])('migrates $name to what the entities say, in WAL mode', async ({ schema }) => {
  const path = newPath();
  if (schema) withFile(path, (db) => db.exec(schema));
  const { dataSource } = await open(path);
  expect((await dataSource.driver.createSchemaBuilder().log()).upQueries.map(({ query }) => query)).toEqual([]);
  expect(await dataSource.query('PRAGMA journal_mode')).toEqual([{ journal_mode: 'wal' }]);
});

it('keeps the names of the columns that an older worker had', async () => {
  const { dataSource } = await open(newPath());
  for (const table of ['manga_registry', 'manga_sync_tasks', 'source_domains']) {
    const query = `SELECT name FROM pragma_table_info('${table}')`;
    const older = withFile(newPath(), (db) => db.exec(OLDER_SCHEMA).prepare(query).all());
    expect(await dataSource.query(query)).toEqual(expect.arrayContaining(older));
  }
});

it('refuses a database from a newer version, and leaves it untouched', async () => {
  const path = newPath();
  await (await open(path)).close();
  withFile(path, (db) =>
    db.exec(`INSERT INTO scraper_worker_migrations (timestamp, name) VALUES (9, 'FromTheFuture9')`),
  );
  const before = readFileSync(path);
  await expect(open(path)).rejects.toThrow(/newer version.*FromTheFuture9/);
  expect(readFileSync(path).equals(before)).toBe(true);
});

it('names the setting when the file is no database, or its folder cannot be made', async () => {
  const path = newPath();
  writeFileSync(path, 'Not a database, but long enough to be taken for the header of one.'.repeat(5));
  await expect(open(path)).rejects.toThrow(/DATABASE_PATH: uid \d+ cannot open/);
  await expect(open(join(path, 'below', 'scraper.db'))).rejects.toThrow(/DATABASE_PATH: uid \d+ must be able/);
});

describe("an older worker's database", () => {
  async function takeOver(rows, extraSql = '') {
    const upstream = await startUpstream(world);
    const app = await createApp({ ...upstream.env, DATABASE_PATH: newPath(), DATABASE_URL: '' });
    const series = {};
    withFile(app.env.DATABASE_PATH, (db) => {
      db.exec(OLDER_SCHEMA);
      for (const { id, ...columns } of rows) {
        series[id] = upstream.addSeries({ slug: id, chapters: [1, 2], have: [1] });
        const row = { id, ...series[id].body, source_domain: 'comics.example', manga_slug: id, ...columns };
        const names = Object.keys(row);
        db.prepare(`INSERT INTO manga_registry (${names}) VALUES (${names.map(() => '?')})`).run(Object.values(row));
      }
      db.exec(extraSql);
    });
    return { app, series };
  }

  it('keeps its series and domains, and reads both spellings of time as UTC', async () => {
    const row = {
      id: 'kept',
      series_title: 'École',
      priority: 4,
      check_interval_minutes: 60,
      backend_chapter_count: 1,
      created_at: '2026-02-21 10:00:00',
      last_scanned_at: '2026-02-21T11:00:00.000Z',
      next_scan_at: '2999-01-01 00:00:00',
    };
    const { app } = await takeOver(
      [row, { id: 'off', auto_sync_enabled: 0, next_scan_at: '2020-01-01 00:00:00' }],
      `INSERT INTO source_domains (domain, delay_between_chapters_ms, is_active, notes) VALUES ('WWW.Slow.example', 5000, 0, 'Slow')`,
    );
    await app.start();
    await app.restart();
    expect(await app.detail('kept')).toMatchObject({
      ...row,
      status: 'idle',
      auto_sync_enabled: true,
      created_at: '2026-02-21T10:00:00.000Z',
      next_scan_at: '2999-01-01T00:00:00.000Z',
    });
    expect(await app.detail('off')).toMatchObject({ auto_sync_enabled: false, next_scan_at: null });
    expect((await app.ok('GET', '/manga?title=école')).total).toBe(1);
    expect(await app.ok('GET', '/domains/slow.example')).toMatchObject({
      delay_between_chapters_ms: 5000,
      is_active: false,
      notes: 'Slow',
    });
    expect(world.calls).toEqual([]);
  });

  it('has the series that were mid-work, failed or due scanned again', async () => {
    const later = '2999-01-01 00:00:00';
    const { app, series } = await takeOver(
      [
        { id: 'scanning', status: 'scanning', next_scan_at: later },
        { id: 'syncing', status: 'syncing', sync_progress_total: 9, sync_progress_completed: 4, auto_sync_enabled: 0 },
        { id: 'failed', status: 'error', last_error: 'Timed out', consecutive_failures: 2, next_scan_at: later },
        { id: 'due', next_scan_at: '2020-01-01 00:00:00' },
        { id: 'never' },
      ],
      `INSERT INTO manga_sync_tasks (id, manga_registry_id, chapter_url, chapter_number, status)
        VALUES ('task', 'syncing', 'https://comics.example/1', 1, 'uploading')`,
    );
    await app.start();
    for (const id of Object.keys(series)) {
      expect(await app.waitForStatus(id)).toMatchObject({ consecutive_failures: 0, sync_progress: { total: 1 } });
      expect(series[id].published()).toEqual([1, 2]);
    }
    expect(callsTo(is.upload)).toHaveLength(5);
  });

  it('shows a series whose URL is unusable as an error that can be corrected', async () => {
    const { app, series } = await takeOver([{ id: 'broken', manga_url: 'ftp://comics.example/a' }]);
    await app.start();
    expect(await app.detail('broken')).toMatchObject({
      status: 'error',
      last_error: expect.stringMatching(/manga_url/),
    });
    await app.update('broken', { manga_url: series.broken.url, auto_sync_enabled: true });
    expect((await app.waitForStatus('broken')).backend_chapter_count).toBe(2);
  });

  it('has its job tables renamed, whatever their shape', async () => {
    const tables = ['pipeline_jobs', 'sync_jobs', 'sync_chapter_tasks', 'pending_sync_queue'];
    const create = (table) => `CREATE TABLE ${table} (odd TEXT); INSERT INTO ${table} VALUES ('kept');`;
    const { app } = await takeOver([], tables.map(create).join(''));
    await app.start();
    await app.stop();
    for (const table of tables) {
      const rows = withFile(app.env.DATABASE_PATH, (db) => db.prepare(`SELECT * FROM legacy_${table}`).all());
      expect(rows).toEqual([{ odd: 'kept' }]);
    }
  });

  it('is not synced into a folder when the settings for the site are missing', async () => {
    const { app } = await takeOver([{ id: 'kept' }]);
    await expect(app.start({ UPLOADER_BASE_URL: '', BACKEND_API_URL: '' })).rejects.toThrow(/SWITCH_LIBRARY/);
  });
});
