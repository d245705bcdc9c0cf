import { existsSync } from 'node:fs';
import type { EntityMetadata } from 'typeorm';
import { StartupError } from '../common/startup-error.js';
import { HOUR_MS } from '../common/time/clock.js';
import type { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { MigrationClass } from '../database/migrations.js';
import { openPostgres } from '../database/open-postgres.js';
import { openSqlite } from '../database/open-sqlite.js';
import type { EntityClass, Reader } from '../database/reader.js';
import { joinSql, sql, Sql } from '../database/sql.js';
import { clearStoredValues, StoredValueRow } from '../database/stored-value.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { WorkerRow } from './worker.entity.js';
import { workerRepository } from './worker.repository.js';

const ROWS_PER_STATEMENT = 500;
/** A fleet that has only been started and stopped leaves rows in these, which are no data. */
const BOOKKEEPING: unknown[] = [StoredValueRow, WorkerRow];

export interface CopiedTable {
  table: string;
  rows: number;
}

/** Copies the SQLite database to PostgreSQL, wholly or not at all. The file stays usable. */
export async function migrateToPostgres(
  settings: Settings,
  entities: EntityClass<object>[],
  migrations: MigrationClass[] = [],
): Promise<CopiedTable[]> {
  const { databasePath, databaseUrl } = settings;
  if (!databaseUrl) throw new StartupError('DATABASE_URL must name the PostgreSQL database to copy to.');
  if (!existsSync(databasePath)) throw new StartupError(`DATABASE_PATH: there is no database at ${databasePath}.`);
  const source = new Database(await openSqlite(databasePath, entities, migrations));
  try {
    const target = new Database(await openPostgres(databaseUrl, entities, HOUR_MS, migrations));
    try {
      return await target.write(async (tx) => {
        await assertUnused(tx, target.entities, settings.workerLeaseMs);
        const copied: CopiedTable[] = [];
        for (const entity of target.entities) copied.push(await copyTable(source.read, tx, entity));
        return copied;
      }, WriteScope.everything);
    } finally {
      await target.engine.close();
    }
  } finally {
    await source.engine.close();
  }
}

async function assertUnused(tx: Transaction, entities: EntityMetadata[], leaseMs: number): Promise<void> {
  for (const { tableName } of entities.filter(({ target }) => !BOOKKEEPING.includes(target))) {
    if ((await countOf(tx, tableName)) === 0) continue;
    throw new StartupError(
      `The database at DATABASE_URL has data already (in ${tableName}). Nothing was copied. Use an empty one.`,
    );
  }
  const isRunning = await workerRepository.anySeenSince(tx, Date.now() - leaseMs);
  if (isRunning) throw new StartupError('A fleet is running on the database at DATABASE_URL. Stop it first.');
  await clearStoredValues(tx);
  await workerRepository.removeSilentSince(tx, Date.now());
}

async function copyTable(
  source: Reader,
  tx: Transaction,
  { tableName, columns }: EntityMetadata,
): Promise<CopiedTable> {
  const table = new Sql(`"${tableName}"`);
  const names = new Sql(columns.map(({ databaseName }) => `"${databaseName}"`).join(', '));
  for (let after = 0; ;) {
    const rows = await source.rows<Record<string, unknown> & { rowid: number }>(
      sql`SELECT rowid AS rowid, * FROM ${table} WHERE rowid > ${after} ORDER BY rowid LIMIT ${ROWS_PER_STATEMENT}`,
    );
    const last = rows.at(-1);
    if (!last) break;
    const tuples = rows.map((row) => sql`(${columns.map(({ databaseName }) => row[databaseName])})`);
    await tx.run(sql`INSERT INTO ${table} (${names}) VALUES ${joinSql(tuples, ', ')}`);
    after = last.rowid;
  }
  // An added module's table may number its rows by itself, and must count on from the copied ones.
  for (const { databaseName } of columns.filter(({ generationStrategy }) => generationStrategy === 'increment')) {
    const sequence = sql`pg_get_serial_sequence(${table.text}, ${databaseName})`;
    await tx.value(sql`SELECT setval(${sequence}, MAX(${new Sql(`"${databaseName}"`)})) FROM ${table}`);
  }
  const [expected, rows] = [await countOf(source, tableName), await countOf(tx, tableName)];
  if (rows !== expected) {
    throw new StartupError(`${tableName} has ${expected} rows, but ${rows} arrived. Nothing was copied.`);
  }
  return { table: tableName, rows };
}

async function countOf(reader: Reader, table: string): Promise<number> {
  return Number(await reader.value(sql`SELECT COUNT(*) FROM ${new Sql(`"${table}"`)}`));
}
