import { Injectable, Logger } from '@nestjs/common';
import { domainOfKey, type Service } from '../common/service-error.js';
import { Clock, toIso } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import { below } from '../database/where.js';
import { WriteScope } from '../database/write-scope.js';
import { HoldPeriods } from '../history/hold-periods.js';
import { Pruning } from '../runtime/pruning.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { describeHold, HoldSnapshot } from './hold-snapshot.js';
import { Hold, type WorkKind } from './hold.entity.js';

/** The repository of holds. */
@Injectable()
export class Holds {
  private readonly logger = new Logger('Services');
  /** The keys that had a row when last seen, so that a success on any other needs no write. */
  private troubled = new Set<string>();

  constructor(
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly signals: WorkSignals,
    private readonly periods: HoldPeriods,
    pruning: Pruning,
  ) {
    pruning.addRows(
      Hold,
      (oldMs) => ({
        kind: ['throttle', 'doubt', 'reopening', 'strained'] as const,
        until: below(oldMs),
        since: below(toIso(oldMs)),
      }),
      WriteScope.holds,
    );
  }

  async snapshot(reader: Reader): Promise<HoldSnapshot> {
    const holds = await reader.find(Hold);
    for (const { key } of holds) this.troubled.add(key);
    return new HoldSnapshot(holds, this.clock.now());
  }

  mayHaveRow({ key }: Service): boolean {
    return this.troubled.has(key);
  }

  find(reader: Reader, { key }: Service): Promise<Hold | null> {
    return reader.findOne(Hold, { key });
  }

  async place(
    tx: Transaction,
    { key, name }: Service,
    hold: Pick<Hold, 'kind' | 'reason'> & Partial<Hold>,
  ): Promise<void> {
    const blank = {
      until: 0,
      detail: null,
      owner: null,
      strikes: 0,
      failing: [],
      unreached: [],
      allowance: null,
      lastProbe: null,
      since: this.clock.nowIso(),
    };
    await this.notePeriod(tx, await tx.upsert(Hold, { ...blank, ...hold, key, name }));
    this.troubled.add(key);
    // The schedule has to learn when this ends.
    tx.afterCommit(() => this.signals.wakeAll());
  }

  async lift(tx: Transaction, { key }: Service): Promise<void> {
    if ((await tx.removeWhere(Hold, { key })) > 0) await this.periods.end(tx, key);
    tx.afterCommit(() => {
      this.troubled.delete(key);
      this.signals.wakeAll();
    });
  }

  /** Opens these circuit breakers again while their probe runs, so that no other work follows it. Gives their keys. */
  async takeProbes(tx: Transaction, probes: readonly Hold[], work: WorkKind): Promise<string[]> {
    const until = this.clock.now() + this.settings.circuitBreakerResetMs;
    const keys = probes.map(({ key }) => key);
    // Another worker may have turned the outage into a throttle meanwhile, whose time must stand.
    if (keys.length > 0) await tx.changeWhere(Hold, { key: keys, kind: 'outage' }, { until, lastProbe: work });
    return keys;
  }

  private async notePeriod(tx: Transaction, hold: Hold): Promise<void> {
    const { key, kind, reason, until } = hold;
    if (kind !== 'pause' && kind !== 'outage' && kind !== 'throttle') return this.periods.end(tx, key);
    const isNew = await this.periods.begin(tx, key, reason, kind === 'throttle' ? until : null);
    // An outage is logged where it is learnt, with its details.
    if (isNew && kind !== 'outage') {
      tx.afterCommit(() => this.logger.warn(describeHold(hold), { hold: kind, domain: domainOfKey(key) }));
    }
  }
}
