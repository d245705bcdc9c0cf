import { Injectable } from '@nestjs/common';
import { Clock, earliest } from '../../common/time/clock.js';
import type { Reader } from '../../database/reader.js';
import { Library } from '../../library/library.js';
import { Admission } from '../../limits/admission.js';
import { DomainLimits } from '../../limits/domain-limits.js';
import type { Hold } from '../../limits/hold.entity.js';
import { Sources } from '../../sources/sources.js';
import { type ReadyScan, scanRepository } from '../store/scan.repository.js';

export interface ScanOffer {
  scanId: string;
  mangaId: string;
  /** Lower goes first. */
  order: number[];
  /** The outages whose probe it would be. */
  probes: Hold[];
}

/** Says which scans may start now, one for each domain, and when to ask again. */
@Injectable()
export class ScanSchedule {
  constructor(
    private readonly admission: Admission,
    private readonly limits: DomainLimits,
    private readonly sources: Sources,
    private readonly library: Library,
    private readonly clock: Clock,
  ) {}

  async offers(reader: Reader): Promise<{ offers: ScanOffer[]; nextAt: number | null }> {
    const now = this.clock.now();
    const rows = await scanRepository.ready(reader, now);
    const offers: ScanOffer[] = [];
    let nextAt = await scanRepository.nextReadyAt(reader, now);
    if (rows.length === 0) return { offers, nextAt };

    const admission = await this.admission.snapshot(reader);
    for (const row of rows) {
      const limits = this.limits.ofGate(row);
      const services = [...this.sources.servicesFor(limits, 'scan'), ...this.library.services.read];
      const verdict = admission.verdictOn({ work: 'scan', services, limits, load: row, mayProbe: true });
      if (!verdict.isAdmitted) nextAt = earliest(nextAt, verdict.until);
      else if (verdict.probes.length > 0) offers.push(await this.probeOffer(reader, row, verdict.probes));
      else offers.push({ scanId: row.id, mangaId: row.manga_id, order: [1, row.rank, row.last_scan_turn], probes: [] });
    }
    return { offers, nextAt };
  }

  /** The scan least recently tried, so that one bad series is no outage. */
  private async probeOffer(reader: Reader, row: ReadyScan, probes: Hold[]): Promise<ScanOffer> {
    const scan = await scanRepository.leastRecentlyTried(reader, row.domain);
    return {
      scanId: scan?.id ?? row.id,
      mangaId: scan?.mangaId ?? row.manga_id,
      order: [0, row.last_scan_turn],
      probes,
    };
  }
}
