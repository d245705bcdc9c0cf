import { Injectable } from '@nestjs/common';
import { sleep } from '../../common/time/clock.js';
import { WorkSignals } from '../../common/work/work-signals.js';
import { Database } from '../../database/database.js';
import { sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { DomainLimits } from '../../limits/domain-limits.js';
import { Holds } from '../../limits/holds.js';
import { Sources } from '../../sources/sources.js';
import { MAX_SCANS_PER_DOMAIN } from './scan-schedule.js';
import { Scan } from './scan.entity.js';

const ROOM_POLL_MS = 200;

/** The schedule clears only one domain for a scan. This applies the same limits to the others that it visits. */
@Injectable()
export class ScanVisits {
  constructor(
    private readonly database: Database,
    private readonly limits: DomainLimits,
    private readonly holds: Holds,
    private readonly sources: Sources,
    private readonly signals: WorkSignals,
  ) {}

  /** Gives the keys of the outages that the visit probes. Throws if the domain is closed to it. */
  async admit(scan: Scan, domain: string, probing: readonly string[], signal: AbortSignal): Promise<string[]> {
    if (scan.visiting === domain) return [];
    for (;;) {
      const probes = await this.database.write((tx) => this.tryVisit(tx, scan, domain, probing), 'scans');
      if (probes) return probes;
      await sleep(ROOM_POLL_MS, signal);
    }
  }

  /** Null while the domain has no room. */
  private async tryVisit(
    tx: Transaction,
    scan: Scan,
    domain: string,
    probing: readonly string[],
  ): Promise<string[] | null> {
    const limits = await this.limits.of(tx, domain);

    const holds = await this.holds.snapshot(tx);
    const services = this.sources.servicesFor(limits, 'scan').filter(({ key }) => !probing.includes(key));
    const probes = holds.admit(limits, services, 'scan');

    const hasRoom = (await tx.count(Scan, sql`visiting = ${domain}`)) < MAX_SCANS_PER_DOMAIN;
    // It leaves its last domain while it waits, or two scans could wait for each other.
    const visiting = hasRoom ? domain : null;
    await tx.run(sql`UPDATE scans SET visiting = ${visiting} WHERE id = ${scan.id} AND claim = ${scan.claim}`);
    tx.afterCommit(() => {
      scan.visiting = visiting;
      this.signals.emit('scans');
    });
    return hasRoom ? this.holds.takeProbes(tx, probes, 'scan') : null;
  }
}
