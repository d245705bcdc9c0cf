import type Sqlite from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { type DataSource, QueryFailedError } from 'typeorm';
import { codeOf, messageOf } from '../common/text/text.js';
import { DatabaseOutageError, type Outcome } from './engine.js';
import type { Sql } from './sql.js';

const OUTAGE_CODES = /^SQLITE_(FULL|IOERR|BUSY)/;
const MAX_COMPILED_STATEMENTS = 500;

/** Runs statements on the driver itself, since TypeORM's logging and events take as long as a simple query. */
export class SqliteConnection {
  private readonly driver: Sqlite.Database;
  private readonly compiled = new LRUCache<string, Sqlite.Statement>({ max: MAX_COMPILED_STATEMENTS });

  constructor({ driver }: DataSource) {
    this.driver = (driver as unknown as { databaseConnection: Sqlite.Database }).databaseConnection;
  }

  execute({ text, values }: Sql): Promise<Outcome> {
    try {
      const statement = this.compile(text);
      const bound = values.map((value) => (typeof value === 'boolean' ? Number(value) : value));
      return Promise.resolve(
        statement.reader
          ? { rows: statement.all(...bound), changed: 0 }
          : { rows: [], changed: statement.run(...bound).changes },
      );
    } catch (error) {
      const cause = new QueryFailedError(text, [...values], error as Error);
      const isOutage = OUTAGE_CODES.test(codeOf(cause) ?? '');
      return Promise.reject(isOutage ? new DatabaseOutageError(messageOf(cause), { cause }) : cause);
    }
  }

  private compile(text: string): Sqlite.Statement {
    let statement = this.compiled.get(text);
    if (!statement) this.compiled.set(text, (statement = this.driver.prepare(text)));
    return statement;
  }
}
