import type Sqlite from 'better-sqlite3';
import { PRODUCT_NAME } from '../../common/product.js';
import { assertNoneIsNewer, MIGRATIONS, MIGRATIONS_TABLE, SIGNATURE_TABLE } from '../../database/migrations.js';
import { assertSoundVerdict, INTEGRITY_CHECK } from '../../database/sqlite-check.js';

/** This version's series table has these, and so has an older worker's, which a start takes over. */
const SERIES_COLUMNS = ['manga_id', 'manga_url', 'source_domain', 'series_title'];

export interface DatabaseFacts {
  series: number;
  needsUpgrade: boolean;
}

/**
 * Reads the whole database, and changes nothing.
 * @throws StartupError if a newer version wrote it; any other error, with the reason, if it is damaged or not ours.
 */
export function inspectDatabase(connection: Sqlite.Database, name: string): DatabaseFacts {
  const column = (query: string): string[] => connection.prepare<[], string>(query).pluck().all();
  const hasMigrations = column(`SELECT name FROM sqlite_master WHERE type = 'table'`).includes(MIGRATIONS_TABLE);
  const applied = hasMigrations ? column(`SELECT name FROM ${MIGRATIONS_TABLE}`) : [];
  assertNoneIsNewer(applied, name);

  const columns = column(`SELECT name FROM pragma_table_info('${SIGNATURE_TABLE}')`);
  if (!SERIES_COLUMNS.every((one) => columns.includes(one))) throw new Error(`it is not a ${PRODUCT_NAME} database`);
  assertSoundVerdict(connection.pragma(INTEGRITY_CHECK, { simple: true }));

  const [series] = column(`SELECT COUNT(*) FROM ${SIGNATURE_TABLE}`);
  return { series: Number(series), needsUpgrade: applied.length < MIGRATIONS.length };
}
