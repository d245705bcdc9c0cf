import type { DataSource, QueryRunner } from 'typeorm';
import { codeOf, messageOf } from '../common/text/text.js';
import { DatabaseOutageError, Engine, type Outcome, type Session } from './engine.js';
import { Sql } from './sql.js';

const OUTAGE_CODES = /^SQLITE_(FULL|IOERR|BUSY)/;

/**
 * TypeORM runs all of SQLite on one connection, where overlapping transactions silently lose each other's rows.
 * So every write waits its turn in one queue, and reads use a second connection, which sees only what is committed.
 */
export class SqliteEngine extends Engine {
  private readonly reading: QueryRunner;
  private readonly session: Session;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly dataSource: DataSource,
    reader: DataSource,
    private readonly disconnect: () => Promise<void>,
  ) {
    super();
    const writing = dataSource.createQueryRunner();
    this.reading = reader.createQueryRunner();
    this.session = { execute: (statement) => execute(writing, statement), lock: () => Promise.resolve() };
  }

  read(statement: Sql): Promise<Outcome> {
    return execute(this.reading, statement);
  }

  transact<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    const result = this.queue.then(() => this.runAlone(work));
    this.queue = result.catch(() => undefined);
    return result;
  }

  async close(): Promise<void> {
    await this.queue;
    await this.disconnect();
  }

  private async runAlone<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    // IMMEDIATE waits for another process's write. A deferred transaction would fail halfway instead.
    await this.session.execute(new Sql('BEGIN IMMEDIATE'));
    try {
      const result = await work(this.session);
      await this.session.execute(new Sql('COMMIT'));
      return result;
    } catch (error) {
      // On some errors, such as a full disk, SQLite has rolled back already.
      await this.session.execute(new Sql('ROLLBACK')).catch(() => undefined);
      throw error;
    }
  }
}

async function execute(runner: QueryRunner, { text, values }: Sql): Promise<Outcome> {
  try {
    const { records, affected } = await runner.query(text, [...values], true);
    return { rows: records, changed: affected ?? 0 };
  } catch (cause) {
    throw OUTAGE_CODES.test(codeOf(cause) ?? '') ? new DatabaseOutageError(messageOf(cause), { cause }) : cause;
  }
}
