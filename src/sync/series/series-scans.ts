import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Clock, toIso } from '../../common/time/clock.js';
import { ClockWatch } from '../../database/clock-watch.js';
import { Database } from '../../database/database.js';
import { type Sql, sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { ChapterRecord } from '../chapters/chapter-record.entity.js';
import { leftOutBy } from '../plan/chapter-rules.js';
import type { Urgency } from '../scans/scan.entity.js';
import { Scans } from '../scans/scans.js';
import { Task } from '../tasks/task.entity.js';
import { HEALING_ROUNDS } from '../tasks/tasks.js';
import { nextScanDelayMs } from './next-scan.js';
import { Series } from './series.entity.js';

export const SERIES_ASKER = 'series';

const DUE_PER_STEP = 500;
const RELEASES_CONSIDERED = 60;

/** When a registered series is scanned. */
@Injectable()
export class SeriesScans {
  constructor(
    private readonly database: Database,
    private readonly scans: Scans,
    private readonly clock: Clock,
    clockWatch: ClockWatch,
  ) {
    clockWatch.onRewind((tx) => this.afterRewind(tx));
  }

  /** The caller reconciles the askers if the scan is forced, since only that shows in the status at once. */
  async request(tx: Transaction, series: Series, urgency: Urgency, isForced = false): Promise<void> {
    if (series.nextScanAt !== null) await tx.update(Series, series, { nextScanAt: null });
    if (series.blocked) return;
    const { id: askerId, mangaId, priority } = series;
    const urls: [string, ...string[]] = [series.mangaUrl, ...series.fallbackUrls];
    await this.scans.request(tx, { askerKind: SERIES_ASKER, askerId, mangaId, urls, priority, urgency, isForced });
  }

  /** Asks for the scans that have come due, in steps that are short enough not to hold up other writes. */
  async requestDue(): Promise<void> {
    const isDue = (): Sql => sql`next_scan_at <= ${this.clock.nowIso()}`;
    while (await this.database.read.exists(Series, isDue())) {
      await this.database.write(async (tx) => {
        const due = await tx.find(Series, sql`${isDue()} ORDER BY next_scan_at LIMIT ${DUE_PER_STEP}`);
        for (const series of due) await this.request(tx, series, 'due');
      });
      await setImmediate();
    }
  }

  /** When the series' next regular scan should be, counted from `fromMs`. */
  async nextScanAt(tx: Transaction, series: Series, fromMs = this.clock.now()): Promise<string | null> {
    if (!series.autoSyncEnabled || series.blocked) return null;
    const ofSeries = sql`manga_registry_id = ${series.id}`;
    const canHeal = await tx.exists(
      Task,
      sql`${ofSeries} AND status = 'failed' AND healing_rounds < ${HEALING_ROUNDS}`,
    );
    const outlook = {
      now: fromMs,
      isHealing: series.scanError !== null || (canHeal && series.status !== 'syncing'),
      hasEverything: series.publicationStatus === 'completed' && (await this.hasEverything(tx, series)),
      releaseTimes: series.checkMode === 'adaptive' ? await this.releaseTimes(tx, series) : [],
    };
    return toIso(fromMs + nextScanDelayMs(series, outlook));
  }

  /** A chapter that is locked or held back today may be there tomorrow. */
  private async hasEverything(tx: Transaction, series: Series): Promise<boolean> {
    const absent = await tx.find(
      ChapterRecord,
      sql`manga_id = ${series.mangaId} AND is_listed = TRUE AND in_library = FALSE`,
    );
    return series.status === 'idle' && absent.map(({ number }) => number).every(leftOutBy(series));
  }

  private async releaseTimes(tx: Transaction, { mangaId }: Series): Promise<number[]> {
    const rows = await tx.rows<{ released_at: string }>(sql`
      SELECT released_at FROM chapters WHERE manga_id = ${mangaId} AND released_at IS NOT NULL
      ORDER BY released_at DESC LIMIT ${RELEASES_CONSIDERED}`);
    return rows.map((row) => Date.parse(row.released_at));
  }

  /** A series whose last scan now lies in the future has its next one too far ahead. */
  private async afterRewind(tx: Transaction): Promise<void> {
    const now = this.clock.nowIso();
    await tx.run(
      sql`UPDATE manga_registry SET next_scan_at = ${now} WHERE next_scan_at IS NOT NULL AND (updated_at > ${now} OR last_scan_attempt_at > ${now})`,
    );
    await tx.run(sql`UPDATE chapters SET seen_at = NULL WHERE seen_at > ${now}`);
  }
}
