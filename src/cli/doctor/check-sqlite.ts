import { accessSync, constants, existsSync, statSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { currentUser } from '../../common/files/storage-errors.js';
import { PRODUCT_NAME } from '../../common/product.js';
import { StartupError } from '../../common/startup-error.js';
import { codeOf, messageOf } from '../../common/text/text.js';
import type { Settings } from '../../config/settings.js';
import { backupFolderOf } from '../../database/sqlite-backup.js';
import { readStoredText } from '../../database/stored-value.js';
import { describeMismatch, SWITCH_REMEDY } from '../../sync/index.js';
import { inspectDatabase } from '../database/inspect-database.js';
import { JOURNAL_ENDINGS, realPathOf } from '../database/sqlite-files.js';
import { failed, type Finding, ok } from './finding.js';

const NAME = 'Database';

export function checkSqlite(settings: Settings): Finding {
  const path = realPathOf(settings.databasePath);
  if (!existsSync(path)) return ok(NAME, `${path} will be created at the first start.`);
  if (!statSync(path).isFile()) return failed(NAME, `${path} is not a file.`, "Set DATABASE_PATH to a file's path.");
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
  } catch (error) {
    const message = `${currentUser()} cannot write ${path} (${codeOf(error) ?? messageOf(error)}).`;
    return failed(NAME, message, 'Give this user the file (chown), or run as the user who owns it.');
  }

  try {
    return examine(path, settings);
  } catch (error) {
    if (error instanceof StartupError) return failed(NAME, error.message, `Install the newer ${PRODUCT_NAME} again.`);
    const remedy = `Check DATABASE_PATH, or run "${PRODUCT_NAME} restore" on a file from ${backupFolderOf(settings.databasePath)}.`;
    return failed(NAME, `${path} cannot be used: ${messageOf(error)}.`, remedy);
  }
}

function examine(path: string, settings: Settings): Finding {
  // To leave no trace: a read-only connection leaves new journal files behind, and any other folds old ones in.
  const hasJournal = JOURNAL_ENDINGS.some((ending) => existsSync(path + ending));
  const connection = new Sqlite(path, { readonly: hasJournal, fileMustExist: true });
  try {
    connection.pragma('query_only = ON');
    const isEmpty = connection.prepare('SELECT 1 FROM sqlite_master').get() === undefined;
    if (isEmpty) return ok(NAME, `${path} is empty, and will be set up at the next start.`);

    const { series, needsUpgrade } = inspectDatabase(connection, path);
    const mismatch = series > 0 && libraryMismatch(connection, settings);
    if (mismatch) return mismatch;
    const sound = `${path} is sound, with ${series} series.`;
    return ok(NAME, needsUpgrade ? `${sound} The next start backs it up and upgrades it.` : sound);
  } finally {
    connection.close();
  }
}

function libraryMismatch(connection: Sqlite.Database, { backendUrl, switchLibrary }: Settings): Finding | undefined {
  const before = libraryKindOf(connection);
  const now = backendUrl ? 'site' : 'folder';
  // Only the server knows whether a module provides a library of another kind.
  const isBuiltIn = before === 'site' || before === 'folder';
  if (!isBuiltIn || before === now || switchLibrary) return undefined;
  return failed(NAME, `Its ${describeMismatch(before, now)}`, SWITCH_REMEDY);
}

function libraryKindOf(connection: Sqlite.Database): string | undefined {
  const kind = readStoredText(connection, 'library_kind');
  // An older worker has no stored values, and publishes only to a site.
  return kind === null ? 'site' : kind;
}
