import type { Reader } from '../../database/reader.js';
import { sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { above } from '../../database/where.js';
import { DOMAIN_GATES, domainRepository, type GateRow } from '../../limits/domain.repository.js';
import { Changes } from './changes.js';
import { Scan } from './scan.entity.js';

/** The first scan in a domain's line. */
export interface ReadyScan extends GateRow {
  id: string;
  manga_id: string;
  rank: number;
  /** The scans that are reading the domain. */
  running: number;
}

export const scanQueries = {
  byId: (reader: Reader, id: string): Promise<Scan | null> => reader.findOne(Scan, { id }),

  /** Null if it has been called off, or given to another worker. */
  stillClaimed: (reader: Reader, { id, claim }: Scan): Promise<Scan | null> => reader.findOne(Scan, { id, claim }),

  ofSeries: (reader: Reader, mangaId: string): Promise<Scan[]> => reader.find(Scan, { mangaId }),

  running: (reader: Reader, claimedBy?: string): Promise<Scan[]> => reader.find(Scan, { isRunning: true, claimedBy }),

  count: (reader: Reader): Promise<number> => reader.count(Scan),

  countVisiting: (reader: Reader, domain: string): Promise<number> =>
    reader.count(Scan, { isRunning: true, visiting: domain }),

  oldestWaitingAt: (reader: Reader): Promise<string | null> => reader.min(Scan, 'requestedAt', { isRunning: false }),

  nextReadyAt: (reader: Reader, now: number): Promise<number | null> =>
    reader.min(Scan, 'readyAt', [sql`ready_at > 0`, { readyAt: above(now) }]),

  domains: (reader: Reader): Promise<string[]> => reader.distinct(Scan, 'domain'),

  anyOn: (reader: Reader, domain: string): Promise<boolean> => reader.exists(Scan, { domain, isRunning: false }),

  mangaIdsOn: (reader: Reader, domain: string): Promise<string[]> => reader.distinct(Scan, 'mangaId', { domain }),

  /** Those that wait on these domains, and have more than one. */
  withFallback: (reader: Reader, domains: string[], mangaIds?: string[]): Promise<Scan[]> =>
    reader.find(Scan, [{ domain: domains, isRunning: false, mangaId: mangaIds }, sql`domains LIKE '%,%'`]),

  leastRecentlyTried: (reader: Reader, domain: string): Promise<Scan | null> =>
    reader.findOne(Scan, { domain, isRunning: false }, { orderBy: ['triedAt'] }),

  ready: (reader: Reader, now: number): Promise<ReadyScan[]> =>
    reader.rows(sql`
      SELECT g.*, s.id, s.manga_id, s.rank, (SELECT COUNT(*) FROM scans WHERE is_running = TRUE AND visiting = g.domain) AS running
      FROM ${DOMAIN_GATES} g CROSS JOIN scans s
      WHERE s.id = (
        SELECT id FROM scans WHERE domain = g.domain AND is_running = FALSE AND ready_at <= ${now}
        ORDER BY rank, tried_at LIMIT 1)`),
};

/** Every write notes the series, if its status may show it. A scan that only waits in line does not show. */
export const scanRepository = {
  ...scanQueries,

  async insert(tx: Transaction, scan: Scan): Promise<void> {
    await domainRepository.ensureGate(tx, scan.domain);
    await tx.insert(Scan, scan);
    if (scan.isForced) Changes.of(tx).noteSeries(scan.mangaId);
  },

  async change(tx: Transaction, scan: Scan, changes: Partial<Scan>): Promise<Scan> {
    const changed = await tx.change(Scan, scan, changes);
    if (changed.domain !== scan.domain) await domainRepository.ensureGate(tx, changed.domain);
    if (changed.isRunning !== scan.isRunning || changed.isForced !== scan.isForced) {
      Changes.of(tx).noteSeries(scan.mangaId);
    }
    return changed;
  },

  setVisiting: (tx: Transaction, { id, claim }: Scan, visiting: string | null): Promise<number> =>
    tx.changeWhere(Scan, { id, claim }, { visiting }),

  async remove(tx: Transaction, scan: Scan): Promise<void> {
    await tx.remove(Scan, scan);
    Changes.of(tx).noteSeries(scan.mangaId);
  },
};
