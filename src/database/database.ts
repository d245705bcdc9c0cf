import { Logger, type OnApplicationShutdown } from '@nestjs/common';
import type { EntityMetadata } from 'typeorm';
import type { Engine } from './engine.js';
import { Reader } from './reader.js';
import { sql } from './sql.js';
import { Transaction } from './transaction.js';

/** The one way to the data: `read` for what is committed, and `write` for a transaction. */
export class Database implements OnApplicationShutdown {
  readonly read: Reader;
  private readonly logger = new Logger(Database.name);

  constructor(readonly engine: Engine) {
    this.read = new Reader(engine.dataSource, (statement) => engine.read(statement));
  }

  get entities(): EntityMetadata[] {
    return this.engine.dataSource.entityMetadatas;
  }

  /**
   * Runs `work` as one transaction. It must not await another `write`, which could wait for itself.
   * With no `scope` it runs alone. With one, such as a `manga_id`, PostgreSQL runs it beside those of other scopes,
   * so it must touch only what belongs to that scope, or take more with `tx.lock`. docs/architecture.md lists them.
   */
  async write<Result>(work: (tx: Transaction) => Promise<Result>, scope?: string): Promise<Result> {
    const { result, tx } = await this.engine.transact(async (session) => {
      const tx = new Transaction(this.engine.dataSource, session);
      return { result: await work(tx), tx };
    }, scope);
    for (const action of tx.afterCommitActions) {
      try {
        action();
      } catch (error) {
        this.logger.error(error);
      }
    }
    return result;
  }

  async ping(): Promise<void> {
    await this.read.value(sql`SELECT 1 FROM stored_values LIMIT 1`);
  }

  onApplicationShutdown(): Promise<void> {
    return this.engine.close();
  }
}
