import { Logger, type OnApplicationShutdown } from '@nestjs/common';
import type { DataSource, EntityMetadata } from 'typeorm';
import { codeOf } from '../common/text/text.js';
import { Reader } from './reader.js';
import { sql } from './sql.js';
import { Transaction } from './transaction.js';

export interface Connections {
  writer: DataSource;
  reader: DataSource;
  close(): Promise<void>;
}

/**
 * TypeORM runs all of SQLite on one connection, where overlapping transactions silently lose each other's rows.
 * So every write waits its turn in one queue, and reads use a second connection, which sees only what is committed.
 */
export class Database implements OnApplicationShutdown {
  readonly read: Reader;
  private readonly logger = new Logger(Database.name);
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly connections: Connections) {
    this.read = new Reader(connections.reader.createQueryRunner());
  }

  get entities(): EntityMetadata[] {
    return this.connections.writer.entityMetadatas;
  }

  /** True for an error that says nothing about the work that met it. */
  static isOutage(error: unknown): boolean {
    return /^SQLITE_(FULL|IOERR|BUSY)/.test(codeOf(error) ?? '');
  }

  /** Runs `work` as one transaction. It must not await another `write`, which would wait for itself. */
  write<Result>(work: (tx: Transaction) => Promise<Result>, _scope?: string): Promise<Result> {
    const result = this.queue.then(() => this.transact(work));
    this.queue = result.catch(() => undefined);
    return result;
  }

  async ping(): Promise<void> {
    await this.read.value(sql`SELECT 1 FROM stored_values LIMIT 1`);
  }

  async onApplicationShutdown(): Promise<void> {
    await this.queue;
    await this.connections.close();
  }

  private async transact<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    const runner = this.connections.writer.createQueryRunner();
    const tx = new Transaction(runner);
    // IMMEDIATE waits for another process's write. A deferred transaction would fail halfway instead.
    await runner.query('BEGIN IMMEDIATE');
    let result: Result;
    try {
      result = await work(tx);
      await runner.query('COMMIT');
    } catch (error) {
      // On some errors, such as a full disk, SQLite has rolled back already.
      await runner.query('ROLLBACK').catch(() => undefined);
      throw error;
    }
    for (const action of tx.afterCommitActions) {
      try {
        action();
      } catch (error) {
        this.logger.error(error);
      }
    }
    return result;
  }
}
