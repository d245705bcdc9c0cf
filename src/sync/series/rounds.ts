import { Injectable } from '@nestjs/common';
import { Clock } from '../../common/time/clock.js';
import { sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { Events } from '../../events/events.js';
import { Scans } from '../scans/scans.js';
import { IS_ACTIVE, Task } from '../tasks/task.entity.js';
import { describeFailedTasks } from '../tasks/tasks.js';
import { SERIES_ASKER, SeriesScans } from './series-scans.js';
import { Series, type SeriesStatus } from './series.entity.js';

interface Standing {
  active: number;
  failed: number;
  isScanning: boolean;
  /** A scan has been asked for, and has not ended. */
  hasScan: boolean;
}

/** A series' status, progress and failures in a row. They are derived from its scan and tasks, so none can stick. */
@Injectable()
export class Rounds {
  constructor(
    private readonly scans: Scans,
    private readonly seriesScans: SeriesScans,
    private readonly events: Events,
    private readonly clock: Clock,
  ) {}

  async reconcile(tx: Transaction, series: Series): Promise<void> {
    const standing = await this.standingOf(tx, series);
    const { active, failed, hasScan } = standing;
    const wasSyncing = series.status === 'syncing';
    await tx.update(Series, series, {
      status: statusOf(series, standing),
      syncProgressTotal: series.syncProgressCompleted + active + failed,
      syncProgressFailed: failed,
      updatedAt: this.clock.nowIso(),
    });

    const isQuiet = series.status === 'idle' || series.status === 'error';
    const endsRound = isQuiet && (wasSyncing || series.round !== null);
    if (endsRound) await this.endRound(tx, series);
    else if (series.status === 'idle') await this.clearFailures(tx, series);
    if (!hasScan && (endsRound || series.nextScanAt === null)) {
      await tx.update(Series, series, { nextScanAt: await this.seriesScans.nextScanAt(tx, series) });
    }
    await this.announce(tx, series);
  }

  /** Counts a round's failure, once. */
  async countFailure(
    tx: Transaction,
    series: Series,
    type: 'scan_failed' | 'sync_failed',
    error: string,
  ): Promise<void> {
    const consecutiveFailures = series.consecutiveFailures + 1;
    await tx.update(Series, series, {
      round: 'counted',
      consecutiveFailures,
      lastError: error,
      lastErrorAt: this.clock.nowIso(),
    });
    const failure = { failure_type: type, error, consecutive_failures: consecutiveFailures };
    await this.events.emit(tx, 'series.failed', { ...factsOf(series), ...failure });
  }

  private async endRound(tx: Transaction, series: Series): Promise<void> {
    const hadRound = series.round !== null;
    if (series.status === 'idle') {
      await tx.update(Series, series, { lastSyncedAt: series.blocked ? undefined : this.clock.nowIso() });
      await this.clearFailures(tx, series);
    } else if (series.scanError === null) {
      const error = await this.describeFailedChapters(tx, series);
      if (series.round === 'failed') await this.countFailure(tx, series, 'sync_failed', error);
      else await tx.update(Series, series, { lastError: error });
    }
    await tx.update(Series, series, { round: null });
    const outcome = series.status === 'idle' ? 'completed' : 'failed';
    if (hadRound) await this.events.emit(tx, 'round.ended', { manga_id: series.mangaId, outcome });
  }

  private async clearFailures(tx: Transaction, series: Series): Promise<void> {
    if (series.consecutiveFailures === 0 && series.lastError === null) return;
    const hasRecovered = series.consecutiveFailures > 0 && !series.blocked;
    await tx.update(Series, series, { consecutiveFailures: 0, lastError: null, lastErrorAt: null });
    if (hasRecovered) await this.events.emit(tx, 'series.recovered', factsOf(series));
  }

  private async describeFailedChapters(tx: Transaction, { id, syncProgressFailed }: Series): Promise<string> {
    const first = await tx.findOne(Task, sql`manga_registry_id = ${id} AND status = 'failed' ORDER BY chapter_number`);
    return first ? describeFailedTasks(syncProgressFailed, first) : '';
  }

  private async standingOf(tx: Transaction, { id }: Series): Promise<Standing> {
    const [counts] = await tx.rows<{ active: number; failed: number }>(sql`SELECT
      (SELECT COUNT(*) FROM manga_sync_tasks WHERE manga_registry_id = ${id} AND ${IS_ACTIVE}) AS active,
      (SELECT COUNT(*) FROM manga_sync_tasks WHERE manga_registry_id = ${id} AND status = 'failed') AS failed`);
    const scan = await this.scans.find(tx, SERIES_ASKER, id);
    const isScanning = scan !== null && (scan.isRunning || scan.isForced);
    return { active: Number(counts?.active), failed: Number(counts?.failed), isScanning, hasScan: scan !== null };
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
