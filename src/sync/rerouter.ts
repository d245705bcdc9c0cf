import { Injectable } from '@nestjs/common';
import { domainService } from '../common/service-error.js';
import { domainOf } from '../common/urls.js';
import { WorkSignals } from '../common/work/work-signals.js';
import { Database } from '../database/database.js';
import { sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { Holds } from '../limits/holds.js';
import { Scan } from './scans/scan.entity.js';
import { routeTo } from './tasks/candidates.js';
import { Task } from './tasks/task.entity.js';
import { Tasks } from './tasks/tasks.js';

/** Taken at random, so that those with nowhere to go cannot fill every pass. */
const MOVED_PER_PASS = 1000;

/** Work would wait for ever on a site that has died. If it has a fallback that is up, it goes there instead. */
@Injectable()
export class Rerouter {
  constructor(
    private readonly database: Database,
    private readonly holds: Holds,
    private readonly limits: DomainLimits,
    private readonly tasks: Tasks,
    private readonly signals: WorkSignals,
  ) {}

  async run(): Promise<void> {
    const outages = (await this.holds.snapshot(this.database.read)).all.filter(({ kind }) => kind === 'outage');
    const down = outages.filter(({ key, name }) => key === domainService(name).key).map(({ name }) => name);
    if (down.length === 0) return;
    await this.database.write(async (tx) => {
      const inactive = await tx.rows<{ domain: string }>(
        sql`SELECT domain FROM source_domains WHERE is_active = FALSE`,
      );
      const closed = new Set([...down, ...inactive.map(({ domain }) => domain)]);
      await this.moveScans(tx, down, closed);
      await this.moveTasks(tx, down, closed);
    });
  }

  private async moveScans(tx: Transaction, down: string[], closed: Set<string>): Promise<void> {
    const hasFallback = sql`domains LIKE '%,%'`;
    for (const scan of await tx.find(Scan, sql`domain IN (${down}) AND is_running = FALSE AND ${hasFallback}`)) {
      const domain = scan.domains.find((one) => !closed.has(one));
      if (domain === undefined) continue;
      await this.limits.ensureGate(tx, domain);
      await tx.update(Scan, scan, { domain });
      tx.afterCommit(() => this.signals.emit('scans'));
    }
  }

  private async moveTasks(tx: Transaction, down: string[], closed: Set<string>): Promise<void> {
    const stuck = await tx.find(
      Task,
      sql`status = 'pending' AND domain IN (${down}) AND has_fallback = TRUE ORDER BY RANDOM() LIMIT ${MOVED_PER_PASS}`,
    );
    const lanes = stuck.map((task) => ({ ...task }));
    for (const task of stuck) {
      const index = task.candidates.findIndex(
        ({ seriesUrl }, at) => at > task.candidateIndex && !closed.has(domainOf(seriesUrl)),
      );
      if (index >= 0) {
        await this.tasks.change(tx, task, { ...routeTo(task.candidates, index), retryCount: 0, readyAt: 0 });
      }
    }
    await this.tasks.refresh(tx, [...lanes, ...stuck]);
  }
}
