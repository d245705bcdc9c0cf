import { Injectable } from '@nestjs/common';
import { distinct } from '../../common/lists.js';
import { isSameJson } from '../../common/same-json.js';
import { Clock, HOUR_MS } from '../../common/time/clock.js';
import { domainOf, sameUrlKey } from '../../common/urls.js';
import { Settings } from '../../config/settings.js';
import type { Reader } from '../../database/reader.js';
import type { Transaction } from '../../database/transaction.js';
import { Events } from '../../events/events.js';
import { ChapterSteps } from '../../history/chapter-steps.js';
import { lacksIn } from '../../model/notice.js';
import { type Asker, Askers } from '../askers.js';
import type { ChapterPlan } from '../plan/plan.js';
import { Reviews } from '../reviews/reviews.js';
import { type ScanOutcome, type ScanSubject, subjectOf } from '../scans/scan-subject.js';
import { isAskedForSingly } from '../scans/scans.js';
import { chapterRepository } from '../store/chapter.repository.js';
import { memoRepository } from '../store/memo.repository.js';
import type { Review } from '../store/review.entity.js';
import type { Scan } from '../store/scan.entity.js';
import { type Series, titleColumns, urlColumns } from '../store/series.entity.js';
import { seriesRepository } from '../store/series.repository.js';
import { rankOf, type Task } from '../store/task.entity.js';
import { taskRepository } from '../store/task.repository.js';
import { candidateOf } from '../tasks/candidates.js';
import { Tasks, type WantedChapter } from '../tasks/tasks.js';
import { Transitions } from '../tasks/transitions.js';
import { Rounds } from './rounds.js';
import { countsOf, domainsWithRelease, expectedAfter, grownSources } from './scan-news.js';
import { SERIES_ASKER } from './series-scans.js';
import { SeriesTasks } from './series-tasks.js';

/** Under a day, so that a scan which comes daily is always a full one. */
const FULL_SCAN_AFTER_MS = 20 * HOUR_MS;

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
    private readonly reviews: Reviews,
    private readonly steps: ChapterSteps,
    askers: Askers,
  ) {
    askers.add(this);
  }

  async subjectOf(reader: Reader, scan: Scan): Promise<ScanSubject | null> {
    const series = await seriesRepository.find(reader, scan.mangaId);
    if (!series) return null;
    const sinceFullMs = this.clock.now() - Date.parse(series.lastFullScanAt ?? '');
    // What is wrong may lie anywhere in a list.
    const isSound = series.scanError === null && series.syncProgressFailed === 0 && series.openReviews === 0;
    return {
      ...subjectOf(series, this.settings.defaultLanguage),
      memos: await memoRepository.ofSeries(reader, series.mangaId),
      expectsNews: isAskedForSingly(scan),
      isRoutine: !scan.isForced && isSound && sinceFullMs >= 0 && sinceFullMs < FULL_SCAN_AFTER_MS,
    };
  }

  async scanStarted(tx: Transaction, { mangaId }: Scan): Promise<void> {
    await seriesRepository.noteScanAttempt(tx, mangaId, this.clock.nowIso());
    await this.events.emit(tx, 'scan.started', { manga_id: mangaId });
  }

  async scanSucceeded(tx: Transaction, scan: Scan, outcome: ScanOutcome): Promise<void> {
    const series = await seriesRepository.find(tx, scan.mangaId);
    if (!series) return;
    const { plan, records, report, sightings, title, details, ledTo } = outcome;
    const repairs = await this.reviewTasks(tx, series, plan);
    const releases = await chapterRepository.recordScan(tx, series.mangaId, plan, records, outcome.pageCounts);
    await this.noteDiscoveries(tx, series, outcome);
    const lacks = lacksIn(plan.notices);
    // What a source that is away would have said is not known, so nothing is forgotten meanwhile.
    const dismissed = plan.isComplete ? report.dismissed.filter((lack) => lacks.includes(lack)) : report.dismissed;
    const reported = { ...report, ...sightings, details: details ?? report.details, notices: plan.notices, dismissed };
    if (series.lastScannedAt === null || !isSameJson(reported, report)) {
      await seriesRepository.saveReport(tx, reported);
    }
    await memoRepository.replace(tx, series.mangaId, outcome.memos.before, outcome.memos.after);

    const missing = plan.chapters.filter(
      ({ state, number, newer }) => state === 'missing' || (repairs.has(number) && !newer?.candidate),
    );
    const chapters = missing.map((chapter) => ({
      ...chapter,
      rank: rankOf(series.priority, releases.has(chapter.number)),
    }));
    const named = series.needsTitle && details?.title ? { ...titleColumns(title), needsTitle: false } : {};
    const scanned = await seriesRepository.change(tx, series, {
      ...named,
      ...(ledTo && urlColumns(ledTo)),
      ...countsOf(plan, series),
      publicationStatus: details?.status,
      round: series.round === 'failed' ? 'failed' : 'clean',
      lacksChapters: lacks.some((lack) => !dismissed.includes(lack)),
      delayedUntil: plan.delayedUntil,
      scanError: null,
      lastScannedAt: this.clock.nowIso(),
      expectedAt: expectedAfter(outcome, series, this.clock.now()),
      lastFullScanAt: outcome.isRoutine ? undefined : this.clock.nowIso(),
      nextScanAt: null,
    });
    await this.events.emit(tx, 'scan.ended', {
      manga_id: series.mangaId,
      started_at: series.lastScanAttemptAt,
      previous_scan_at: series.lastScannedAt,
      domains_grown: distinct(grownSources(outcome).map(domainOf)),
      domains_with_release: series.sourceChapterCount > 0 ? domainsWithRelease(outcome) : [],
    });
    await this.seriesTasks.want(tx, scanned, chapters, { insist: scan.isForced });
    await this.takeNewerVersions(tx, scanned, outcome, scan.isForced);
    const answered = new Set([...plan.entries.map(({ seriesUrl }) => seriesUrl), ...plan.distrusted]);
    const silent = [scanned.mangaUrl, ...scanned.fallbackUrls].filter((url) => !answered.has(url));
    const awaitsSource = ({ entries, cause }: Review): boolean =>
      silent.some(
        (url) => cause.startsWith(`${sameUrlKey(url)} `) || entries.some(({ seriesUrl }) => seriesUrl === url),
      );
    await this.reviews.ask(tx, scanned, plan.questions, (review) => plan.isComplete || !awaitsSource(review));
  }

  /** The backlog that a first scan finds needs no step, since its tasks say when that was. */
  private async noteDiscoveries(tx: Transaction, series: Series, { plan, records }: ScanOutcome): Promise<void> {
    const known = new Map(records.map((record) => [record.number, record]));
    for (const { number, state } of plan.chapters) {
      if (plan.inLibrary.has(number)) continue;
      const [chapter, before] = [{ mangaId: series.mangaId, chapterNumber: number }, known.get(number)];
      if (!before?.listedUrl && series.lastScannedAt !== null && state !== 'ignored') {
        await this.steps.note(tx, chapter, 'found', {
          startedAt: Date.parse(series.lastScannedAt),
          cause: series.scanError,
        });
      }
      const isWithheld = state === 'held' || state === 'rejected' || state === 'delayed';
      if (isWithheld && before?.withheld !== state) await this.steps.note(tx, chapter, state);
    }
  }

  private async takeNewerVersions(
    tx: Transaction,
    series: Series,
    { plan, records }: ScanOutcome,
    insist: boolean,
  ): Promise<void> {
    const told = new Set(records.map(({ newer }) => newer?.url));
    const wanted: WantedChapter[] = [];
    for (const { number, weight, newer } of plan.chapters) {
      if (newer?.candidate) {
        wanted.push({ number, weight, candidates: [newer.candidate], rank: rankOf(series.priority, false) });
      }
      if (!newer || told.has(newer.url)) continue;
      const facts = { manga_id: series.mangaId, series_title: series.seriesTitle, chapter_number: number };
      await this.events.emit(tx, 'chapter.newer_version', { ...facts, chapter_url: newer.url });
    }
    await this.seriesTasks.want(tx, series, wanted, { insist, replace: true });
  }

  async scanFailed(tx: Transaction, scan: Scan, error: string): Promise<void> {
    const series = await seriesRepository.find(tx, scan.mangaId);
    if (!series) return;
    const failed = await seriesRepository.change(tx, series, {
      scanError: error,
      nextScanAt: null,
      delayedUntil: null,
    });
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
      } else if (
        chapter?.state === 'held' ||
        chapter?.state === 'rejected' ||
        plan.distrusted.has(candidateOf(task).seriesUrl)
      ) {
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
