import type { Reader } from '../../database/reader.js';
import { noneOf, sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { above } from '../../database/where.js';
import { DOMAIN_GATES, type GateRow } from '../../limits/domain.repository.js';
import { Changes, type LaneKey } from './changes.js';
import { IS_RUNNING, Lane, statusIs } from './task.entity.js';

/** A domain's best lane among those that are ready. */
export interface ReadyLane extends GateRow {
  manga_id: string;
  rank: number;
  last_turn: number;
  /** The chapters that are being fetched from the domain. */
  running: number;
}

/** Work of a series that has not ended. */
export interface Wait {
  manga_id: string;
  domain: string;
  state: 'scan' | 'pending' | 'scraped' | 'running';
}

const RUNNING = sql`(SELECT COUNT(*) FROM manga_sync_tasks WHERE ${statusIs('scraping')} AND domain = g.domain)`;

export const laneRepository = {
  /** One for each domain, or for the one that is named. The series in `except` are passed over. */
  ready: (reader: Reader, now: number, except: string[], domain?: string): Promise<ReadyLane[]> =>
    reader.rows(sql`
      SELECT g.*, l.manga_id, l.rank, l.last_turn,
        ${RUNNING} AS running
      FROM ${DOMAIN_GATES} g CROSS JOIN lanes l
      WHERE ${domain === undefined ? sql`TRUE` : sql`g.domain = ${domain}`}
        AND l.domain = g.domain
        AND l.manga_id = (
          SELECT manga_id FROM lanes
          WHERE domain = g.domain AND ready_at <= ${now} AND ${noneOf(sql`manga_id`, except)}
          ORDER BY rank, last_turn LIMIT 1)`),

  /** The best lanes of all domains, best first. A domain may have several. The `+ 0` keeps to the index of their order. */
  best: (reader: Reader, now: number, except: string[], limit: number): Promise<ReadyLane[]> =>
    reader.rows(sql`
    SELECT g.*, l.manga_id, l.rank, l.last_turn, ${RUNNING} AS running
    FROM (
      SELECT * FROM lanes WHERE ready_at + 0 <= ${now} AND ${noneOf(sql`manga_id`, except)}
      ORDER BY rank, last_turn LIMIT ${limit}) l
    CROSS JOIN ${DOMAIN_GATES} g WHERE g.domain = l.domain ORDER BY l.rank, l.last_turn`),

  nextReadyAt: (reader: Reader, now: number): Promise<number | null> =>
    reader.min(Lane, 'readyAt', { readyAt: above(now) }),

  domains: (reader: Reader): Promise<string[]> => reader.distinct(Lane, 'domain'),

  anyOn: (reader: Reader, domain: string): Promise<boolean> => reader.exists(Lane, { domain }),

  waitsOf(reader: Reader, mangaIds: readonly string[]): Promise<Wait[]> {
    const among = sql`manga_id IN (${mangaIds})`;
    return reader.rows(sql`
      SELECT manga_id, domain, 'scan' AS state FROM scans WHERE ${among} AND is_running = FALSE
      UNION SELECT manga_id, domain, 'pending' FROM lanes WHERE ${among}
      UNION SELECT manga_id, domain, 'scraped' FROM manga_sync_tasks WHERE ${statusIs('scraped')} AND ${among}
      UNION SELECT manga_id, domain, 'running' FROM manga_sync_tasks WHERE ${IS_RUNNING} AND ${among}`);
  },

  /** Derives the lane from its pending tasks. `turnAt` says that it has just had its turn. */
  async settle(tx: Transaction, { mangaId, domain }: LaneKey, now: number, turnAt = 0): Promise<void> {
    Changes.of(tx).forgetLane({ mangaId, domain });
    const pending = sql`SELECT rank, ready_at FROM manga_sync_tasks
      WHERE manga_id = ${mangaId} AND domain = ${domain} AND ${statusIs('pending')}`;
    let [head] = await tx.rows<Head>(sql`${pending} AND ready_at <= ${now} ORDER BY rank, chapter_number LIMIT 1`);
    head ??= (await tx.rows<Head>(sql`${pending} ORDER BY ready_at LIMIT 1`))[0];
    if (!head) {
      await tx.removeWhere(Lane, { mangaId, domain });
      return;
    }
    const lane = { mangaId, domain, rank: head.rank, readyAt: head.ready_at, lastTurn: turnAt };
    const newTurn = turnAt === 0 ? sql`` : sql`, last_turn = excluded.last_turn`;
    const change = sql`rank = excluded.rank, ready_at = excluded.ready_at ${newTurn}`;
    await tx.insert(Lane, lane, sql`ON CONFLICT (manga_id, domain) DO UPDATE SET ${change}`);
  },
};

interface Head {
  rank: number;
  ready_at: number;
}
