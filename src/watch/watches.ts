import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { DAY_MS, MINUTE_MS } from '../common/time/clock.js';
import { moveToDomain } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import type { EventData } from '../events/event.js';
import { Events } from '../events/events.js';
import { DomainLimits, type Limits } from '../limits/domain-limits.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { Sources } from '../sources/sources.js';
import { isSpared, SyncService } from '../sync/index.js';
import { blankWatch, NOT_BEGUN, type Watch } from './watch.entities.js';
import { watchRepository, watchScope } from './watch.repository.js';

/** With fewer series, reading the list every five minutes costs many times the scans that it spares. */
const SERIES_FOR_AUTO = 20;

export type WatchSettings = Pick<Watch, 'mode' | 'url' | 'intervalMs'>;

export interface WatchProspect {
  /** There is somewhere to look. */
  isPossible: boolean;
  sparedScansPerDay: number;
  readsPerDay: number;
}

/** Which domains are watched, and how. */
@Injectable()
export class Watches {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
    private readonly sources: Sources,
    private readonly limits: DomainLimits,
    private readonly signals: WorkSignals,
    private readonly settings: Settings,
    events: Events,
  ) {
    events.observe('domain.moved', (tx, move) => this.takeAlong(tx, move));
  }

  of(domain: string): Promise<Watch> {
    return watchRepository.of(this.database.read, domain);
  }

  all(): Promise<Watch[]> {
    return watchRepository.all(this.database.read);
  }

  intervalOf({ intervalMs }: Watch): number {
    return intervalMs ?? this.settings.watchIntervalMs;
  }

  /** Values that are undefined stay as they are. A watch that is to look elsewhere begins afresh. */
  async change(tx: Transaction, domain: string, changes: Partial<WatchSettings>): Promise<void> {
    const before = await watchRepository.of(tx, domain);
    const { mode = before.mode, url = before.url, intervalMs = before.intervalMs } = changes;
    const watch = { ...before, mode, url, intervalMs };
    if (url !== before.url || mode === 'off') await this.beginAfresh(tx, watch);
    else if (!isDeepStrictEqual(watch, before)) await watchRepository.save(tx, watch);
    tx.afterCommit(() => this.signals.emit('watches'));
  }

  end(domain: string): Promise<void> {
    return this.database.write(
      async (tx) => this.beginAfresh(tx, await watchRepository.of(tx, domain)),
      watchScope(domain),
    );
  }

  async wantedDomains(): Promise<string[]> {
    const { read } = this.database;
    const stored = new Map((await this.all()).map((watch) => [watch.domain, watch]));
    const [large, limitsOf] = [
      await this.sync.series.domainsWith(read, SERIES_FOR_AUTO),
      await this.limits.ofAll(read),
    ];
    const automatic = large.filter((domain) => {
      const watch = stored.get(domain) ?? blankWatch(domain);
      return watch.mode === 'auto' && this.isPossible(watch, limitsOf(domain));
    });
    return [...automatic, ...[...stored.values()].filter(({ mode }) => mode === 'on').map(({ domain }) => domain)];
  }

  /** What watching does, or would do, to a day's requests. Series are taken to be scanned at their set intervals. */
  async prospectOf(watch: Watch, limits: Limits): Promise<WatchProspect> {
    const intervals = await this.sync.series.intervalsOn(this.database.read, watch.domain);
    const spared = intervals.map(({ minutes, count }) =>
      isSpared({ checkIntervalMinutes: minutes }) ? count * Math.max(DAY_MS / (minutes * MINUTE_MS) - 1, 0) : 0,
    );
    return {
      isPossible: this.isPossible(watch, limits),
      sparedScansPerDay: Math.round(spared.reduce((sum, scans) => sum + scans, 0)),
      readsPerDay: Math.round(DAY_MS / this.intervalOf(watch)),
    };
  }

  private isPossible({ url }: Watch, limits: Limits): boolean {
    return url !== null || (this.sources.find(limits)?.offersUpdates(limits.domain, limits.source) ?? false);
  }

  private async beginAfresh(tx: Transaction, watch: Watch): Promise<void> {
    await watchRepository.save(tx, { ...watch, ...NOT_BEGUN, misses: 0, hits: 0 });
    await watchRepository.forgetReads(tx, watch.domain);
  }

  /** A site takes its watch's settings along to its new domain, unless that has its own. */
  private async takeAlong(tx: Transaction, { from, to, host }: EventData['domain.moved']): Promise<void> {
    const [old, there] = [await watchRepository.of(tx, from), await watchRepository.of(tx, to)];
    const hasOwn = there.mode !== 'auto' || there.url !== null || there.intervalMs !== null;
    const taken = { mode: old.mode, intervalMs: old.intervalMs, url: old.url && moveToDomain(old.url, from, host) };
    await this.beginAfresh(tx, old);
    await this.beginAfresh(tx, { ...there, ...((!hasOwn || from === to) && taken) });
    tx.afterCommit(() => this.signals.emit('watches'));
  }
}
