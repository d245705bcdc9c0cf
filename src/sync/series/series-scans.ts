import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Clock, toIso } from '../../common/time/clock.js';
import { ClockWatch } from '../../database/clock-watch.js';
import { Database } from '../../database/database.js';
import type { Reader } from '../../database/reader.js';
import type { Transaction } from '../../database/transaction.js';
import { WriteScope } from '../../database/write-scope.js';
import { leftOutBy } from '../plan/chapter-rules.js';
import { RELEASES_CONSIDERED } from '../rhythm/releases.js';
import { Scans } from '../scans/scans.js';
import { chapterRepository } from '../store/chapter.repository.js';
import type { Urgency } from '../store/scan.entity.js';
import type { Series } from '../store/series.entity.js';
import { seriesRepository } from '../store/series.repository.js';
import { taskRepository } from '../store/task.repository.js';
import { HEALING_ROUNDS } from '../tasks/tasks.js';
import { isSpared, nextScanDelayMs } from './next-scan.js';

export const SERIES_ASKER = 'series';

const DUE_PER_STEP = 500;

export interface WatchAdvice {
  /** Something else will notice the series' releases, so timed scans can be rare. */
  isWatched: boolean;
  /** A release has been told of, and no scan has found it yet. */
  scanBy: string | null;
}

export type WatchAdviser = (reader: Reader, series: Series) => Promise<WatchAdvice>;

const NO_ADVICE: WatchAdvice = { isWatched: false, scanBy: null };

/** When a registered series is scanned. */
@Injectable()
export class SeriesScans {
  adviser: WatchAdviser = () => Promise.resolve(NO_ADVICE);

  constructor(
    private readonly database: Database,
    private readonly scans: Scans,
    private readonly clock: Clock,
    clockWatch: ClockWatch,
  ) {
    clockWatch.onRewind((tx) => this.afterRewind(tx));
  }

  async request(tx: Transaction, series: Series, urgency: Urgency, isForced = false): Promise<void> {
    if (series.nextScanAt !== null) await seriesRepository.storeDerived(tx, series, { nextScanAt: null });
    if (series.blocked) return;
    const { id: askerId, mangaId, priority } = series;
    const urls: [string, ...string[]] = [series.mangaUrl, ...series.fallbackUrls];
    await this.scans.request(tx, { askerKind: SERIES_ASKER, askerId, mangaId, urls, priority, urgency, isForced });
  }

  /** Asks for the scans that have come due, in steps that are short enough not to delay other writes. */
  async requestDue(): Promise<void> {
    for (;;) {
      const due = await seriesRepository.due(this.database.read, this.clock.nowIso(), DUE_PER_STEP);
      if (due.length === 0) return;
      const mangaIds = due.map(({ mangaId }) => mangaId);
      await this.database.write(
        async (tx) => {
          for (const series of await seriesRepository.due(tx, this.clock.nowIso(), DUE_PER_STEP, mangaIds)) {
            await this.request(tx, series, 'due');
          }
        },
        WriteScope.series(...mangaIds),
      );
      await setImmediate();
    }
  }

  /** When the series' next regular scan should be, counted from `fromMs`. */
  async nextScanAt(tx: Transaction, series: Series, fromMs = this.clock.now()): Promise<string | null> {
    if (series.blocked) return null;
    if (!series.autoSyncEnabled) return series.delayedUntil;
    const canHeal = await taskRepository.hasFailedWithin(tx, series, HEALING_ROUNDS);
    const outlook = {
      now: fromMs,
      isHealing: series.scanError !== null || (canHeal && series.status !== 'syncing'),
      hasEverything: series.publicationStatus === 'completed' && (await this.hasEverything(tx, series)),
      releaseTimes:
        series.checkMode === 'adaptive'
          ? await chapterRepository.releaseTimes(tx, series.mangaId, RELEASES_CONSIDERED)
          : [],
    };
    const { isWatched, scanBy } = outlook.isHealing ? NO_ADVICE : await this.adviser(tx, series);
    // The watch's day counts from the scan, however long its chapters then took.
    const startMs =
      isWatched && isSpared(series) ? Math.min(Date.parse(series.lastScannedAt ?? '') || fromMs, fromMs) : fromMs;
    const regular = toIso(startMs + nextScanDelayMs(series, { ...outlook, isWatched }));
    return [series.delayedUntil, scanBy].reduce<string>(
      (first, time) => (time && time < first ? time : first),
      regular,
    );
  }

  /** For when the series is no longer watched. Its next scan only ever comes sooner. */
  async bringForward(tx: Transaction, series: Series): Promise<void> {
    if (series.nextScanAt === null) return;
    const nextScanAt = await this.nextScanAt(tx, series, Date.parse(series.lastScanAttemptAt ?? series.createdAt));
    if (nextScanAt !== null) await this.scanBy(tx, series, nextScanAt);
  }

  /** Does nothing for a series that has no scan planned, or an earlier one. */
  async scanBy(tx: Transaction, series: Series, nextScanAt: string): Promise<void> {
    if (series.nextScanAt === null || nextScanAt >= series.nextScanAt) return;
    if (nextScanAt <= this.clock.nowIso()) await this.request(tx, series, 'due');
    else await seriesRepository.storeDerived(tx, series, { nextScanAt });
  }

  /** A chapter that is locked or not yet released today may be there tomorrow. */
  private async hasEverything(tx: Transaction, series: Series): Promise<boolean> {
    const absent = await chapterRepository.listedButAbsent(tx, series.mangaId);
    return (
      series.status === 'idle' && !series.needsAttention && absent.map(({ number }) => number).every(leftOutBy(series))
    );
  }

  private async afterRewind(tx: Transaction): Promise<void> {
    await seriesRepository.makeFutureOnesDue(tx, this.clock.nowIso());
    await chapterRepository.forgetSightingsAfter(tx, this.clock.nowIso());
  }
}
