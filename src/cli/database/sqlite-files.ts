import { existsSync, realpathSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { StartupError } from '../../common/startup-error.js';
import { lockDatabase } from '../../database/open-sqlite.js';

/** Beside a database, these hold changes that its own file does not have yet, or must lose again. */
export const JOURNAL_ENDINGS = ['-wal', '-journal'];
export const COMPANION_ENDINGS = [...JOURNAL_ENDINGS, '-shm'];

/** SQLite keeps a database's companions beside the file itself, not beside a link to it. */
export function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

export function isSameFile(path: string, otherPath: string): boolean {
  if (!existsSync(path) || !existsSync(otherPath)) return path === otherPath;
  const [one, other] = [statSync(path, { bigint: true }), statSync(otherPath, { bigint: true })];
  return one.dev === other.dev && one.ino === other.ino;
}

export async function removeDatabase(path: string): Promise<void> {
  for (const ending of ['', ...COMPANION_ENDINGS]) await rm(path + ending, { force: true });
}

/** Null while a server has the database. */
export function lockUnlessInUse(path: string): { close(): unknown } | null {
  try {
    return lockDatabase(path);
  } catch (error) {
    if (error instanceof StartupError) return null;
    throw error;
  }
}
