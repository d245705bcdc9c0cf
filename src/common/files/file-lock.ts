import Sqlite from 'better-sqlite3';
import { codeOf } from '../text/text.js';

export interface FileLock {
  close(): void;
}

/**
 * Null if another process has it. Node has no file locks of its own, so this is SQLite's, which the system drops when
 * its process ends, however it ends. No stale lock is ever left.
 */
export function tryLock(path: string, waitMs = 0): FileLock | null {
  const lock = new Sqlite(path, { timeout: waitMs });
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN EXCLUSIVE');
    return lock;
  } catch (error) {
    lock.close();
    if (codeOf(error) === 'SQLITE_BUSY') return null;
    throw error;
  }
}
