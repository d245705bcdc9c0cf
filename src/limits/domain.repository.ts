import type { Reader } from '../database/reader.js';
import { sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { DomainGate, SourceDomain } from './domain.entities.js';

/** A row of `DOMAIN_GATES`. The limits are null for a domain that has the defaults. */
export interface GateRow {
  domain: string;
  last_claim_at: number;
  last_scan_turn: number;
  delay_between_chapters_ms: number | null;
  max_concurrent_chapters: number | null;
  is_active: boolean | number | null;
  source: string | null;
}

/** A view for schedules to join their waiting work to: every domain that has had work, with its limits. */
export const DOMAIN_GATES = sql`(
  SELECT g.domain, g.last_claim_at, g.last_scan_turn, d.delay_between_chapters_ms, d.max_concurrent_chapters, d.is_active, d.source
  FROM domain_gates g LEFT JOIN source_domains d ON d.domain = g.domain)`;

export const domainRepository = {
  find: (reader: Reader, domain: string): Promise<SourceDomain | null> => reader.findOne(SourceDomain, { domain }),

  all: (reader: Reader): Promise<SourceDomain[]> => reader.find(SourceDomain),

  save: (tx: Transaction, row: SourceDomain): Promise<SourceDomain> => tx.upsert(SourceDomain, row),

  remove: (tx: Transaction, domain: string): Promise<number> => tx.removeWhere(SourceDomain, { domain }),

  gateOf: (reader: Reader, domain: string): Promise<DomainGate | null> => reader.findOne(DomainGate, { domain }),

  ensureGate: (tx: Transaction, domain: string): Promise<void> =>
    tx.insertUnlessThere(DomainGate, { domain, lastClaimAt: 0, lastRequestAt: 0, lastScanTurn: 0 }),

  changeGate: (tx: Transaction, domain: string, changes: Partial<DomainGate>): Promise<number> =>
    tx.changeWhere(DomainGate, { domain }, changes),

  /** Puts the domain behind all others in the line for scans. */
  async noteScanTurn(tx: Transaction, domain: string): Promise<void> {
    const nextTurn = sql`(SELECT MAX(last_scan_turn) + 1 FROM domain_gates)`;
    await tx.run(sql`UPDATE domain_gates SET last_scan_turn = ${nextTurn} WHERE domain = ${domain}`);
  },

  /** On any domain. */
  latestClaimAt: async (reader: Reader): Promise<number> =>
    (await reader.value<number>(sql`SELECT MAX(last_claim_at) FROM domain_gates`)) ?? 0,
};
