import { randomBytes } from 'node:crypto';
import { mkdir, open, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { finishPart } from '../common/files/files.js';
import { assertUndamaged } from './sqlite-check.js';

export const USE_PG_DUMP =
  'The data is in PostgreSQL. Back it up with pg_dump, as in: pg_dump --format=custom --file=FILE "$DATABASE_URL"';

export function backupFolderOf(databasePath: string): string {
  return join(dirname(databasePath), 'backups');
}

/**
 * Writes a consistent copy as one file, while others go on writing. It appears whole or not at all.
 * @throws DamagedDatabaseError, since SQLite copies damage without a word, and the copy would push a good one out.
 */
export async function backUpSqlite(
  databasePath: string,
  target: string,
  { evenIfDamaged = false } = {},
): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  const part = join(dirname(target), `.backup-${randomBytes(6).toString('hex')}.part`);
  const source = new Sqlite(databasePath, { readonly: true, fileMustExist: true });
  try {
    // For the owner only, since it holds the subscriptions' secrets.
    await (await open(part, 'wx', 0o600)).close();
    // An open read pins one moment. Without it, the copy would start again at every write.
    source.exec('BEGIN; SELECT COUNT(*) FROM sqlite_master');
    await source.backup(part);
    const copy = new Sqlite(part);
    copy.pragma('journal_mode = DELETE');
    copy.close();
    if (!evenIfDamaged) await assertUndamaged(part);
    await finishPart(part, target);
  } finally {
    source.close();
    await rm(part, { force: true });
  }
}
