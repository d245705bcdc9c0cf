import { Injectable } from '@nestjs/common';
import type { Service } from '../common/service-error.js';
import { Clock } from '../common/time/clock.js';
import { WorkSignals } from '../common/work/work-signals.js';
import { Settings } from '../config/settings.js';
import type { Reader } from '../database/reader.js';
import { sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { HoldSnapshot } from './hold-snapshot.js';
import { Hold, type WorkKind } from './hold.entity.js';

@Injectable()
export class Holds {
  /** The keys that had a row when last seen, so that a success on any other needs no write. */
  private troubled = new Set<string>();

  constructor(
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly signals: WorkSignals,
  ) {}

  async snapshot(reader: Reader): Promise<HoldSnapshot> {
    const holds = await reader.find(Hold);
    for (const { key } of holds) this.troubled.add(key);
    return new HoldSnapshot(holds, this.clock.now());
  }

  mayHaveRow({ key }: Service): boolean {
    return this.troubled.has(key);
  }

  find(reader: Reader, { key }: Service): Promise<Hold | null> {
    return reader.findOne(Hold, sql`key = ${key}`);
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
      lastProbe: null,
      since: this.clock.nowIso(),
    };
    await tx.upsert(Hold, { ...blank, ...hold, key, name });
    this.troubled.add(key);
    // The schedule has to learn when this ends.
    tx.afterCommit(() => this.signals.wakeAll());
  }

  async lift(tx: Transaction, { key }: Service): Promise<void> {
    await tx.removeWhere(Hold, sql`key = ${key}`);
    tx.afterCommit(() => {
      this.troubled.delete(key);
      this.signals.wakeAll();
    });
  }

  /** Closes these outages again behind the work that goes as their probe. Gives their keys. */
  async takeProbes(tx: Transaction, probes: readonly Hold[], work: WorkKind): Promise<string[]> {
    const until = this.clock.now() + this.settings.circuitBreakerResetMs;
    const keys = probes.map(({ key }) => key);
    // Another worker may have turned the outage into a throttle meanwhile, whose time must stand.
    const stillDown = sql`key IN (${keys}) AND kind = 'outage'`;
    if (keys.length > 0) await tx.run(sql`UPDATE holds SET until = ${until}, last_probe = ${work} WHERE ${stillDown}`);
    return keys;
  }
}
