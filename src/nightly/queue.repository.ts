import type { Reader } from '../database/reader.js';
import { sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { not, type Slice, toLimit } from '../database/where.js';
import { DOMAIN_GATES, type GateRow } from '../limits/domain.repository.js';
import { SERIES_FACTS } from '../sync/index.js';
import type { QueueEntryView } from './nightly.dto.js';
import { QueueEntry } from './queue-entry.entity.js';

const TAKES_PART = sql`s.auto_sync_enabled = TRUE AND s.blocked = FALSE`;
const IS_UNFINISHED = sql`s.publication_status <> 'completed' AND s.check_mode = 'fixed'`;
const RUNNING_ORDER = sql`q.is_carried_over DESC, q.priority, q.access_count DESC, q.accessed_at NULLS LAST, s.created_at, s.id`;
const JOINED = sql`pending_sync_queue q JOIN ${SERIES_FACTS} s ON s.manga_id = q.manga_id`;
const INSERT = sql`INSERT INTO pending_sync_queue
  (manga_id, domain, priority, access_count, accessed_at, sync_status, is_carried_over, awaits_scan, started_at)`;
const MAX_ACCESS_COUNT = 2_000_000_000;

/** Where the open run stands on one domain. */
export interface DomainInRun extends GateRow {
  next_manga_id: string | null;
  last_started_at: number | null;
  syncing: number;
  awaiting_scan: number;
}

export const queueRepository = {
  find: (reader: Reader, mangaId: string): Promise<QueueEntry | null> => reader.findOne(QueueEntry, { mangaId }),

  /** In running order. */
  async list(reader: Reader, slice: Slice, runStartedAt: string): Promise<QueueEntryView[]> {
    const stage = sql`CASE q.sync_status WHEN 'syncing' THEN 0 WHEN 'pending' THEN 1 ELSE 2 END`;
    const rows = await reader.rows<QueueEntryView>(sql`
      SELECT q.manga_id, s.series_title, q.priority, q.access_count, q.sync_status, q.accessed_at,
        (q.turn IS NOT NULL OR (q.sync_status <> 'pending' AND q.ended_at >= ${runStartedAt})) AS is_of_last_run
      FROM ${JOINED} WHERE ${TAKES_PART} ORDER BY ${stage}, q.turn NULLS LAST, ${RUNNING_ORDER} ${toLimit(slice)}`);
    // SQLite gives a number.
    return rows.map((row) => ({ ...row, is_of_last_run: Number(row.is_of_last_run) === 1 }));
  },

  syncing: (reader: Reader, limit: number): Promise<QueueEntry[]> =>
    reader.find(QueueEntry, { syncStatus: 'syncing', turn: not(null) }, { limit }),

  count: async (reader: Reader): Promise<number> =>
    (await reader.value<number>(sql`SELECT COUNT(*) FROM ${JOINED} WHERE ${TAKES_PART}`)) ?? 0,

  domains(reader: Reader): Promise<DomainInRun[]> {
    const inRun = sql`FROM pending_sync_queue WHERE domain = g.domain AND turn IS NOT NULL`;
    return reader.rows(sql`
      SELECT g.*, (SELECT manga_id ${inRun} AND sync_status = 'pending' ORDER BY turn LIMIT 1) AS next_manga_id,
        (SELECT MAX(started_at) FROM pending_sync_queue WHERE domain = g.domain) AS last_started_at,
        (SELECT COUNT(*) ${inRun} AND sync_status = 'syncing') AS syncing,
        (SELECT COUNT(*) ${inRun} AND sync_status = 'syncing' AND awaits_scan = TRUE) AS awaiting_scan
      FROM ${DOMAIN_GATES} g`);
  },

  /** One statement, since a reading site calls this on every page view. Gives the new count, or null for no series. */
  countAccess: (tx: Transaction, id: string, at: string): Promise<number | null> =>
    tx.value(sql`
      ${INSERT} SELECT manga_id, source_domain, 0, 1, ${at}, 'pending', FALSE, FALSE, 0
        FROM ${SERIES_FACTS} s WHERE id = ${id} OR manga_id = ${id.toLowerCase()} LIMIT 1
      ON CONFLICT (manga_id) DO UPDATE SET
        priority = 0,
        access_count = pending_sync_queue.access_count % ${MAX_ACCESS_COUNT} + 1,
        accessed_at = excluded.accessed_at,
        sync_status = CASE WHEN pending_sync_queue.sync_status = 'syncing' THEN 'syncing' ELSE 'pending' END
      RETURNING access_count`),

  /** In the statement, so that an access at the same moment is not lost. */
  halveAccessCount: (tx: Transaction, mangaId: string): Promise<number> =>
    tx.run(sql`UPDATE pending_sync_queue SET access_count = access_count / 2 WHERE manga_id = ${mangaId}`),

  /** Adds every unfinished series, and gives each entry that waits its turn in the run. Says how many there are. */
  async lineUp(tx: Transaction): Promise<number> {
    await tx.run(sql`
      DELETE FROM pending_sync_queue WHERE priority = 1 AND sync_status = 'pending'
        AND manga_id IN (SELECT manga_id FROM ${SERIES_FACTS} s WHERE NOT (${IS_UNFINISHED}))`);
    await tx.run(sql`
      ${INSERT} SELECT manga_id, source_domain, 1, 0, NULL, 'pending', FALSE, FALSE, 0
        FROM ${SERIES_FACTS} s WHERE ${TAKES_PART} AND ${IS_UNFINISHED}
      ON CONFLICT (manga_id) DO UPDATE SET priority = 1, sync_status = 'pending'
        WHERE pending_sync_queue.sync_status IN ('completed', 'failed')`);
    return tx.run(sql`
      UPDATE pending_sync_queue SET turn = line.turn, domain = line.source_domain
      FROM (
        SELECT q.manga_id, s.source_domain, ROW_NUMBER() OVER (ORDER BY ${RUNNING_ORDER}) AS turn
        FROM ${JOINED} WHERE ${TAKES_PART} AND q.sync_status IN ('pending', 'syncing')
      ) AS line
      WHERE line.manga_id = pending_sync_queue.manga_id`);
  },

  /** Takes every entry out of the run. Says how many had not ended. */
  dismiss: (tx: Transaction): Promise<number> =>
    tx.run(
      sql`UPDATE pending_sync_queue SET turn = NULL, is_carried_over = (sync_status = 'pending') WHERE turn IS NOT NULL`,
    ),

  change: (tx: Transaction, entry: QueueEntry, changes: Partial<QueueEntry>): Promise<QueueEntry> =>
    tx.change(QueueEntry, entry, changes),

  /** Says whether the entry was waiting for that. */
  noteScanStart: async (tx: Transaction, mangaId: string, startedAt: number): Promise<boolean> =>
    (await tx.changeWhere(QueueEntry, { mangaId, awaitsScan: true }, { awaitsScan: false, startedAt })) > 0,

  moveDomain: (tx: Transaction, from: string, to: string): Promise<number> =>
    tx.changeWhere(QueueEntry, { domain: from }, { domain: to }),

  remove: (tx: Transaction, entry: QueueEntry): Promise<void> => tx.remove(QueueEntry, entry),
};
