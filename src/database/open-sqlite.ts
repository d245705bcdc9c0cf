import { accessSync, constants, existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { DataSource } from 'typeorm';
import { MIGRATIONS } from '../../migrations/index.js';
import { ensureWritableFolder } from '../common/files/storage-errors.js';
import { StartupError } from '../common/startup-error.js';
import { codeOf, messageOf } from '../common/text/text.js';
import type { Connections } from './database.js';
import type { EntityClass } from './reader.js';

const MIGRATIONS_TABLE = 'scraper_worker_migrations';

/** Locks the database for this process, brings its schema up to date and connects to it. */
export async function openSqlite(path: string, entities: EntityClass<object>[]): Promise<Connections> {
  ensureWritableFolder(dirname(path), 'DATABASE_PATH');
  const options = { type: 'better-sqlite3', database: path, entities, statementCacheSize: 500 } as const;
  const reader = new DataSource({ ...options, readonly: true });
  const writer = new DataSource({
    ...options,
    enableWAL: true,
    migrations: MIGRATIONS,
    migrationsTableName: MIGRATIONS_TABLE,
    // With less, a power cut could lose the note that a chapter is being created, or that a purge is owed.
    prepareDatabase: (connection: Sqlite.Database) => void connection.pragma('synchronous = FULL'),
  });

  let lock: Sqlite.Database | undefined;
  const close = async (): Promise<void> => {
    for (const source of [reader, writer]) {
      if (source.isInitialized) await source.destroy();
    }
    lock?.close();
  };
  try {
    lock = lockDatabase(path);
    if (existsSync(path)) assertUsable(path);
    await writer.initialize();
    await writer.runMigrations({ transaction: 'all' });
    await reader.initialize();
  } catch (error) {
    await close();
    if (error instanceof StartupError) throw error;
    const user = `uid ${process.getuid?.() ?? 'unknown'}`;
    throw new StartupError(`DATABASE_PATH: ${user} cannot open ${path}: ${messageOf(error)}`, { cause: error });
  }
  return { reader, writer, close };
}

/** The system drops SQLite's lock when its process ends, however it ends, so no stale lock is ever left. */
function lockDatabase(path: string): Sqlite.Database {
  const lock = new Sqlite(`${existsSync(path) ? realpathSync(path) : path}.lock`, { timeout: 500 });
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN EXCLUSIVE');
    return lock;
  } catch (error) {
    lock.close();
    if (codeOf(error) !== 'SQLITE_BUSY') throw error;
    throw new StartupError(`Another server is already using ${path}. Stop it, or set another DATABASE_PATH.`);
  }
}

/** Looks through a read-only connection, so that a database that is refused stays as it was. */
function assertUsable(path: string): void {
  accessSync(path, constants.R_OK | constants.W_OK);
  const connection = new Sqlite(path, { readonly: true });
  try {
    if (!connection.prepare('SELECT 1 FROM sqlite_master WHERE name = ?').get(MIGRATIONS_TABLE)) return;
    const applied = connection.prepare<[], string>(`SELECT name FROM ${MIGRATIONS_TABLE}`).pluck().all();
    const unknown = applied.find((name) => !MIGRATIONS.some((migration) => migration.name === name));
    if (unknown === undefined) return;
    throw new StartupError(
      `${path} was written by a newer version (it has the migration ${unknown}). ` +
        'It was left untouched. Upgrade, or restore a backup made with this version.',
    );
  } finally {
    connection.close();
  }
}
