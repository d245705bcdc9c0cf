import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { isInRanges } from '../../chapter-numbers/ranges.js';
import { Clock } from '../../common/time/clock.js';
import type { Transaction } from '../../database/transaction.js';
import { Events } from '../../events/events.js';
import { lacksIn } from '../../model/notice.js';
import { ignoredRanges, leftOutBy, overridesBy } from '../plan/chapter-rules.js';
import { optionsApprovedIn } from '../plan/decisions.js';
import { Scans } from '../scans/scans.js';
import type { ChapterRecord } from '../store/chapter-record.entity.js';
import { chapterRepository } from '../store/chapter.repository.js';
import { memoRepository } from '../store/memo.repository.js';
import type { Review } from '../store/review.entity.js';
import { reviewRepository } from '../store/review.repository.js';
import type { Scan, Urgency } from '../store/scan.entity.js';
import { type ScanReport, type Series } from '../store/series.entity.js';
import { seriesRepository } from '../store/series.repository.js';
import type { Task } from '../store/task.entity.js';
import { taskRepository } from '../store/task.repository.js';
import { Tasks } from '../tasks/tasks.js';
import { SERIES_ASKER, SeriesScans } from './series-scans.js';
import { SeriesTasks } from './series-tasks.js';

type HasChanged = (...columns: (keyof Series)[]) => boolean;

/** All that the core knew of a series when it was removed. */
export interface RemovedSeries {
  series: Series;
  report: ScanReport | null;
  records: ChapterRecord[];
  reviews: Review[];
}

/** With any of these changed, a scan would come to another result. */
const SCAN_COLUMNS = [
  'mangaUrl',
  'language',
  'fallbackUrls',
  'preferredGroups',
  'excludedGroups',
  'startChapter',
  'ignoredChapters',
  'chapterOverrides',
  'folder',
  'numbering',
  'numberOffset',
  'extras',
  'guard',
  'needsApproval',
  'delayMinutes',
  'upgrade',
] as const;

/** Adds, changes and removes series, and brings their work in line. */
@Injectable()
export class SeriesLifecycle {
  constructor(
    private readonly scans: Scans,
    private readonly seriesScans: SeriesScans,
    private readonly tasks: Tasks,
    private readonly seriesTasks: SeriesTasks,
    private readonly events: Events,
    private readonly clock: Clock,
  ) {}

  async add(tx: Transaction, given: Series, urgency: Urgency): Promise<void> {
    // Its jobs have published under the numbers that their reviews settled.
    const isPlain = given.numbering === 'as_listed' && given.numberOffset === 0;
    const reviews = await reviewRepository.ofSeries(tx, given.mangaId);
    const openReviews = reviews.filter(({ decision }) => decision === null).length;
    const series = { ...given, ...(isPlain && optionsApprovedIn(reviews)), openReviews };
    await seriesRepository.insert(tx, series);
    if (series.autoSyncEnabled) await this.seriesScans.request(tx, series, urgency);
  }

  async change(tx: Transaction, before: Series, changes: Partial<Series>): Promise<void> {
    const wanted = { ...before, ...changes };
    const hasChanged: HasChanged = (...columns) =>
      columns.some((name) => !isDeepStrictEqual(before[name], wanted[name]));
    const isNewlyBlocked = wanted.blocked && !before.blocked;
    const series = await seriesRepository.change(tx, before, {
      ...changes,
      ...(hasChanged('mangaUrl', 'language') && { sourceChapterCount: 0, sourceLastChapter: null }),
      ...(hasChanged(...SCAN_COLUMNS) && { lastFullScanAt: null }),
      ...(hasChanged('folder') && { backendChapterCount: 0, backendLastChapter: null }),
      ...(isNewlyBlocked && { round: null, scanError: null, nextScanAt: null }),
    });
    if (hasChanged('priority')) await this.seriesTasks.reprioritise(tx, series, before.priority);
    if (isNewlyBlocked) await this.block(tx, series);
    const hasDroppedWork = await this.dropOutdatedTasks(tx, series, hasChanged);
    if (hasChanged('numbering', 'numberOffset')) await this.cancelJobsTasks(tx, series);
    if (changes.ignoredChapters ?? changes.chapterOverrides) await this.cancelForbiddenTasks(tx, series);
    await this.replan(tx, series, hasChanged, hasDroppedWork);
  }

  /** Today's notices no longer call for attention. */
  async dismissNotices(tx: Transaction, series: Series): Promise<void> {
    const report = await seriesRepository.reportOf(tx, series.mangaId);
    if (report) await seriesRepository.saveReport(tx, { ...report, dismissed: lacksIn(report.notices) });
    await seriesRepository.change(tx, series, { lacksChapters: false });
  }

  /** Stops its work, and leaves the library alone. */
  async remove(tx: Transaction, series: Series): Promise<RemovedSeries> {
    const removed = {
      series,
      report: await seriesRepository.reportOf(tx, series.mangaId),
      records: await chapterRepository.ofSeries(tx, series.mangaId),
      reviews: await reviewRepository.ofSeries(tx, series.mangaId),
    };
    await this.scans.cancel(tx, SERIES_ASKER, series.id);
    await this.seriesTasks.drop(tx, await taskRepository.unfinishedOf(tx, series));
    await seriesRepository.remove(tx, series);
    await chapterRepository.removeSeries(tx, series.mangaId);
    await memoRepository.removeSeries(tx, series.mangaId);
    await reviewRepository.removeSeries(tx, series.mangaId);
    await this.events.emit(tx, 'series.removed', { manga_id: series.mangaId });
    return removed;
  }

  /** It comes back with its chapters' numbers and its reviews' answers, and without the work that it had. */
  async restore(tx: Transaction, { series: removed, report, records, reviews }: RemovedSeries): Promise<void> {
    const progress = { syncProgressTotal: 0, syncProgressCompleted: 0, syncProgressFailed: 0 };
    const atRest = { status: 'idle', round: null, nextScanAt: null, lastFullScanAt: null } as const;
    const series = await seriesRepository.insert(tx, { ...removed, ...progress, ...atRest });
    if (report) await seriesRepository.saveReport(tx, report);
    await chapterRepository.restore(tx, records);
    for (const review of reviews) await reviewRepository.save(tx, review);
    if (series.autoSyncEnabled && !series.blocked) await this.seriesScans.request(tx, series, 'single');
  }

  private async block(tx: Transaction, series: Series): Promise<void> {
    await this.scans.cancel(tx, SERIES_ASKER, series.id);
    await this.events.emit(tx, 'series.blocked', { manga_id: series.mangaId });
    await this.seriesTasks.drop(tx, await taskRepository.unfinishedOf(tx, series));

    await this.events.emit(tx, 'round.ended', { manga_id: series.mangaId, outcome: 'cancelled' });
  }

  /** Says whether it dropped work that a scan has to find again. */
  private async dropOutdatedTasks(tx: Transaction, series: Series, hasChanged: HasChanged): Promise<boolean> {
    if (!hasChanged(...SCAN_COLUMNS)) return false;
    // Each of these may give a number another chapter, or another translation.
    const isReshuffled = hasChanged(
      'mangaUrl',
      'language',
      'excludedGroups',
      'chapterOverrides',
      'numbering',
      'numberOffset',
      'extras',
      'guard',
      'needsApproval',
    );
    const isOutdated = ({ status, replaces }: Task): boolean => isReshuffled && status !== 'uploading' && !replaces;
    const isLeftOut = leftOutBy(series);
    const own = await taskRepository.unfinishedOf(tx, series);
    const unwanted = own.filter((task) => isOutdated(task) || isLeftOut(task.chapterNumber));
    await this.seriesTasks.drop(tx, unwanted);
    return unwanted.some(isOutdated);
  }

  /** They carry the numbers of the old rule. */
  private async cancelJobsTasks(tx: Transaction, { mangaId }: Series): Promise<void> {
    await this.tasks.cancel(
      tx,
      (await taskRepository.unfinished(tx, mangaId)).filter(({ status }) => status !== 'uploading'),
    );
  }

  /** Ignored chapters and overrides bind jobs too. */
  private async cancelForbiddenTasks(tx: Transaction, series: Series): Promise<void> {
    const [ignored, overrideOf] = [ignoredRanges(series), overridesBy(series)];
    const isForbidden = ({ chapterNumber, chapterUrl }: Task): boolean => {
      const override = overrideOf(chapterUrl);
      return isInRanges(chapterNumber, ignored) || (override !== undefined && override !== chapterNumber);
    };
    await this.tasks.cancel(tx, (await taskRepository.unfinished(tx, series.mangaId)).filter(isForbidden));
  }

  private async replan(
    tx: Transaction,
    series: Series,
    hasChanged: HasChanged,
    hasDroppedWork: boolean,
  ): Promise<void> {
    const scan = await this.scans.find(tx, SERIES_ASKER, series.id);
    const isAskedFor = hasDroppedWork || (scan !== null && (scan.isForced || scan.isRunning));
    if (needsNewScan(series, scan, hasChanged)) {
      await this.scans.cancel(tx, SERIES_ASKER, series.id);
      // With auto-sync off, a scan is made only in place of work that somebody had asked for.
      if (series.autoSyncEnabled || isAskedFor) await this.seriesScans.request(tx, series, 'single', scan?.isForced);
    } else if (hasChanged('autoSyncEnabled') && !isAskedFor) {
      await this.scans.cancel(tx, SERIES_ASKER, series.id);
    }

    if (await this.scans.find(tx, SERIES_ASKER, series.id)) return;
    if (scan && series.round === null) {
      await this.events.emit(tx, 'round.ended', { manga_id: series.mangaId, outcome: 'cancelled' });
    }
    if (hasChanged('autoSyncEnabled', 'checkIntervalMinutes', 'checkMode')) await this.reschedule(tx, series);
  }

  private async reschedule(tx: Transaction, series: Series): Promise<void> {
    const lastScanMs = Date.parse(series.lastScanAttemptAt ?? series.createdAt);
    const nextScanAt = await this.seriesScans.nextScanAt(tx, series, lastScanMs);
    const planned = await seriesRepository.storeDerived(tx, series, { nextScanAt });
    if (nextScanAt !== null && nextScanAt <= this.clock.nowIso()) await this.seriesScans.request(tx, planned, 'single');
  }
}

function needsNewScan(series: Series, scan: Scan | null, hasChanged: HasChanged): boolean {
  const isFirst = hasChanged('autoSyncEnabled') && series.lastScanAttemptAt === null;
  const waitsInWrongPlace = hasChanged('priority') && scan !== null && !scan.isRunning;
  return hasChanged(...SCAN_COLUMNS, 'blocked') || isFirst || waitsInWrongPlace;
}
