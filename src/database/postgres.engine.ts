import { crc32 } from 'node:zlib';
import pLimit from 'p-limit';
import pg from 'pg';
import type { DataSource } from 'typeorm';
import { codeOf, messageOf } from '../common/text/text.js';
import { DatabaseOutageError, Engine, type Outcome, type Session } from './engine.js';
import { Sql } from './sql.js';
import type { WriteScope } from './write-scope.js';

/** Fewer than the pool has free, so that reads and the queue's lock renewals never wait behind a lock. */
export const WRITES_AT_ONCE = 2;

const EVERYTHING = '1, 0';
const DEADLOCK = '40P01';
const DEADLOCK_TRIES = 5;
/** Connection lost, out of resources, shut down, or a transaction that idled too long. */
const OUTAGE_CODES = /^(08|53|57|25P03|25006)/;

/**
 * Advisory locks put transactions in the order that SQLite's single writer would. Unlike row locks, they also cover
 * rows that do not exist yet. Every transaction takes the lock on everything: alone, or shared if it has a scope.
 */
export class PostgresEngine extends Engine {
  private readonly limit = pLimit(WRITES_AT_ONCE);
  private readonly writes = new Set<Promise<unknown>>();

  constructor(
    readonly dataSource: DataSource,
    readonly pool: pg.Pool,
  ) {
    super();
  }

  read(statement: Sql): Promise<Outcome> {
    return execute(this.pool, statement);
  }

  transact<Result>(work: (session: Session) => Promise<Result>, keys: WriteScope['keys']): Promise<Result> {
    const write = this.limit(async () => {
      for (let tries = 1; ; tries++) {
        try {
          return await this.transactOnce(work, keys);
        } catch (error) {
          if (codeOf(error) !== DEADLOCK || tries === DEADLOCK_TRIES) throw error;
        }
      }
    });
    this.writes.add(write);
    return write.finally(() => this.writes.delete(write));
  }

  async close(): Promise<void> {
    while (this.writes.size > 0) await Promise.allSettled(this.writes);
    await this.pool.end();
  }

  private async transactOnce<Result>(
    work: (session: Session) => Promise<Result>,
    keys: WriteScope['keys'],
  ): Promise<Result> {
    const client = await this.pool.connect().catch((error: unknown) => Promise.reject(asOutage(error)));
    const run = async (text: string): Promise<void> => {
      await execute(client, new Sql(text));
    };
    const locks =
      keys === null
        ? `SELECT pg_advisory_xact_lock(${EVERYTHING})`
        : `SELECT pg_advisory_xact_lock_shared(${EVERYTHING}); ${locksOn(keys)}`;
    let isBroken = false;
    try {
      await run(`BEGIN; ${locks}`);
      const result = await work({
        execute: (statement) => execute(client, statement),
        lock: (others) => run(locksOn(others)),
      });
      await run('COMMIT');
      return result;
    } catch (error) {
      isBroken = error instanceof DatabaseOutageError;
      if (!isBroken) await run('ROLLBACK').catch(() => (isBroken = true));
      throw error;
    } finally {
      client.release(isBroken);
    }
  }
}

function locksOn(keys: readonly string[]): string {
  return keys.map((key) => `SELECT pg_advisory_xact_lock(2, ${crc32(key) | 0})`).join('; ');
}

async function execute(connection: pg.Pool | pg.PoolClient, { text, values }: Sql): Promise<Outcome> {
  let position = 0;
  const numbered = text.replaceAll('?', () => `$${++position}`);
  // PostgreSQL's text cannot hold this character, and an error message from outside may.
  const storable = values.map((value) => (typeof value === 'string' ? value.replaceAll('\0', '') : value));
  try {
    const { rows, rowCount } = await connection.query(numbered, storable);
    return { rows, changed: rowCount ?? 0 };
  } catch (error) {
    throw asOutage(error);
  }
}

function asOutage(cause: unknown): Error {
  if (cause instanceof pg.DatabaseError && !OUTAGE_CODES.test(cause.code ?? '')) return cause;
  return new DatabaseOutageError(`PostgreSQL is out of reach: ${messageOf(cause) || (codeOf(cause) ?? '')}`, { cause });
}
