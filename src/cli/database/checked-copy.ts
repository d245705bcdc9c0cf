import { createReadStream, existsSync } from 'node:fs';
import { chmod, open } from 'node:fs/promises';
import Sqlite from 'better-sqlite3';
import { saveStream, writePart } from '../../common/files/files.js';
import { StartupError } from '../../common/startup-error.js';
import { codeOf, messageOf } from '../../common/text/text.js';
import { CommandError } from '../exit-codes.js';
import { type DatabaseFacts, inspectDatabase } from './inspect-database.js';
import { realPathOf, removeDatabase } from './sqlite-files.js';

const SQLITE_START = 'SQLite format 3\0';
const DAMAGED = 'it is damaged or cut short';
const HEADER_BYTES = 100;
const PAGE_SIZE_AT = 16;
/** The header's byte that says how changes are journalled, and its value for a write-ahead log. */
const [JOURNAL_MODE_AT, WRITE_AHEAD] = [18, 2];

/** How other files that get taken for a backup begin. */
const MISTAKES = [
  {
    starts: ['\x1f\x8b', 'PK\x03\x04', '\x28\xb5\x2f\xfd', '\xfd7zXZ', 'BZh'],
    problem: 'it is packed. Unpack it first',
  },
  { starts: ['PGDMP'], problem: 'it is a PostgreSQL dump, which pg_restore reads' },
  {
    starts: ['{"success":false'],
    problem: "it holds the server's refusal of a download. Download it again, with the key",
  },
  {
    starts: ['\xff\xfeS\0Q\0L\0'],
    problem: "it was saved as text, as PowerShell's > does. Download it again with curl -o",
  },
];

interface CheckedCopy extends DatabaseFacts {
  path: string;
}

/** Copies a backup into `folder` as one hidden file, and checks the copy. The backup itself is only read. */
export async function makeCheckedCopy(file: string, folder: string): Promise<CheckedCopy> {
  let path: string | undefined;
  try {
    const header = await readHeader(file);
    path = await writePart(folder, 'restore', createReadStream(file));
    // It holds the subscriptions' secrets.
    await chmod(path, 0o600);
    // A database that was copied by hand, or kept aside after a crash, has its latest changes in this file.
    const log = `${realPathOf(file)}-wal`;
    const hasLog = header[JOURNAL_MODE_AT] === WRITE_AHEAD && existsSync(log);
    if (hasLog) await saveStream(createReadStream(log), `${path}-wal`);
    return { path, ...settleAndInspect(path, file) };
  } catch (error) {
    if (path) await removeDatabase(path);
    if (error instanceof StartupError) throw error;
    const isDamage = /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '');
    const reason = isDamage ? DAMAGED : messageOf(error);
    throw new CommandError(`${file} cannot be restored: ${reason}. Nothing was changed.`);
  }
}

async function readHeader(file: string): Promise<Buffer> {
  if (!existsSync(file)) throw new Error('there is no such file');
  const handle = await open(file);
  try {
    const stats = await handle.stat();
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size === 0) throw new Error('it is empty');
    const { buffer } = await handle.read(Buffer.alloc(HEADER_BYTES));
    const start = buffer.toString('latin1');
    if (!start.startsWith(SQLITE_START)) {
      const mistake = MISTAKES.find(({ starts }) => starts.some((one) => start.startsWith(one)));
      throw new Error(mistake?.problem ?? 'it is not a SQLite database');
    }
    // SQLite fills a last page that was cut with zeros, which its own check may not notice.
    if (stats.size % buffer.readUInt16BE(PAGE_SIZE_AT) !== 0) throw new Error(DAMAGED);
    return buffer;
  } finally {
    await handle.close();
  }
}

function settleAndInspect(path: string, name: string): DatabaseFacts {
  const connection = new Sqlite(path, { fileMustExist: true });
  try {
    // Folds a write-ahead log into the file.
    connection.pragma('journal_mode = DELETE');
    return inspectDatabase(connection, name);
  } finally {
    connection.close();
  }
}
