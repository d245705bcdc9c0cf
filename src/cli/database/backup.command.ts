import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf } from '../../common/text/text.js';
import { readEnvironment } from '../../config/environment.js';
import { Settings } from '../../config/settings.js';
import { backUpSqlite, USE_PG_DUMP } from '../../database/sqlite-backup.js';
import type { Invocation, Outcome } from '../command.js';
import { CommandError, EXIT, UsageError } from '../exit-codes.js';
import { COMPANION_ENDINGS, isSameFile, JOURNAL_ENDINGS, realPathOf } from './sqlite-files.js';

export async function run({ operands: [typed = ''], switches, output }: Invocation): Promise<Outcome> {
  if (typed === '-' || typed.endsWith('/')) throw new UsageError('backup needs the name of a file, such as copy.db.');
  const { databasePath, databaseUrl } = Settings.from(readEnvironment());
  if (databaseUrl) throw new CommandError(USE_PG_DUMP);
  if (!existsSync(databasePath)) {
    throw new CommandError(`There is no database at ${databasePath}. Use the server's folder, or set DATABASE_PATH.`);
  }

  const file = resolve(typed);
  assertMayWrite(file, realPathOf(databasePath), switches.has('force'));
  try {
    await backUpSqlite(databasePath, file);
  } catch (error) {
    throw new CommandError(`${databasePath} could not be backed up as ${file}: ${messageOf(error)}`);
  }
  output.result({ file, bytes: statSync(file).size }, `Backed the database up as ${file}`);
  return EXIT.ok;
}

function assertMayWrite(file: string, databasePath: string, mayReplace: boolean): void {
  if (['', '.lock', ...COMPANION_ENDINGS].some((ending) => isSameFile(file, databasePath + ending))) {
    throw new CommandError(`${file} is part of the database itself. Choose another name.`);
  }
  // SQLite would apply that journal to the copy, and ruin it.
  const journal = JOURNAL_ENDINGS.map((ending) => file + ending).find((path) => existsSync(path));
  if (journal) throw new CommandError(`${journal} belongs to another database of that name. Choose another name.`);
  if (!existsSync(file)) return;
  if (!statSync(file).isFile()) throw new CommandError(`${file} is not a file. Give a file's name, such as copy.db.`);
  if (!mayReplace) throw new CommandError(`${file} exists. Choose another name, or add --force to replace it.`);
}
