import { Injectable } from '@nestjs/common';
import { Clock, SECOND_MS, sleep } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Reader } from '../database/reader.js';
import { sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { DomainGate, SourceDomain } from './domain.entities.js';

export const AUTO_SOURCE = 'auto';

export type Limits = Omit<SourceDomain, 'createdAt' | 'updatedAt'>;

@Injectable()
export class DomainLimits {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  defaultsFor(domain: string): Limits {
    return {
      domain,
      delayBetweenChaptersMs: this.settings.defaultDomainDelayMs,
      maxConcurrentChapters: this.settings.defaultDomainConcurrency,
      isActive: true,
      notes: null,
      source: AUTO_SOURCE,
    };
  }

  async of(reader: Reader, domain: string): Promise<Limits> {
    return (await reader.findOne(SourceDomain, sql`domain = ${domain}`)) ?? this.defaultsFor(domain);
  }

  /** The schedule finds work through these rows. */
  async ensureGate(tx: Transaction, domain: string): Promise<void> {
    const gate = { domain, lastClaimAt: 0, lastRequestAt: 0, lastScanTurn: 0 };
    await tx.insert(DomainGate, gate, sql`ON CONFLICT DO NOTHING`);
  }

  /**
   * Waits until a chapter's first request may go. The schedule spaces claims already, but the look in the library
   * that comes between claim and request takes now more time and now less.
   */
  async awaitTurn({ domain, delayBetweenChaptersMs }: Limits, signal: AbortSignal): Promise<void> {
    if (delayBetweenChaptersMs === 0) return;
    for (;;) {
      const waitMs = await this.database.write((tx) => this.takeTurn(tx, domain), `turn:${domain}`);
      if (waitMs <= 0) return;
      // Looks again now and then, in case the delay was changed.
      await sleep(Math.min(waitMs, SECOND_MS), signal);
    }
  }

  private async takeTurn(tx: Transaction, domain: string): Promise<number> {
    const { delayBetweenChaptersMs } = await this.of(tx, domain);
    const last = await tx.value<number>(sql`SELECT last_request_at FROM domain_gates WHERE domain = ${domain}`);
    const now = this.clock.now();
    const waitMs = (last ?? 0) + delayBetweenChaptersMs - now;
    if (waitMs <= 0) await tx.run(sql`UPDATE domain_gates SET last_request_at = ${now} WHERE domain = ${domain}`);
    return waitMs;
  }
}
