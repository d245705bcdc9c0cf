import { Injectable } from '@nestjs/common';
import type { Service } from '../common/service-error.js';
import { Clock } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Reader } from '../database/reader.js';
import { WriteScope } from '../database/write-scope.js';
import { CircuitBreakers } from './circuit-breakers.js';
import type { Hold } from './hold.entity.js';
import { Holds } from './holds.js';

/** Gives the services that a module's waiting work needs. */
type Demand = (reader: Reader) => Promise<Service[]>;

/** Only waiting work probes an outage, so one that has none would be shown for ever. */
@Injectable()
export class IdleOutages {
  private readonly demands: Demand[] = [];

  constructor(
    private readonly database: Database,
    private readonly holds: Holds,
    private readonly breakers: CircuitBreakers,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  /** Call it from a constructor. */
  addDemand(demand: Demand): void {
    this.demands.push(demand);
  }

  /** With `atOnce`, also those whose probe is not yet overdue. */
  async drop(atOnce = false): Promise<void> {
    const { read } = this.database;
    const overdueAt = atOnce ? Infinity : this.clock.now() - this.settings.circuitBreakerResetMs;
    const isOverdue = (hold: Hold | null): hold is Hold => hold?.kind === 'outage' && hold.until <= overdueAt;
    const overdue = (await this.holds.snapshot(read)).all.filter(isOverdue);
    if (overdue.length === 0) return;
    const needed = new Set(
      (await Promise.all(this.demands.map((demand) => demand(read)))).flat().map(({ key }) => key),
    );
    for (const outage of overdue.filter(({ key }) => !needed.has(key))) {
      await this.database.write(async (tx) => {
        const stored = await this.holds.find(tx, outage);
        if (isOverdue(stored)) await this.breakers.drop(tx, stored);
      }, WriteScope.holds);
    }
  }
}
