import { Injectable } from '@nestjs/common';
import { Clock } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { domainRepository } from '../limits/domain.repository.js';
import { Askers } from './askers.js';
import { Changes } from './store/changes.js';
import { laneRepository } from './store/lane.repository.js';

/** Ends every transaction by deriving anew what its changes bear on, so that no caller has to remember to. */
@Injectable()
export class UnitOfWork {
  constructor(
    private readonly askers: Askers,
    private readonly clock: Clock,
    database: Database,
  ) {
    database.beforeEachCommit((tx) => this.settle(tx));
  }

  private async settle(tx: Transaction): Promise<void> {
    const changes = Changes.of(tx);
    // Series go first, since a job that is reconciled may let more of its tasks start.
    for (const mangaId of changes.takeSeries()) await this.askers.reconcile(tx, mangaId);
    for (const lane of changes.notedLanes()) {
      await domainRepository.ensureGate(tx, lane.domain);
      await laneRepository.settle(tx, lane, this.clock.now());
    }
  }
}
