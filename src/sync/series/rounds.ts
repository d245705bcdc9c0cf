import { Injectable } from '@nestjs/common';
import { Clock } from '../../common/time/clock.js';
import type { Transaction } from '../../database/transaction.js';
import { Events } from '../../events/events.js';
import { Scans } from '../scans/scans.js';
import type { Series, SeriesStatus } from '../store/series.entity.js';
import { seriesRepository } from '../store/series.repository.js';
import { taskRepository } from '../store/task.repository.js';
import { describeFailedTasks } from '../tasks/tasks.js';
import { SERIES_ASKER, SeriesScans } from './series-scans.js';

interface Standing {
  active: number;
  failed: number;
  isScanning: boolean;
  /** A scan has been asked for, and has not ended. */
  hasScan: boolean;
}

/** A series' status, progress and failures in a row. They are stored, and derived anew from its scan and tasks whenever those change. */
@Injectable()
export class Rounds {
  constructor(
    private readonly scans: Scans,
    private readonly seriesScans: SeriesScans,
    private readonly events: Events,
    private readonly clock: Clock,
  ) {}

  async reconcile(tx: Transaction, before: Series): Promise<void> {
    const standing = await this.standingOf(tx, before);
    const { active, failed, hasScan } = standing;
    let series = await seriesRepository.storeDerived(tx, before, {
      status: statusOf(before, standing),
      needsAttention: needsAttention(before, standing),
      syncProgressTotal: before.syncProgressCompleted + active + failed,
      syncProgressFailed: failed,
      updatedAt: this.clock.nowIso(),
    });

    const isQuiet = series.status === 'idle' || series.status === 'error';
    const endsRound = isQuiet && (before.status === 'syncing' || series.round !== null);
    if (endsRound) series = await this.endRound(tx, series);
    else if (series.status === 'idle') series = await this.clearFailures(tx, series);
    if (!hasScan && (endsRound || series.nextScanAt === null)) {
      await seriesRepository.storeDerived(tx, series, { nextScanAt: await this.seriesScans.nextScanAt(tx, series) });
    }
    await this.announce(tx, series);
  }

  /** Counts a round's failure, once. */
  async countFailure(
    tx: Transaction,
    series: Series,
    type: 'scan_failed' | 'sync_failed',
    error: string,
  ): Promise<Series> {
    const consecutiveFailures = series.consecutiveFailures + 1;
    const counted = await seriesRepository.storeDerived(tx, series, {
      round: 'counted',
      consecutiveFailures,
      lastError: error,
      lastErrorAt: this.clock.nowIso(),
    });
    const failure = { failure_type: type, error, consecutive_failures: consecutiveFailures };
    await this.events.emit(tx, 'series.failed', { ...factsOf(series), ...failure });
    return counted;
  }

  private async endRound(tx: Transaction, series: Series): Promise<Series> {
    const isClean = series.status === 'idle';
    const judged = isClean ? await this.clearFailures(tx, series) : await this.noteFailedChapters(tx, series);
    const lastSyncedAt = isClean && !series.blocked ? this.clock.nowIso() : undefined;
    const ended = await seriesRepository.storeDerived(tx, judged, { round: null, lastSyncedAt });
    const outcome = isClean ? 'completed' : 'failed';
    if (series.round !== null) await this.events.emit(tx, 'round.ended', { manga_id: series.mangaId, outcome });
    return ended;
  }

  private async clearFailures(tx: Transaction, series: Series): Promise<Series> {
    if (series.consecutiveFailures === 0 && series.lastError === null) return series;
    const cleared = await seriesRepository.storeDerived(tx, series, {
      consecutiveFailures: 0,
      lastError: null,
      lastErrorAt: null,
    });
    if (series.consecutiveFailures > 0 && !series.blocked) {
      await this.events.emit(tx, 'series.recovered', factsOf(series));
    }
    return cleared;
  }

  /** A failed scan has been counted already, and its error goes first. */
  private async noteFailedChapters(tx: Transaction, series: Series): Promise<Series> {
    if (series.scanError !== null) return series;
    const [first] = await taskRepository.failedOf(tx, series, 1);
    const error = first ? describeFailedTasks(series.syncProgressFailed, first) : '';
    if (series.round === 'failed') return this.countFailure(tx, series, 'sync_failed', error);
    return seriesRepository.storeDerived(tx, series, { lastError: error });
  }

  private async standingOf(tx: Transaction, series: Series): Promise<Standing> {
    const scan = await this.scans.find(tx, SERIES_ASKER, series.id);
    const isScanning = scan !== null && (scan.isRunning || scan.isForced);
    return { ...(await taskRepository.countsOf(tx, series)), isScanning, hasScan: scan !== null };
  }

  private announce(tx: Transaction, series: Series): Promise<void> {
    return this.events.emit(tx, 'progress', {
      ...factsOf(series),
      status: series.status,
      sync_progress: progressOf(series),
    });
  }
}

function statusOf({ scanError }: Series, { active, failed, isScanning }: Standing): SeriesStatus {
  if (active > 0) return 'syncing';
  if (isScanning) return 'scanning';
  return scanError !== null || failed > 0 ? 'error' : 'idle';
}

function needsAttention({ blocked, scanError, openReviews, lacksChapters }: Series, { failed }: Standing): boolean {
  return !blocked && (scanError !== null || failed > 0 || openReviews > 0 || lacksChapters);
}

function factsOf({ id, mangaId, seriesTitle }: Series): { id: string; manga_id: string; series_title: string } {
  return { id, manga_id: mangaId, series_title: seriesTitle };
}

export function progressOf(series: Series): { total: number; completed: number; failed: number } {
  return {
    total: series.syncProgressTotal,
    completed: series.syncProgressCompleted,
    failed: series.syncProgressFailed,
  };
}
