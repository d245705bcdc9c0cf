import { Injectable } from '@nestjs/common';
import { Clock } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import { WriteScope } from '../database/write-scope.js';
import { Holds } from '../limits/holds.js';
import { IdleOutages } from '../limits/idle-outages.js';

/** For an operator who has mended a service, and need not wait for its next probe. */
@Injectable()
export class Probes {
  constructor(
    private readonly database: Database,
    private readonly holds: Holds,
    private readonly clock: Clock,
    private readonly idleOutages: IdleOutages,
  ) {}

  /** Gives the names of what is down. A throttle is left to run its course, since the service asked for it. */
  async bringForward(): Promise<string[]> {
    await this.idleOutages.drop(true);
    return this.database.write(async (tx) => {
      const outages = (await this.holds.snapshot(tx)).all.filter(({ kind }) => kind === 'outage');
      for (const outage of outages) await this.holds.place(tx, outage, { ...outage, until: this.clock.now() });
      return outages.map(({ name }) => name);
    }, WriteScope.holds);
  }
}
