import pg from 'pg';
import { DataSource } from 'typeorm';
import { StartupError } from '../common/startup-error.js';
import { codeOf, messageOf } from '../common/text/text.js';
import { MINUTE_MS, SECOND_MS, sleep } from '../common/time/clock.js';
import {
  assertNoneIsNewer,
  migrate,
  type MigrationClass,
  MIGRATIONS,
  MIGRATIONS_TABLE,
  runAddedMigrations,
} from './migrations.js';
import { PostgresEngine, WRITES_AT_ONCE } from './postgres.engine.js';
import type { EntityClass } from './reader.js';

/** One for each of the two queues and one for signals, all of which only listen. */
const LISTENING_CONNECTIONS = 3;
const POOL_SIZE = LISTENING_CONNECTIONS + WRITES_AT_ONCE + 1;
const CONNECT_TIMEOUT_MS = 10 * SECOND_MS;
const START_TRIES = 15;
const STILL_STARTING = ['ECONNREFUSED', '57P03'];
/** By default, either side would keep a connection to a machine that has vanished for two hours. */
const KEEP_ALIVE_SECONDS = 10;
const SESSION_SETTINGS = `
  SELECT set_config('search_path', current_setting('search_path') || ', bullmq', FALSE);
  SET tcp_keepalives_idle = ${KEEP_ALIVE_SECONDS};
  SET tcp_keepalives_interval = ${KEEP_ALIVE_SECONDS}`;

/** Brings the schema up to date, once however many processes start together, and connects. */
export async function openPostgres(
  url: string,
  entities: EntityClass<object>[],
  leaseMs: number,
  addedMigrations: MigrationClass[] = [],
): Promise<PostgresEngine> {
  const options = { type: 'postgres', url, entities, driver: pg, poolSize: 1, installExtensions: false } as const;
  const dataSource = new DataSource({ ...options, migrations: MIGRATIONS, migrationsTableName: MIGRATIONS_TABLE });
  const client = await connect(url, START_TRIES);
  try {
    await client.query('SELECT pg_advisory_lock(0, 0)');
    assertNoneIsNewer(await appliedMigrations(client), 'The database at DATABASE_URL');
    await dataSource.initialize();
    await migrate(dataSource);
    await runAddedMigrations(options, addedMigrations);
  } catch (cause) {
    throw cause instanceof StartupError
      ? cause
      : new StartupError(`DATABASE_URL: cannot set the schema up: ${messageOf(cause)}`, { cause });
  } finally {
    // From here on, only its metadata is used.
    if (dataSource.isInitialized) await dataSource.destroy();
    await client.end();
  }
  return new PostgresEngine(dataSource, createPool(url, leaseMs));
}

/** Gives the server's version. Changes nothing. */
export async function checkPostgres(url: string): Promise<string> {
  const client = await connect(url, 1);
  try {
    assertNoneIsNewer(await appliedMigrations(client), 'The database at DATABASE_URL');
    return (await client.query<{ server_version: string }>('SHOW server_version')).rows[0]?.server_version ?? '';
  } finally {
    await client.end();
  }
}

/** The process's one pool. The queue shares it, which is what keeps a large fleet within the server's connections. */
function createPool(url: string, leaseMs: number): pg.Pool {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    max: POOL_SIZE,
    types,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_SECONDS * SECOND_MS,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: MINUTE_MS,
    // Otherwise a worker that freezes inside a transaction would keep its locks, and stop the fleet, for ever.
    idle_in_transaction_session_timeout: Math.round(leaseMs / 2),
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- The pool awaits it, whatever its types say.
    onConnect: (client) => client.query(SESSION_SETTINGS),
  });
  // A lost connection fails whatever uses it next. Unheard, its error would end the process.
  return pool.on('error', () => undefined).on('connect', (client) => client.on('error', () => undefined));
}

async function connect(url: string, tries: number): Promise<pg.Client> {
  try {
    const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
    await client.on('error', () => undefined).connect();
    return client;
  } catch (cause) {
    if (tries === 1 || !STILL_STARTING.includes(codeOf(cause) ?? '')) {
      throw new StartupError(
        `DATABASE_URL: cannot connect to PostgreSQL: ${messageOf(cause) || (codeOf(cause) ?? '')}`,
        { cause },
      );
    }
    await sleep(SECOND_MS);
    return connect(url, tries - 1);
  }
}

async function appliedMigrations(client: pg.Client): Promise<string[]> {
  const { rowCount } = await client.query('SELECT 1 WHERE to_regclass($1) IS NOT NULL', [MIGRATIONS_TABLE]);
  return rowCount
    ? (await client.query<{ name: string }>(`SELECT name FROM ${MIGRATIONS_TABLE}`)).rows.map(({ name }) => name)
    : [];
}
