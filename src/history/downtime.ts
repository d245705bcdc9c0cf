import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { historyRepository } from './history.repository.js';
import { HoldPeriods } from './hold-periods.js';

export const DOWNTIME_KEY = 'downtime';

/** Keeps when a single server was stopped, so that a timeline does not blame a queue for that time. */
@Injectable()
export class Downtime implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly periods: HoldPeriods,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const latest = await historyRepository.latestPeriod(this.database.read, DOWNTIME_KEY);
    if (latest?.until === null) await this.note((tx) => this.periods.end(tx, DOWNTIME_KEY));
  }

  begin(): Promise<void> {
    return this.note((tx) => this.periods.begin(tx, DOWNTIME_KEY, 'The service was stopped.'));
  }

  /** A full disk must keep the server neither from starting nor from stopping. */
  private async note(change: (tx: Transaction) => Promise<unknown>): Promise<void> {
    await this.database.write(change, WriteScope.named(DOWNTIME_KEY)).catch(() => undefined);
  }
}
