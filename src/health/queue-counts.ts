import { Injectable } from '@nestjs/common';
import { Clock, SECOND_MS } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import { outboxRepository } from '../events/outbox.repository.js';
import { type SeriesStatus, SyncService } from '../sync/index.js';

/** Counts are kept for this many times as long as they took, so a small database is always fresh and a large one cheap. */
const KEEP_FACTOR = 100;
const MAX_KEEP_MS = 10 * SECOND_MS;
const NOT_WORTH_KEEPING_MS = 3;

export interface Counts {
  series: Record<SeriesStatus, number>;
  chapters: Record<'pending' | 'scraping' | 'scraped' | 'uploading' | 'failed', number>;
  series_needing_attention: number;
  series_lacking_chapters: number;
  open_reviews: number;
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
    private readonly sync: SyncService,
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
    const { series, tasks, scans } = this.sync;
    const {
      reserved = 0,
      pending = 0,
      scraping = 0,
      scraped = 0,
      uploading = 0,
      failed = 0,
    } = await tasks.countByStatus(read);
    const overdue = [await series.oldestDueAt(read, this.clock.nowIso()), await scans.oldestWaitingAt(read)];
    return {
      series: { idle: 0, scanning: 0, syncing: 0, error: 0, ...(await series.countByStatus(read)) },
      chapters: { pending: pending + reserved, scraping, scraped, uploading, failed },
      series_needing_attention: await series.count(read, { needsAttention: true }),
      series_lacking_chapters: await series.count(read, { needsAttention: true, lacksChapters: true }),
      open_reviews: await this.sync.reviews.count(read),
      scans: await scans.count(read),
      deliveries: await outboxRepository.count(read),
      oldest_overdue_scan_at: overdue.filter((time) => time !== null).sort()[0] ?? null,
      oldest_waiting_chapter_at: await tasks.oldestWaitingAt(read),
    };
  }
}
