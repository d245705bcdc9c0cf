import { Injectable } from '@nestjs/common';
import { foldCase } from '../../common/text/text.js';
import { Clock } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';
import type { Reader } from '../../database/reader.js';
import type { Transaction } from '../../database/transaction.js';
import { Events } from '../../events/events.js';
import { type Asker, Askers } from '../askers.js';
import type { ChapterPlan } from '../plan/plan.js';
import { type ScanOutcome, type ScanSubject, subjectOf } from '../scans/scan-subject.js';
import { chapterRepository } from '../store/chapter.repository.js';
import type { Scan } from '../store/scan.entity.js';
import { type Series, urlColumns } from '../store/series.entity.js';
import { seriesRepository } from '../store/series.repository.js';
import { rankOf, type Task } from '../store/task.entity.js';
import { taskRepository } from '../store/task.repository.js';
import { Tasks } from '../tasks/tasks.js';
import { Transitions } from '../tasks/transitions.js';
import { Rounds } from './rounds.js';
import { SERIES_ASKER } from './series-scans.js';
import { SeriesTasks } from './series-tasks.js';

/** A registered series wants every chapter that its scans find missing. */
@Injectable()
export class SeriesAsker implements Asker {
  readonly kind = SERIES_ASKER;

  constructor(
    private readonly tasks: Tasks,
    private readonly seriesTasks: SeriesTasks,
    private readonly transitions: Transitions,
    private readonly rounds: Rounds,
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly settings: Settings,
    askers: Askers,
  ) {
    askers.add(this);
  }

  async subjectOf(reader: Reader, scan: Scan): Promise<ScanSubject | null> {
    const series = await seriesRepository.find(reader, scan.mangaId);
    return series && subjectOf(series, this.settings.defaultLanguage);
  }

  async scanStarted(tx: Transaction, { mangaId }: Scan): Promise<void> {
    await seriesRepository.noteScanAttempt(tx, mangaId, this.clock.nowIso());
    await this.events.emit(tx, 'scan.started', { manga_id: mangaId });
  }

  async scanSucceeded(tx: Transaction, scan: Scan, outcome: ScanOutcome): Promise<void> {
    const series = await seriesRepository.find(tx, scan.mangaId);
    if (!series) return;
    const { plan, records, title, details, ledTo } = outcome;
    const repairs = await this.reviewTasks(tx, series, plan);
    const releases = await chapterRepository.recordScan(tx, series.mangaId, plan, records);
    const report = await seriesRepository.reportOf(tx, series.mangaId);
    await seriesRepository.saveReport(tx, {
      mangaId: series.mangaId,
      details: details ?? report?.details ?? null,
      notices: plan.notices,
    });

    const missing = plan.chapters.filter(({ state, number }) => state === 'missing' || repairs.has(number));
    const chapters = missing.map((chapter) => ({
      ...chapter,
      rank: rankOf(series.priority, releases.has(chapter.number)),
    }));
    const named =
      series.needsTitle && details?.title ? { seriesTitle: title, titleKey: foldCase(title), needsTitle: false } : {};
    const scanned = await seriesRepository.change(tx, series, {
      ...named,
      ...(ledTo && urlColumns(ledTo)),
      ...countsOf(plan, series),
      publicationStatus: details?.status,
      round: series.round === 'failed' ? 'failed' : 'clean',
      scanError: null,
      lastScannedAt: this.clock.nowIso(),
      nextScanAt: null,
    });
    await this.seriesTasks.want(tx, scanned, chapters, { insist: scan.isForced });
  }

  async scanFailed(tx: Transaction, scan: Scan, error: string): Promise<void> {
    const series = await seriesRepository.find(tx, scan.mangaId);
    if (!series) return;
    const failed = await seriesRepository.change(tx, series, { scanError: error, nextScanAt: null });
    await this.rounds.countFailure(tx, failed, 'scan_failed', error);
  }

  wanted(_tx: Transaction, tasks: readonly Task[]): Promise<string[]> {
    return Promise.resolve(tasks.filter(({ mangaRegistryId }) => mangaRegistryId !== null).map(({ id }) => id));
  }

  async taskEnded(tx: Transaction, task: Task, isNewInLibrary: boolean): Promise<void> {
    const { status, mangaRegistryId: id } = task;
    if (status !== 'failed') {
      await seriesRepository.countArrival(tx, task, { isOwn: id !== null, isNew: isNewInLibrary });
    } else if (id !== null) await seriesRepository.noteFailedChapter(tx, id);
  }

  async reconcile(tx: Transaction, mangaId: string): Promise<void> {
    const series = await seriesRepository.find(tx, mangaId);
    if (series) await this.rounds.reconcile(tx, series);
  }

  async latestSeries(reader: Reader, limit: number): Promise<string[]> {
    const latest = await seriesRepository.list(reader, {}, { orderBy: ['updatedAt DESC'], limit });
    return latest.map(({ mangaId }) => mangaId);
  }

  /** Ends the waiting tasks that the scan has made needless or wrong. Gives the numbers of failed repairs to try again. */
  private async reviewTasks(tx: Transaction, series: Series, plan: ChapterPlan): Promise<Set<number>> {
    const byNumber = new Map(plan.chapters.map((chapter) => [chapter.number, chapter]));
    const numberOfUrl = new Map(
      plan.chapters.flatMap(({ candidates, number }) => candidates.map(({ url }) => [url, number])),
    );
    const repairs = new Set<number>();
    for (const task of await taskRepository.unfinishedOf(tx, series)) {
      if (task.claimedBy !== null) continue;
      const number = task.chapterNumber;
      const [chapter, libraryId] = [byNumber.get(number), plan.inLibrary.get(number)];
      const isOffered = (chapter?.candidates.length ?? 0) > 0;
      if (libraryId !== undefined && !task.replaces) {
        await this.transitions.finish(tx, task, task.commitState === 'none' ? 'skipped' : 'completed', libraryId);
      } else if ((numberOfUrl.get(task.chapterUrl) ?? number) !== number) {
        await this.tasks.cancel(tx, [task]);
      } else if (chapter?.state === 'ignored' || (!isOffered && plan.isComplete)) {
        await this.seriesTasks.drop(tx, [task]);
      } else if (task.status === 'failed' && !isOffered) {
        // Its source did not answer. The round counts all the same, or the series would be scanned every minute.
        await this.tasks.change(tx, task, { healingRounds: task.healingRounds + 1 });
      } else if (task.status === 'failed' && task.replaces) {
        repairs.add(number);
      }
    }
    return repairs;
  }
}

function countsOf({ chapters, inLibrary, isComplete }: ChapterPlan, series: Series): Partial<Series> {
  const last = [...inLibrary.keys()].reduce((highest, number) => Math.max(highest, number), -1);
  const library = { backendChapterCount: inLibrary.size, backendLastChapter: last < 0 ? null : last };
  // With a source missing, a lower count says nothing about the series.
  if (!isComplete && chapters.length < series.sourceChapterCount) return library;
  return { ...library, sourceChapterCount: chapters.length, sourceLastChapter: chapters.at(-1)?.number ?? null };
}
