import type { DataSource } from 'typeorm';
import type { Sql } from './sql.js';

export interface Outcome {
  rows: unknown[];
  changed: number;
}

/** Runs statements: on any connection, or inside one transaction. */
export interface Session {
  execute(statement: Sql): Promise<Outcome>;
  lock(scope: string): Promise<void>;
}

/** What differs between SQLite and PostgreSQL. */
export abstract class Engine {
  /** For the entities' metadata. */
  abstract readonly dataSource: DataSource;

  /** Sees only what is committed. */
  abstract read(statement: Sql): Promise<Outcome>;

  /** See `Database.write`. `work` may be run again if the engine has to break a deadlock. */
  abstract transact<Result>(work: (session: Session) => Promise<Result>, scope?: string): Promise<Result>;

  /** Waits for the writes in flight. */
  abstract close(): Promise<void>;
}

/** The database cannot be used just now. That says nothing about the work that met it. */
export class DatabaseOutageError extends Error {}
