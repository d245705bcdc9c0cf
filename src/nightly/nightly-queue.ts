import { Injectable, NotFoundException } from '@nestjs/common';
import type { PageQuery } from '../common/api/paging.js';
import { Clock } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import { sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import type { QueueEntryView, QueuePage } from './nightly.dto.js';

const TAKES_PART = sql`s.auto_sync_enabled = TRUE AND s.blocked = FALSE`;
const IS_UNFINISHED = sql`s.publication_status <> 'completed' AND s.check_mode = 'fixed'`;
const RUNNING_ORDER = sql`q.is_carried_over DESC, q.priority, q.access_count DESC, q.accessed_at NULLS LAST, s.created_at, s.id`;
const JOINED = sql`pending_sync_queue q JOIN manga_registry s ON s.manga_id = q.manga_id`;
const INSERT = sql`INSERT INTO pending_sync_queue
  (manga_id, domain, priority, access_count, accessed_at, sync_status, is_carried_over, awaits_scan, started_at)`;
const MAX_ACCESS_COUNT = 2_000_000_000;

/** Which series the next night syncs, and in what order. */
@Injectable()
export class NightlyQueue {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** One statement, since a reading site calls this on every page view. Gives the new count. */
  async recordAccess(id: string): Promise<number> {
    const upsert = sql`
      ${INSERT} SELECT manga_id, source_domain, 0, 1, ${this.clock.nowIso()}, 'pending', FALSE, FALSE, 0
      FROM manga_registry WHERE id = ${id} OR manga_id = ${id.toLowerCase()} LIMIT 1
      ON CONFLICT (manga_id) DO UPDATE SET
        priority = 0,
        access_count = pending_sync_queue.access_count % ${MAX_ACCESS_COUNT} + 1,
        accessed_at = excluded.accessed_at,
        sync_status = CASE WHEN pending_sync_queue.sync_status = 'syncing' THEN 'syncing' ELSE 'pending' END
      RETURNING access_count`;
    const count = await this.database.write((tx) => tx.value<number>(upsert), id);
    if (count === null) throw new NotFoundException('Manga not found');
    return count;
  }

  async list(query: PageQuery): Promise<QueuePage> {
    const stage = sql`CASE q.sync_status WHEN 'syncing' THEN 0 WHEN 'pending' THEN 1 ELSE 2 END`;
    const queue = await this.database.read.rows<QueueEntryView>(sql`
      SELECT q.manga_id, s.series_title, q.priority, q.access_count, q.sync_status, q.accessed_at
      FROM ${JOINED} WHERE ${TAKES_PART} ORDER BY ${stage}, q.turn NULLS LAST, ${RUNNING_ORDER} ${query.limit}`);
    const total = await this.database.read.value<number>(sql`SELECT COUNT(*) FROM ${JOINED} WHERE ${TAKES_PART}`);
    return { queue, ...query.describe(total ?? 0) };
  }

  /** Adds every unfinished series, and gives each entry that waits its turn in the run. Says how many there are. */
  async lineUp(tx: Transaction): Promise<number> {
    await tx.run(sql`
      DELETE FROM pending_sync_queue WHERE priority = 1 AND sync_status = 'pending'
      AND manga_id IN (SELECT manga_id FROM manga_registry s WHERE NOT (${IS_UNFINISHED}))`);
    await tx.run(sql`
      ${INSERT} SELECT manga_id, source_domain, 1, 0, NULL, 'pending', FALSE, FALSE, 0
      FROM manga_registry s WHERE ${TAKES_PART} AND ${IS_UNFINISHED}
      ON CONFLICT (manga_id) DO UPDATE SET priority = 1, sync_status = 'pending'
      WHERE pending_sync_queue.sync_status IN ('completed', 'failed')`);
    await tx.run(sql`
      INSERT INTO domain_gates (domain, last_claim_at, last_request_at, last_scan_turn)
      SELECT DISTINCT source_domain, 0, 0, 0 FROM manga_registry WHERE TRUE ON CONFLICT DO NOTHING`);
    return tx.run(sql`
      UPDATE pending_sync_queue SET turn = line.turn, domain = line.source_domain
      FROM (
        SELECT q.manga_id, s.source_domain, ROW_NUMBER() OVER (ORDER BY ${RUNNING_ORDER}) AS turn
        FROM ${JOINED} WHERE ${TAKES_PART} AND q.sync_status IN ('pending', 'syncing')
      ) AS line
      WHERE line.manga_id = pending_sync_queue.manga_id`);
  }

  /** Takes every entry out of the run. Says how many had not ended. */
  dismiss(tx: Transaction): Promise<number> {
    return tx.run(
      sql`UPDATE pending_sync_queue SET turn = NULL, is_carried_over = (sync_status = 'pending') WHERE turn IS NOT NULL`,
    );
  }
}
