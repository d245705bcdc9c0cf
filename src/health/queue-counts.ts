import { Injectable } from '@nestjs/common';
import { Clock, SECOND_MS } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import { type Sql, sql } from '../database/sql.js';
import { SERIES_STATUSES, type SeriesStatus } from '../sync/series/series.entity.js';

const TASK_STATUSES = ['pending', 'scraping', 'scraped', 'uploading', 'failed'] as const;
/** Counts are kept for this many times as long as they took, so a small database is always fresh and a large one cheap. */
const KEEP_FACTOR = 100;
const MAX_KEEP_MS = 10 * SECOND_MS;
const NOT_WORTH_KEEPING_MS = 3;

export interface Counts {
  series: Record<SeriesStatus, number>;
  chapters: Record<(typeof TASK_STATUSES)[number], number>;
  scans: number;
  deliveries: number;
  oldest_overdue_scan_at: string | null;
  oldest_waiting_chapter_at: string | null;
}

@Injectable()
export class QueueCounts {
  private kept?: { counts: Counts; untilMs: number };

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async get(): Promise<Counts> {
    const startedMs = this.clock.elapsedMs();
    if (this.kept && startedMs < this.kept.untilMs) return this.kept.counts;
    const counts = await this.count();
    const tookMs = this.clock.elapsedMs() - startedMs;
    const keepMs = tookMs < NOT_WORTH_KEEPING_MS ? 0 : Math.min(tookMs * KEEP_FACTOR, MAX_KEEP_MS);
    this.kept = { counts, untilMs: startedMs + keepMs };
    return counts;
  }

  private async count(): Promise<Counts> {
    const { read } = this.database;
    const { reserved, ...chapters } = await this.byStatus(sql`manga_sync_tasks`, [...TASK_STATUSES, 'reserved']);
    chapters.pending += reserved;
    const overdue = [
      await read.value<string>(
        sql`SELECT MIN(next_scan_at) FROM manga_registry WHERE next_scan_at <= ${this.clock.nowIso()}`,
      ),
      await read.value<string>(sql`SELECT MIN(requested_at) FROM scans WHERE is_running = FALSE`),
    ];
    return {
      series: await this.byStatus(sql`manga_registry`, SERIES_STATUSES),
      chapters,
      scans: Number(await read.value(sql`SELECT COUNT(*) FROM scans`)),
      deliveries: Number(await read.value(sql`SELECT COUNT(*) FROM deliveries`)),
      oldest_overdue_scan_at: overdue.filter((time) => time !== null).sort()[0] ?? null,
      oldest_waiting_chapter_at: await read.value(
        sql`SELECT MIN(created_at) FROM manga_sync_tasks WHERE status IN ('pending', 'scraped')`,
      ),
    };
  }

  private async byStatus<Status extends string>(
    table: Sql,
    statuses: readonly Status[],
  ): Promise<Record<Status, number>> {
    const rows = await this.database.read.rows<{ status: Status; count: number }>(
      sql`SELECT status, COUNT(*) AS count FROM ${table} WHERE status IN (${statuses}) GROUP BY status`,
    );
    const countOf = (status: Status): number => rows.find((row) => row.status === status)?.count ?? 0;
    return Object.fromEntries(statuses.map((status) => [status, countOf(status)])) as Record<Status, number>;
  }
}
