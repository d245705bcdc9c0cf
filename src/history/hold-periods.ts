import { Injectable } from '@nestjs/common';
import { Clock } from '../common/time/clock.js';
import type { Transaction } from '../database/transaction.js';
import type { HoldPeriod } from './history.entities.js';
import { historyRepository } from './history.repository.js';

/** A domain's switch is no hold, and makes work wait as one does. */
export function switchKeyOf(domain: string): string {
  return `switch:${domain}`;
}

/** Keeps when each service was on hold, so that a chapter's waits need no rows of their own. */
@Injectable()
export class HoldPeriods {
  constructor(private readonly clock: Clock) {}

  /** `until` is for a hold that ends by itself. Says whether the period is a new one. */
  async begin(tx: Transaction, key: string, reason: string, until: number | null = null): Promise<boolean> {
    const open = await this.openOf(tx, key);
    const goesOn = open !== null && (open.until === null) === (until === null);
    if (open && !goesOn) await this.end(tx, key);
    if (goesOn && open.until === until) return false;
    await historyRepository.savePeriod(
      tx,
      goesOn ? { ...open, until } : { key, since: this.clock.now(), until, reason },
    );
    return !goesOn;
  }

  async end(tx: Transaction, key: string): Promise<void> {
    const open = await this.openOf(tx, key);
    if (open) await historyRepository.savePeriod(tx, { ...open, until: this.clock.now() });
  }

  private async openOf(tx: Transaction, key: string): Promise<HoldPeriod | null> {
    const latest = await historyRepository.latestPeriod(tx, key);
    return latest && (latest.until ?? Infinity) > this.clock.now() ? latest : null;
  }
}
