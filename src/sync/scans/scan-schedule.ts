import { Injectable } from '@nestjs/common';
import { Clock, earliest } from '../../common/time/clock.js';
import type { Reader } from '../../database/reader.js';
import { sql } from '../../database/sql.js';
import { Library } from '../../library/library.js';
import { AUTO_SOURCE } from '../../limits/domain-limits.js';
import type { Hold } from '../../limits/hold.entity.js';
import { Holds } from '../../limits/holds.js';
import { Sources } from '../../sources/sources.js';

export const MAX_SCANS_PER_DOMAIN = 2;

export interface ScanOffer {
  scanId: string;
  mangaId: string;
  /** Lower goes first. */
  order: number[];
  /** The outages whose probe it would be. */
  probes: Hold[];
}

interface DomainRow {
  domain: string;
  source: string;
  last_scan_turn: number;
  id: string;
  manga_id: string;
  rank: number;
}

/** Says which scans may start now, one for each domain, and when to look again. */
@Injectable()
export class ScanSchedule {
  constructor(
    private readonly holds: Holds,
    private readonly sources: Sources,
    private readonly library: Library,
    private readonly clock: Clock,
  ) {}

  async offers(reader: Reader): Promise<{ offers: ScanOffer[]; nextAt: number | null }> {
    const now = this.clock.now();
    const rows = await this.domainsWithRoom(reader, now);
    const offers: ScanOffer[] = [];
    let nextAt = await reader.value<number>(sql`SELECT MIN(ready_at) FROM scans WHERE ready_at > ${now}`);
    if (rows.length === 0) return { offers, nextAt };

    const holds = await this.holds.snapshot(reader);
    for (const row of rows) {
      const clearance = holds.clearance(
        [...this.sources.servicesFor(row, 'scan'), ...this.library.services.read],
        'scan',
      );
      if (!clearance.isOpen) nextAt = earliest(nextAt, clearance.until);
      else if (clearance.probes.length > 0) offers.push(await this.probeOffer(reader, row, clearance.probes));
      else offers.push({ scanId: row.id, mangaId: row.manga_id, order: [1, row.rank, row.last_scan_turn], probes: [] });
    }
    return { offers, nextAt };
  }

  /** The scan least recently tried, so that one bad series is no outage. */
  private async probeOffer(reader: Reader, row: DomainRow, probes: Hold[]): Promise<ScanOffer> {
    const [scan = row] = await reader.rows<Pick<DomainRow, 'id' | 'manga_id'>>(
      sql`SELECT id, manga_id FROM scans WHERE domain = ${row.domain} AND is_running = FALSE ORDER BY tried_at LIMIT 1`,
    );
    return { scanId: scan.id, mangaId: scan.manga_id, order: [0, row.last_scan_turn], probes };
  }

  private domainsWithRoom(reader: Reader, now: number): Promise<DomainRow[]> {
    return reader.rows<DomainRow>(sql`
      SELECT g.domain, g.last_scan_turn, s.id, s.manga_id, s.rank, COALESCE(d.source, ${AUTO_SOURCE}) AS source
      FROM domain_gates g
      CROSS JOIN scans s
      LEFT JOIN source_domains d ON d.domain = g.domain
      WHERE s.id = (
          SELECT id FROM scans WHERE domain = g.domain AND is_running = FALSE AND ready_at <= ${now}
          ORDER BY rank, tried_at LIMIT 1)
        AND COALESCE(d.is_active, TRUE)
        AND (SELECT COUNT(*) FROM scans WHERE visiting = g.domain) < ${MAX_SCANS_PER_DOMAIN}`);
  }
}
