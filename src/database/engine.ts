import type { DataSource } from 'typeorm';
import type { Sql } from './sql.js';
import type { WriteScope } from './write-scope.js';

export interface Outcome {
  rows: unknown[];
  changed: number;
}

/** Runs statements: on any connection, or inside one transaction. */
export interface Session {
  execute(statement: Sql): Promise<Outcome>;
  lock(keys: readonly string[]): Promise<void>;
}

/** What differs between SQLite and PostgreSQL. */
export abstract class Engine {
  /** For the entities' metadata. */
  abstract readonly dataSource: DataSource;

  /** Sees only what is committed. */
  abstract read(statement: Sql): Promise<Outcome>;

  /** See `Database.write`. `work` may be run again if the engine has to break a deadlock. */
  abstract transact<Result>(work: (session: Session) => Promise<Result>, keys: WriteScope['keys']): Promise<Result>;

  /** Whether the file that was opened is no longer the one at its path. */
  hasLostFile(): boolean {
    return false;
  }

  /** Waits for the writes in flight. */
  abstract close(): Promise<void>;
}

/** The database cannot be used just now. That says nothing about the work that met it. */
export class DatabaseOutageError extends Error {}
