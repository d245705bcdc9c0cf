import { isDeepStrictEqual } from 'node:util';
import { ConflictException, Injectable } from '@nestjs/common';
import { isInRanges } from '../common/ranges.js';
import { Clock } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import { sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { Events } from '../events/events.js';
import { SeriesFolders } from '../library/folder/series-folders.js';
import { Askers } from '../sync/askers.js';
import { ChapterRecord } from '../sync/chapters/chapter-record.entity.js';
import { ignoredRanges, leftOutBy, overridesBy } from '../sync/plan/chapter-rules.js';
import type { Scan } from '../sync/scans/scan.entity.js';
import { Scans } from '../sync/scans/scans.js';
import { getSeries } from '../sync/series/find-series.js';
import { SeriesIdentity } from '../sync/series/series-identity.js';
import { SERIES_ASKER, SeriesScans } from '../sync/series/series-scans.js';
import { SeriesTasks } from '../sync/series/series-tasks.js';
import { ScanReport, Series } from '../sync/series/series.entity.js';
import type { Task } from '../sync/tasks/task.entity.js';
import { Tasks } from '../sync/tasks/tasks.js';
import type { SeriesChanges } from './dto/series-input.js';
import { columnsFrom } from './series-columns.js';

type HasChanged = (...columns: (keyof Series)[]) => boolean;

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
] as const;

/** Changes and removes series, and brings their work in line. */
@Injectable()
export class SeriesEditor {
  constructor(
    private readonly database: Database,
    private readonly identity: SeriesIdentity,
    private readonly folders: SeriesFolders,
    private readonly scans: Scans,
    private readonly seriesScans: SeriesScans,
    private readonly tasks: Tasks,
    private readonly seriesTasks: SeriesTasks,
    private readonly askers: Askers,
    private readonly events: Events,
    private readonly clock: Clock,
  ) {}

  update(id: string, input: SeriesChanges): Promise<void> {
    return this.database.write(async (tx) => {
      const series = await getSeries(tx, id);
      const before = { ...series };
      const hasChanged: HasChanged = (...columns) =>
        columns.some((name) => !isDeepStrictEqual(before[name], series[name]));
      await this.assertNoClash(tx, series, input);
      await tx.update(Series, series, columnsFrom(input));

      if (hasChanged('mangaUrl', 'language')) {
        await tx.update(Series, series, { sourceChapterCount: 0, sourceLastChapter: null });
      }
      if (hasChanged('folder')) await tx.update(Series, series, { backendChapterCount: 0, backendLastChapter: null });
      if (hasChanged('priority')) await this.seriesTasks.reprioritise(tx, series, before.priority);
      if (series.blocked && !before.blocked) await this.block(tx, series);
      const hasDroppedWork = await this.dropOutdatedTasks(tx, series, hasChanged);
      await this.cancelForbiddenTasks(tx, series, before);
      await this.replan(tx, series, hasChanged, hasDroppedWork);
      await this.askers.reconcile(tx, series.mangaId);
    });
  }

  /** Stops its work, and leaves the library alone. */
  remove(id: string): Promise<Series> {
    return this.database.write(async (tx) => {
      const series = await getSeries(tx, id);
      await this.scans.cancel(tx, SERIES_ASKER, series.id);
      await this.seriesTasks.drop(tx, await this.seriesTasks.unfinished(tx, series));
      await tx.remove(Series, series);
      for (const entity of [ScanReport, ChapterRecord]) await tx.removeWhere(entity, sql`manga_id = ${series.mangaId}`);
      await this.events.emit(tx, 'series.removed', { manga_id: series.mangaId });
      return series;
    });
  }

  private async assertNoClash(tx: Transaction, series: Series, input: SeriesChanges): Promise<void> {
    const { manga_url = series.mangaUrl, language = series.language, folder = null } = input;
    const isMoved = manga_url !== series.mangaUrl || language !== series.language;
    const twin = isMoved ? await this.identity.findKnown(tx, { manga_url, language }) : null;
    if (twin && twin.id !== series.id) {
      throw new ConflictException(`manga_url is already registered, with the manga_id ${twin.mangaId}.`);
    }
    const problem = await this.folders.problemWith(tx, { folder, mangaId: series.mangaId });
    if (problem) throw new ConflictException(problem);
  }

  private async block(tx: Transaction, series: Series): Promise<void> {
    await this.scans.cancel(tx, SERIES_ASKER, series.id);
    await this.events.emit(tx, 'series.blocked', { manga_id: series.mangaId });
    await this.seriesTasks.drop(tx, await this.seriesTasks.unfinished(tx, series));
    await tx.update(Series, series, { round: null, scanError: null, nextScanAt: null });
    await this.events.emit(tx, 'round.ended', { manga_id: series.mangaId, outcome: 'cancelled' });
  }

  /** Says whether it dropped work that a scan has to find again. */
  private async dropOutdatedTasks(tx: Transaction, series: Series, hasChanged: HasChanged): Promise<boolean> {
    if (!hasChanged(...SCAN_COLUMNS)) return false;
    // Each of these may give a number another chapter, or another translation.
    const isReshuffled = hasChanged('mangaUrl', 'language', 'excludedGroups', 'chapterOverrides');
    const isOutdated = ({ status, replaces }: Task): boolean => isReshuffled && status !== 'uploading' && !replaces;
    const isLeftOut = leftOutBy(series);
    const own = await this.seriesTasks.unfinished(tx, series);
    const unwanted = own.filter((task) => isOutdated(task) || isLeftOut(task.chapterNumber));
    await this.seriesTasks.drop(tx, unwanted);
    return unwanted.some(isOutdated);
  }

  /** Ignored chapters and overrides bind jobs too. */
  private async cancelForbiddenTasks(tx: Transaction, series: Series, before: Series): Promise<void> {
    if (series.ignoredChapters === before.ignoredChapters && series.chapterOverrides === before.chapterOverrides) {
      return;
    }
    const [ignored, overrideOf] = [ignoredRanges(series), overridesBy(series)];
    const isForbidden = ({ chapterNumber, chapterUrl }: Task): boolean => {
      const override = overrideOf(chapterUrl);
      return isInRanges(chapterNumber, ignored) || (override !== undefined && override !== chapterNumber);
    };
    await this.tasks.cancel(tx, (await this.tasks.unfinished(tx, series.mangaId)).filter(isForbidden));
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
    await tx.update(Series, series, { nextScanAt });
    if (nextScanAt !== null && nextScanAt <= this.clock.nowIso()) await this.seriesScans.request(tx, series, 'single');
  }
}

function needsNewScan(series: Series, scan: Scan | null, hasChanged: HasChanged): boolean {
  const isFirst = hasChanged('autoSyncEnabled') && series.lastScanAttemptAt === null;
  const waitsInWrongPlace = hasChanged('priority') && scan !== null && !scan.isRunning;
  return hasChanged(...SCAN_COLUMNS, 'blocked') || isFirst || waitsInWrongPlace;
}
