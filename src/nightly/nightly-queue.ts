import { Injectable, NotFoundException } from '@nestjs/common';
import type { PageQuery } from '../api/paging.js';
import { distinct } from '../common/lists.js';
import { Clock } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { SyncService } from '../sync/index.js';
import type { QueuePage } from './nightly.dto.js';
import { queueRepository } from './queue.repository.js';

const ENTRIES_ASKED = 50;

/** Which series the next night syncs, and in what order. */
@Injectable()
export class NightlyQueue {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
    private readonly limits: DomainLimits,
    private readonly clock: Clock,
  ) {}

  /** Gives the new count. */
  async recordAccess(id: string): Promise<number> {
    const count = await this.database.write(
      (tx) => queueRepository.countAccess(tx, id, this.clock.nowIso()),
      WriteScope.series(id),
    );
    if (count === null) throw new NotFoundException('Manga not found');
    return count;
  }

  async list(query: PageQuery, runStartedAt = this.clock.nowIso()): Promise<QueuePage> {
    const { read } = this.database;
    return {
      queue: await queueRepository.list(read, query.slice, runStartedAt),
      ...query.describe(await queueRepository.count(read)),
    };
  }

  async reasonsToWait(): Promise<string[]> {
    const entries = await queueRepository.syncing(this.database.read, ENTRIES_ASKED);
    return distinct([...(await this.sync.reasonsToWait(entries.map(({ mangaId }) => mangaId))).values()]);
  }

  /** Gives each series its turn in a new run. Says how many there are. */
  async lineUp(tx: Transaction): Promise<number> {
    for (const domain of await this.sync.series.sourceDomains(tx)) await this.limits.ensureGate(tx, domain);
    return queueRepository.lineUp(tx);
  }

  /** Takes every entry out of the run. Says how many had not ended. */
  dismiss(tx: Transaction): Promise<number> {
    return queueRepository.dismiss(tx);
  }
}
