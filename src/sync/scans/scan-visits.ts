import { Injectable } from '@nestjs/common';
import { sleep } from '../../common/time/clock.js';
import { Database } from '../../database/database.js';
import type { Transaction } from '../../database/transaction.js';
import { WriteScope } from '../../database/write-scope.js';
import { Admission } from '../../limits/admission.js';
import { DomainLimits } from '../../limits/domain-limits.js';
import { Holds } from '../../limits/holds.js';
import { WorkSignals } from '../../runtime/work-signals.js';
import { Sources } from '../../sources/sources.js';
import type { Scan } from '../store/scan.entity.js';
import { scanRepository } from '../store/scan.repository.js';

const ROOM_POLL_MS = 200;

/** The schedule admits a scan to one domain only. This applies the same limits to the others that it visits. */
@Injectable()
export class ScanVisits {
  constructor(
    private readonly database: Database,
    private readonly limits: DomainLimits,
    private readonly holds: Holds,
    private readonly sources: Sources,
    private readonly signals: WorkSignals,
    private readonly admission: Admission,
  ) {}

  /** What a running scan calls before it reads a domain. See `SurveyOptions.admit`. */
  of(scan: Scan, probing: readonly string[], signal: AbortSignal): (domain: string) => Promise<string[]> {
    let { visiting } = scan;
    return async (domain) => {
      if (domain === visiting) return [];
      for (;;) {
        const probes = await this.database.write(
          (tx) => this.tryVisit(tx, scan, domain, probing),
          WriteScope.claims('scans'),
        );
        visiting = probes && domain;
        if (probes) return probes;
        await sleep(ROOM_POLL_MS, signal);
      }
    };
  }

  /** Null while the domain has no room. */
  private async tryVisit(
    tx: Transaction,
    scan: Scan,
    domain: string,
    probing: readonly string[],
  ): Promise<string[] | null> {
    const limits = await this.limits.of(tx, domain);
    const services = this.sources.servicesFor(limits, 'scan');
    const load = { running: await scanRepository.countVisiting(tx, domain) };
    const verdict = await this.admission.verdictOn(tx, {
      work: 'scan',
      services,
      limits,
      load,
      probing,
      mayProbe: true,
    });
    if (!verdict.isAdmitted && verdict.cause !== 'full') throw new Error(verdict.reasons.join(' '));

    // It leaves its last domain while it waits, or two scans could wait for each other.
    await scanRepository.setVisiting(tx, scan, verdict.isAdmitted ? domain : null);
    tx.afterCommit(() => this.signals.emit('scans'));
    return verdict.isAdmitted ? this.holds.takeProbes(tx, verdict.probes, 'scan') : null;
  }
}
