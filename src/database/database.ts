import { Logger, type OnApplicationShutdown } from '@nestjs/common';
import type { EntityMetadata } from 'typeorm';
import type { Engine } from './engine.js';
import { Reader } from './reader.js';
import { StoredValueRow } from './stored-value.js';
import { Transaction } from './transaction.js';
import { WriteScope } from './write-scope.js';

/** The one way to the data: `read` for what is committed, and `write` for a transaction. */
export class Database implements OnApplicationShutdown {
  readonly read: Reader;
  private readonly logger = new Logger(Database.name);
  private readonly settlers: ((tx: Transaction) => Promise<void>)[] = [];

  private readonly failureListeners: ((error: unknown) => void)[] = [];

  constructor(readonly engine: Engine) {
    this.read = new Reader(engine.dataSource, (statement) =>
      engine.read(statement).catch((error: unknown) => this.report(error)),
    );
  }

  get entities(): EntityMetadata[] {
    return this.engine.dataSource.entityMetadatas;
  }

  /** `listener` hears of every error of a read or a write. */
  onFailure(listener: (error: unknown) => void): void {
    this.failureListeners.push(listener);
  }

  /** `settle` runs at the end of every write, inside its transaction. */
  beforeEachCommit(settle: (tx: Transaction) => Promise<void>): void {
    this.settlers.push(settle);
  }

  /**
   * Runs `work` as one transaction, which must touch only what its `scope` covers, or take more with `tx.lock`.
   * It must not await another `write`, which could wait for itself.
   */
  write<Result>(work: (tx: Transaction) => Promise<Result>, scope: WriteScope): Promise<Result>;
  /** @deprecated Give a `WriteScope`. With none, the write runs alone. */

  write<Result>(work: (tx: Transaction) => Promise<Result>, scope?: string): Promise<Result>;
  async write<Result>(
    work: (tx: Transaction) => Promise<Result>,
    scope: WriteScope | string = WriteScope.everything,
  ): Promise<Result> {
    const { keys } = typeof scope === 'string' ? WriteScope.named(scope) : scope;
    const { result, tx } = await this.engine
      .transact(async (session) => {
        const tx = new Transaction(this.engine.dataSource, session);
        const result = await work(tx);
        for (const settle of this.settlers) await settle(tx);
        return { result, tx };
      }, keys)
      .catch((error: unknown) => this.report(error));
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
    await this.read.exists(StoredValueRow);
  }

  onApplicationShutdown(): Promise<void> {
    return this.engine.close();
  }

  private report(error: unknown): never {
    for (const listener of this.failureListeners) listener(error);
    throw error;
  }
}
