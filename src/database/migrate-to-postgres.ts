import { existsSync } from 'node:fs';
import type { EntityMetadata } from 'typeorm';
import { StartupError } from '../common/startup-error.js';
import { HOUR_MS } from '../common/time/clock.js';
import type { Settings } from '../config/settings.js';
import { Database } from './database.js';
import { openPostgres } from './open-postgres.js';
import { openSqlite } from './open-sqlite.js';
import type { EntityClass, Reader } from './reader.js';
import { joinSql, Sql, sql } from './sql.js';
import type { Transaction } from './transaction.js';

const ROWS_PER_STATEMENT = 500;
/** A fleet that has only been started and stopped leaves rows in these, which are no data. */
const BOOKKEEPING = ['stored_values', 'workers'];

export interface CopiedTable {
  table: string;
  rows: number;
}

/** Copies the SQLite database to PostgreSQL, wholly or not at all. The file stays usable. */
export async function migrateToPostgres(settings: Settings, entities: EntityClass<object>[]): Promise<CopiedTable[]> {
  const { databasePath, databaseUrl } = settings;
  if (!databaseUrl) throw new StartupError('DATABASE_URL must name the PostgreSQL database to copy to.');
  if (!existsSync(databasePath)) throw new StartupError(`DATABASE_PATH: there is no database at ${databasePath}.`);
  const source = new Database(await openSqlite(databasePath, entities));
  try {
    const target = new Database(await openPostgres(databaseUrl, entities, HOUR_MS));
    try {
      return await target.write(async (tx) => {
        await assertUnused(tx, target.entities, settings.workerLeaseMs);
        const copied: CopiedTable[] = [];
        for (const entity of target.entities) copied.push(await copyTable(source.read, tx, entity));
        return copied;
      });
    } finally {
      await target.engine.close();
    }
  } finally {
    await source.engine.close();
  }
}

async function assertUnused(tx: Transaction, entities: EntityMetadata[], leaseMs: number): Promise<void> {
  for (const { tableName } of entities.filter(({ tableName }) => !BOOKKEEPING.includes(tableName))) {
    if ((await countOf(tx, tableName)) === 0) continue;
    throw new StartupError(
      `The database at DATABASE_URL has data already (in ${tableName}). Nothing was copied. Use an empty one.`,
    );
  }
  const isRunning = await tx.value(sql`SELECT 1 FROM workers WHERE last_seen_at > ${Date.now() - leaseMs} LIMIT 1`);
  if (isRunning) throw new StartupError('A fleet is running on the database at DATABASE_URL. Stop it first.');
  for (const table of BOOKKEEPING) await tx.run(sql`DELETE FROM ${new Sql(table)}`);
}

async function copyTable(
  source: Reader,
  tx: Transaction,
  { tableName, columns }: EntityMetadata,
): Promise<CopiedTable> {
  const table = new Sql(tableName);
  const names = new Sql(columns.map(({ databaseName }) => `"${databaseName}"`).join(', '));
  for (let after = 0; ;) {
    const rows = await source.rows<Record<string, unknown> & { rowid: number }>(
      sql`SELECT rowid, * FROM ${table} WHERE rowid > ${after} ORDER BY rowid LIMIT ${ROWS_PER_STATEMENT}`,
    );
    const last = rows.at(-1);
    if (!last) break;
    const tuples = rows.map((row) => sql`(${columns.map(({ databaseName }) => row[databaseName])})`);
    await tx.run(sql`INSERT INTO ${table} (${names}) VALUES ${joinSql(tuples, ', ')}`);
    after = last.rowid;
  }
  const [expected, rows] = [await countOf(source, tableName), await countOf(tx, tableName)];
  if (rows !== expected) {
    throw new StartupError(`${tableName} has ${expected} rows, but ${rows} arrived. Nothing was copied.`);
  }
  return { table: tableName, rows };
}

async function countOf(reader: Reader, table: string): Promise<number> {
  return Number(await reader.value(sql`SELECT COUNT(*) FROM ${new Sql(table)}`));
}
