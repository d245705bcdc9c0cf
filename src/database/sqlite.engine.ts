import { statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { DataSource } from 'typeorm';
import { DatabaseOutageError, Engine, type Outcome, type Session } from './engine.js';
import { Sql } from './sql.js';
import { SqliteConnection } from './sqlite-connection.js';

/** No request is served while a group is written, so it takes no more writes after this long. */
const MAX_GROUP_MS = 50;
const MAX_BUSY_MS = 50;

interface Write {
  work: (session: Session) => Promise<unknown>;
  resolve: (result: unknown) => void;
  reject: (error: unknown) => void;
}

/**
 * TypeORM runs all of SQLite on one connection, where overlapping transactions silently lose each other's rows.
 * So every write waits its turn in one queue, and reads use a second connection, which sees only what is committed.
 */
export class SqliteEngine extends Engine {
  private readonly reading: SqliteConnection;
  private readonly session: Session;
  private readonly queue: Write[] = [];
  private busySinceMs = 0;
  private writing?: Promise<void>;
  private readonly inode: number | undefined;

  constructor(
    readonly dataSource: DataSource,
    reader: DataSource,
    private readonly disconnect: () => Promise<void>,
  ) {
    super();
    this.inode = this.inodeAtPath();
    const writing = new SqliteConnection(dataSource);
    this.reading = new SqliteConnection(reader);
    this.session = { execute: (statement) => this.write(writing, statement), lock: () => Promise.resolve() };
  }

  read(statement: Sql): Promise<Outcome> {
    return this.reading.execute(statement);
  }

  transact<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.queue.push({ work, resolve: resolve as Write['resolve'], reject });
      this.writing ??= this.writeAll();
    });
  }

  override hasLostFile(): boolean {
    return this.inodeAtPath() !== this.inode;
  }

  async close(): Promise<void> {
    await this.writing;
    await this.disconnect();
  }

  /** The driver never waits, so a long write must let reads and requests in by itself. */
  private write(connection: SqliteConnection, statement: Sql): Promise<Outcome> {
    if (performance.now() - this.busySinceMs <= MAX_BUSY_MS) return connection.execute(statement);
    return this.giveWay().then(() => connection.execute(statement));
  }

  private async giveWay(): Promise<void> {
    await setImmediate();
    this.busySinceMs = performance.now();
  }

  private inodeAtPath(): number | undefined {
    return statSync(this.dataSource.options.database as string, { throwIfNoEntry: false })?.ino;
  }

  private async writeAll(): Promise<void> {
    while (this.queue.length > 0) {
      // Lets everything that is ready in this turn of the event loop join the group.
      await this.giveWay();
      await this.writeGroup();
    }
    this.writing = undefined;
  }

  /** Syncing to disk is most of a write's cost, so those that wait share one commit. None is answered before it. */
  private async writeGroup(): Promise<void> {
    const endMs = performance.now() + MAX_GROUP_MS;
    const group: Write[] = [];
    const answers: (() => void)[] = [];
    try {
      // IMMEDIATE waits for another process's write. A deferred transaction would fail halfway instead.
      await this.run('BEGIN IMMEDIATE');
      do {
        const write = this.queue.shift();
        if (!write) break;
        group.push(write);
        answers.push(await this.attempt(write));
      } while (performance.now() < endMs);
      await this.run('COMMIT');
    } catch (error) {
      // On some errors, such as a full disk, SQLite has rolled back already.
      await this.run('ROLLBACK').catch(() => undefined);
      for (const { reject } of group.length > 0 ? group : this.queue.splice(0)) reject(error);
      return;
    }
    for (const answer of answers) answer();
  }

  /** A write that fails undoes only its own changes. Gives what to tell its caller once the group is stored. */
  private async attempt({ work, resolve, reject }: Write): Promise<() => void> {
    await this.run('SAVEPOINT one_write');
    try {
      const result = await work(this.session);
      await this.run('RELEASE one_write');
      return () => resolve(result);
    } catch (error) {
      if (error instanceof DatabaseOutageError) throw error;
      await this.run('ROLLBACK TO one_write');
      await this.run('RELEASE one_write');
      return () => reject(error);
    }
  }

  private run(text: string): Promise<Outcome> {
    return this.session.execute(new Sql(text));
  }
}
