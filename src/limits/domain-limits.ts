import { Injectable } from '@nestjs/common';
import { Clock, SECOND_MS, sleep } from '../common/time/clock.js';
import { moveToDomain } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { HoldPeriods, switchKeyOf } from '../history/hold-periods.js';
import { WorkSignals } from '../runtime/work-signals.js';
import type { SourceDomain } from './domain.entities.js';
import { domainRepository, type GateRow } from './domain.repository.js';

export const AUTO_SOURCE = 'auto';

export type Limits = Omit<SourceDomain, 'createdAt' | 'updatedAt'>;

@Injectable()
export class DomainLimits {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly signals: WorkSignals,
    private readonly periods: HoldPeriods,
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
    return (await domainRepository.find(reader, domain)) ?? this.defaultsFor(domain);
  }

  /** For asking about many domains at once. */
  async ofAll(reader: Reader): Promise<(domain: string) => Limits> {
    const configured = new Map((await domainRepository.all(reader)).map((row) => [row.domain, row]));
    return (domain) => configured.get(domain) ?? this.defaultsFor(domain);
  }

  async inactive(reader: Reader): Promise<string[]> {
    return (await domainRepository.all(reader)).filter(({ isActive }) => !isActive).map(({ domain }) => domain);
  }

  ofGate(row: GateRow): Limits {
    const defaults = this.defaultsFor(row.domain);
    return {
      ...defaults,
      delayBetweenChaptersMs: row.delay_between_chapters_ms ?? defaults.delayBetweenChaptersMs,
      maxConcurrentChapters: row.max_concurrent_chapters ?? defaults.maxConcurrentChapters,
      isActive: Boolean(row.is_active ?? defaults.isActive),
      source: row.source ?? defaults.source,
    };
  }

  /** Values that are undefined stay as they are. */
  async change(tx: Transaction, domain: string, changes: Partial<Limits>): Promise<void> {
    const given = Object.fromEntries(Object.entries<unknown>(changes).filter(([, value]) => value !== undefined));
    const now = this.clock.nowIso();
    await domainRepository.save(tx, { createdAt: now, ...(await this.of(tx, domain)), ...given, updatedAt: now });
    if (changes.isActive === true) await this.periods.end(tx, switchKeyOf(domain));
    if (changes.isActive === false) {
      await this.periods.begin(tx, switchKeyOf(domain), `${domain} was switched off.`);
      tx.afterCommit(() => this.signals.emit('paused', domain));
    }
    tx.afterCommit(() => this.signals.wakeAll());
  }

  /** The domain has the default limits again. */
  async remove(tx: Transaction, domain: string): Promise<void> {
    await domainRepository.remove(tx, domain);
    await this.periods.end(tx, switchKeyOf(domain));
    tx.afterCommit(() => this.signals.wakeAll());
  }

  /** @deprecated Use `change`. */
  set(domain: string, changes: Partial<Limits>): Promise<void> {
    return this.database.write((tx) => this.change(tx, domain, changes), WriteScope.domain(domain));
  }

  /** @deprecated Use `remove`. */
  reset(domain: string): Promise<void> {
    return this.database.write((tx) => this.remove(tx, domain), WriteScope.domain(domain));
  }

  /** A site takes its limits along to its new domain, unless that has its own. */
  async copy(tx: Transaction, from: string, to: string): Promise<void> {
    await this.ensureGate(tx, to);
    const [old, now] = [await domainRepository.find(tx, from), this.clock.nowIso()];
    if (!old || (await domainRepository.find(tx, to))) return;
    const siteUrl = old.siteUrl && moveToDomain(old.siteUrl, from, to);
    await domainRepository.save(tx, { ...old, domain: to, siteUrl, createdAt: now, updatedAt: now });
  }

  /** A schedule sees only the work of domains that have a gate. */
  ensureGate(tx: Transaction, domain: string): Promise<void> {
    return domainRepository.ensureGate(tx, domain);
  }

  /**
   * Waits until a chapter's first request may go. The schedule spaces claims already, but the library check
   * between claim and request takes a varying time.
   */
  async awaitTurn({ domain, delayBetweenChaptersMs }: Limits, signal: AbortSignal): Promise<void> {
    if (delayBetweenChaptersMs === 0) return;
    for (;;) {
      const waitMs = await this.database.write((tx) => this.takeTurn(tx, domain), WriteScope.domain(domain));
      if (waitMs <= 0) return;
      // Asks again now and then, in case the delay was changed.
      await sleep(Math.min(waitMs, SECOND_MS), signal);
    }
  }

  private async takeTurn(tx: Transaction, domain: string): Promise<number> {
    const { delayBetweenChaptersMs } = await this.of(tx, domain);
    const last = (await domainRepository.gateOf(tx, domain))?.lastRequestAt;
    const now = this.clock.now();
    const waitMs = (last ?? 0) + delayBetweenChaptersMs - now;
    if (waitMs <= 0) await domainRepository.changeGate(tx, domain, { lastRequestAt: now });
    return waitMs;
  }
}
