import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { DataSource } from 'typeorm';
import { type FileLock, tryLock } from '../common/files/file-lock.js';
import { entriesOf, keepPrivate } from '../common/files/files.js';
import { currentUser, ensureWritableFolder } from '../common/files/storage-errors.js';
import { lowest } from '../common/lists.js';
import { StartupError } from '../common/startup-error.js';
import { messageOf } from '../common/text/text.js';
import {
  ADDED_MIGRATIONS_TABLE,
  assertNoneIsNewer,
  migrate,
  type MigrationClass,
  MIGRATIONS,
  MIGRATIONS_TABLE,
  runAddedMigrations,
} from './migrations.js';
import type { EntityClass } from './reader.js';
import { backupFolderOf, backUpSqlite } from './sqlite-backup.js';
import { SqliteEngine } from './sqlite.engine.js';

/** Locks the database for this process, brings its schema up to date and connects to it. */
export async function openSqlite(
  path: string,
  entities: EntityClass<object>[],
  addedMigrations: MigrationClass[] = [],
): Promise<SqliteEngine> {
  ensureWritableFolder(dirname(path), 'DATABASE_PATH');
  const options = { type: 'better-sqlite3', database: path, entities } as const;
  const reader = new DataSource({ ...options, readonly: true });
  const writer = new DataSource({
    ...options,
    enableWAL: true,
    migrations: MIGRATIONS,
    migrationsTableName: MIGRATIONS_TABLE,
    // With less, a power cut could lose the note that a chapter is being created, or that a purge is owed.
    prepareDatabase: (connection: Sqlite.Database) => {
      connection.pragma('synchronous = FULL');
      // Savepoints would otherwise spill into temporary files.
      connection.pragma('temp_store = MEMORY');
    },
  });

  let lock: FileLock | undefined;
  const close = async (): Promise<void> => {
    for (const source of [reader, writer]) {
      if (source.isInitialized) await source.destroy();
    }
    lock?.close();
  };
  try {
    lock = lockDatabase(path);
    await assertNotEmptied(path);
    if (existsSync(path) && needsMigration(path, addedMigrations)) {
      const name = `before-upgrade-${new Date().toISOString().replace(/[:.]/g, '-')}.db`;
      await backUpSqlite(path, join(backupFolderOf(path), name), { evenIfDamaged: true });
    }
    await writer.initialize();
    await keepPrivate(['', '-wal', '-shm'].map((ending) => realpathSync(path) + ending));
    await migrate(writer);
    await runAddedMigrations(options, addedMigrations);
    await reader.initialize();
  } catch (error) {
    await close();
    if (error instanceof StartupError) throw error;
    throw new StartupError(`DATABASE_PATH: ${currentUser()} cannot open ${path}: ${messageOf(error)}`, {
      cause: error,
    });
  }
  return new SqliteEngine(writer, reader, close);
}

/** Starting afresh would hide the loss, and the library would seem to have no series. */
async function assertNotEmptied(path: string): Promise<void> {
  if (statSync(path, { throwIfNoEntry: false })?.size !== 0) return;
  const folder = backupFolderOf(path);
  const backups = (await entriesOf(folder))
    .map(({ name }) => join(folder, name))
    .filter((file) => file.endsWith('.db'));
  const newest = lowest(backups, (file) => [-statSync(file).mtimeMs]);
  if (newest) {
    throw new StartupError(
      `DATABASE_PATH: ${path} is empty, though it has backups. Run "scraper-worker restore ${newest}". To start afresh instead, delete the empty file.`,
    );
  }
}

export function lockDatabase(path: string): FileLock {
  const lock = tryLock(`${existsSync(path) ? realpathSync(path) : path}.lock`, 500);
  if (!lock) throw new StartupError(`Another server is already using ${path}. Stop it, or set another DATABASE_PATH.`);
  return lock;
}

/**
 * Whether the database has tables that a migration is about to change.
 * It uses a read-only connection, so that a database that is refused stays as it was.
 */
function needsMigration(path: string, added: MigrationClass[]): boolean {
  accessSync(path, constants.R_OK | constants.W_OK);
  const connection = new Sqlite(path, { readonly: true });
  try {
    const tables = connection.prepare<[], string>(`SELECT name FROM sqlite_master WHERE type = 'table'`).pluck().all();
    if (!tables.includes(MIGRATIONS_TABLE)) return tables.length > 0;
    const appliedIn = (table: string): string[] =>
      tables.includes(table) ? connection.prepare<[], string>(`SELECT name FROM ${table}`).pluck().all() : [];
    const [applied, appliedAdded] = [appliedIn(MIGRATIONS_TABLE), appliedIn(ADDED_MIGRATIONS_TABLE)];
    assertNoneIsNewer(applied, path);
    return (
      applied.length < MIGRATIONS.length ||
      added.some((Migration) => !appliedAdded.includes(new Migration().name ?? Migration.name))
    );
  } finally {
    connection.close();
  }
}
