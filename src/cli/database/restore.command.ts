import { existsSync } from 'node:fs';
import { chown, copyFile, mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { finishPart, keepPrivate } from '../../common/files/files.js';
import { ensureWritableFolder } from '../../common/files/storage-errors.js';
import { messageOf } from '../../common/text/text.js';
import { readEnvironment } from '../../config/environment.js';
import { Settings } from '../../config/settings.js';
import { backupFolderOf } from '../../database/sqlite-backup.js';
import type { Invocation, Outcome } from '../command.js';
import { CommandError, EXIT } from '../exit-codes.js';
import { makeCheckedCopy } from './checked-copy.js';
import {
  COMPANION_ENDINGS,
  isSameFile,
  JOURNAL_ENDINGS,
  lockUnlessInUse,
  realPathOf,
  removeDatabase,
} from './sqlite-files.js';

const ROOT_UID = 0;

export async function run({ operands: [typed = ''], output }: Invocation): Promise<Outcome> {
  const { databasePath, databaseUrl } = Settings.from(readEnvironment());
  if (databaseUrl) {
    const example = 'pg_restore --clean --if-exists --dbname="$DATABASE_URL" FILE';
    throw new CommandError(`The data is in PostgreSQL. Stop every server and use pg_restore, as in: ${example}`);
  }
  const [file, database] = [resolve(typed), realPathOf(databasePath)];
  if (isSameFile(file, database)) throw new CommandError(`${file} is the database itself. Name a backup of it.`);
  ensureWritableFolder(dirname(database), 'DATABASE_PATH');

  const copy = await makeCheckedCopy(file, dirname(database));
  let previous: string | null;
  try {
    previous = await replace(database, copy.path, backupFolderOf(databasePath));
  } catch (error) {
    await removeDatabase(copy.path);
    throw error instanceof CommandError ? error : new CommandError(`${database} was not replaced: ${messageOf(error)}`);
  }

  const lines = [
    `Restored ${copy.series} series to ${database}`,
    previous && `The old database is kept as ${previous}`,
    copy.needsUpgrade && 'The backup is from an older version, and the next start upgrades it.',
  ];
  output.result({ database, series: copy.series, previous }, lines.filter(Boolean).join('\n'));
  return EXIT.ok;
}

/** Gives the place where the old database is kept, if there was one. */
async function replace(database: string, copy: string, backupFolder: string): Promise<string | null> {
  const lock = lockUnlessInUse(database);
  if (!lock) throw new CommandError(`A server is using ${database}. Stop it, and restore again. Nothing was changed.`);
  try {
    const previous = existsSync(database) ? await keepAside(database, backupFolder) : null;
    const kept = previous ? ['', ...JOURNAL_ENDINGS].map((ending) => previous + ending) : [];
    await handOver([copy, `${database}.lock`, backupFolder, ...kept], previous ? database : dirname(database));
    await keepPrivate([copy]);
    await swapIn(copy, database);
    return previous;
  } finally {
    lock.close();
  }
}

/** The old journal must be gone before the new file is there, and back if the old file stays: it has its latest changes. */
async function swapIn(copy: string, database: string): Promise<void> {
  const moved: string[] = [];
  try {
    for (const path of COMPANION_ENDINGS.map((ending) => database + ending).filter(existsSync)) {
      await rename(path, `${path}.old`);
      moved.push(path);
    }
    await finishPart(copy, database);
  } catch (error) {
    for (const path of moved) await rename(`${path}.old`, path);
    throw error;
  }
  for (const path of moved) await rm(`${path}.old`);
}

/** Byte for byte and with its journal, since it may be too damaged for SQLite to copy. */
async function keepAside(database: string, backupFolder: string): Promise<string> {
  await mkdir(backupFolder, { recursive: true });
  const aside = join(backupFolder, `before-restore-${new Date().toISOString().replace(/[:.]/g, '-')}.db`);
  for (const ending of ['', ...JOURNAL_ENDINGS].filter((one) => existsSync(database + one))) {
    await copyFile(database + ending, aside + ending);
    await keepPrivate([aside + ending]);
    const kept = await open(aside + ending);
    await kept.sync().catch(() => undefined);
    await kept.close();
  }
  return aside;
}

/** After `sudo`, the server's own user must still be able to write what was made here. */
async function handOver(paths: string[], toOwnerOf: string): Promise<void> {
  if (process.getuid?.() !== ROOT_UID) return;
  const { uid, gid } = await stat(toOwnerOf);
  // Some of them may not exist, and some shares have no owners.
  for (const path of paths) await chown(path, uid, gid).catch(() => undefined);
}
