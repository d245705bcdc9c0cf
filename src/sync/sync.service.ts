import { Injectable } from '@nestjs/common';
import { distinct } from '../common/lists.js';
import { domainOf } from '../common/urls.js';
import { Database } from '../database/database.js';
import type { Reader } from '../database/reader.js';
import { inChunks } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import type { Author } from '../history/author.js';
import type { LibrarySeries } from '../library/library.js';
import type { Decision } from '../model/review.js';
import { type Asker, Askers } from './askers.js';
import type { Work } from './dispatch/work.js';
import { JobSubjects } from './jobs/job-input.js';
import type { Doubt } from './plan/doubts/doubt.js';
import { Reviews } from './reviews/reviews.js';
import { Verdicts } from './reviews/verdicts.js';
import type { ScanOutcome } from './scans/scan-subject.js';
import { ScanWork } from './scans/scan-work.js';
import { type ScanRequest, Scans } from './scans/scans.js';
import { Surveyor } from './scans/surveyor.js';
import { type DomainChange, DomainMover, type MoveOutlook } from './series/domain-mover.js';
import { LibraryViews } from './series/library-views.js';
import { SeriesIdentity } from './series/series-identity.js';
import { type RemovedSeries, SeriesLifecycle } from './series/series-lifecycle.js';
import { SERIES_ASKER, SeriesScans, type WatchAdviser } from './series/series-scans.js';
import { SeriesTasks } from './series/series-tasks.js';
import { WaitingReasons } from './series/waiting-reasons.js';
import { Changes } from './store/changes.js';
import { chapterQueries, chapterRepository } from './store/chapter.repository.js';
import { laneRepository } from './store/lane.repository.js';
import type { Review } from './store/review.entity.js';
import { reviewQueries } from './store/review.repository.js';
import type { Scan, Urgency } from './store/scan.entity.js';
import { scanQueries } from './store/scan.repository.js';
import { blankReport, type Series } from './store/series.entity.js';
import { seriesQueries, seriesRepository } from './store/series.repository.js';
import type { Task } from './store/task.entity.js';
import { taskQueries } from './store/task.repository.js';
import { ChapterSchedule } from './tasks/chapter-schedule.js';
import { ChapterWork } from './tasks/chapter-work.js';
import { Tasks, type Want, type WantedChapter } from './tasks/tasks.js';

const SERIES_PER_STEP = 50;

/**
 * The way into the core. A command runs in its caller's transaction, whose scope must cover the series.
 * Statuses, progress and the schedule follow by themselves before the commit.
 */
@Injectable()
export class SyncService {
  // What can be read. Each query takes `database.read`, or a transaction.
  readonly series = seriesQueries;
  readonly chapters = chapterQueries;
  readonly tasks = taskQueries;
  readonly scans = scanQueries;
  readonly reviews = reviewQueries;
  /** For a dispatcher. */
  readonly work: readonly Work[];

  constructor(
    /** Which series a request means. */
    readonly identity: SeriesIdentity,
    /** The same for a job, whose series need not be registered. */
    readonly jobSubjects: JobSubjects,
    /** Lists and compares as a scan does, and stores nothing. */
    readonly surveyor: Surveyor,
    private readonly lifecycle: SeriesLifecycle,
    private readonly mover: DomainMover,
    private readonly seriesScans: SeriesScans,
    private readonly seriesTasks: SeriesTasks,
    private readonly scanRequests: Scans,
    private readonly taskRequests: Tasks,
    private readonly askers: Askers,
    private readonly waitingReasons: WaitingReasons,
    private readonly views: LibraryViews,
    private readonly schedule: ChapterSchedule,
    private readonly questions: Reviews,
    private readonly verdicts: Verdicts,
    private readonly database: Database,
    scanWork: ScanWork,
    chapterWork: ChapterWork,
  ) {
    this.work = [scanWork, chapterWork];
  }

  // Registered series

  /**
   * Runs `work` on the series that has this id or `manga_id`, in a transaction of its scope.
   * @throws NotFoundException
   */
  async withSeries<Result>(
    id: string,
    work: (tx: Transaction, series: Series) => Promise<Result>,
    alsoScope?: WriteScope,
  ): Promise<Result> {
    const { mangaId } = await seriesQueries.get(this.database.read, id);
    const scope = alsoScope?.and(WriteScope.series(mangaId)) ?? WriteScope.series(mangaId);
    return this.database.write(async (tx) => work(tx, await seriesQueries.get(tx, mangaId)), scope);
  }

  /** Runs `work` on each of many series, in transactions that are short enough not to delay other writes. */
  async withEachSeries(
    mangaIds: readonly string[],
    work: (tx: Transaction, series: Series) => Promise<void>,
  ): Promise<void> {
    for (const some of inChunks(mangaIds, SERIES_PER_STEP)) {
      await this.database.write(
        async (tx) => {
          for (const series of await seriesQueries.byMangaIds(tx, some)) await work(tx, series);
        },
        WriteScope.series(...some),
      );
    }
  }

  addSeries(tx: Transaction, series: Series, urgency: Urgency): Promise<void> {
    return this.lifecycle.add(tx, series, urgency);
  }

  changeSeries(tx: Transaction, series: Series, changes: Partial<Series>): Promise<void> {
    return this.lifecycle.change(tx, series, changes);
  }

  removeSeries(tx: Transaction, series: Series): Promise<RemovedSeries> {
    return this.lifecycle.remove(tx, series);
  }

  restoreSeries(tx: Transaction, removed: RemovedSeries): Promise<void> {
    return this.lifecycle.restore(tx, removed);
  }

  /** A forced scan believes an emptied library, and gives failed chapters fresh attempts. */
  scanSeries(tx: Transaction, series: Series, urgency: Urgency, isForced = false): Promise<void> {
    return this.seriesScans.request(tx, series, urgency, isForced);
  }

  /** Call it from a constructor. */
  spareScansOf(adviser: WatchAdviser): void {
    this.seriesScans.adviser = adviser;
  }

  /** Brings its planned scan forward to this time, unless it is sooner. */
  scanBy(tx: Transaction, series: Series, time: string): Promise<void> {
    return this.seriesScans.scanBy(tx, series, time);
  }

  /** Plans its next scan anew, since it may no longer be spared. */
  bringScanForward(tx: Transaction, series: Series): Promise<void> {
    return this.seriesScans.bringForward(tx, series);
  }

  /** The series' own scan, if one has been asked for and has not ended. */
  scanOf(reader: Reader, { id }: Pick<Series, 'id'>): Promise<Scan | null> {
    return this.scanRequests.find(reader, SERIES_ASKER, id);
  }

  /** Gives the numbers of the failed chapters, which get fresh attempts. */
  retrySeries(tx: Transaction, series: Series): Promise<number[]> {
    return this.seriesTasks.retry(tx, series);
  }

  /** Gives the numbers that a source has. */
  refetch(tx: Transaction, series: Series, numbers: readonly number[]): Promise<number[]> {
    return this.seriesTasks.refetch(tx, series, numbers);
  }

  dismissNotices(tx: Transaction, series: Series): Promise<void> {
    return this.lifecycle.dismissNotices(tx, series);
  }

  /** In a transaction of its own. `chapterNumber` is for a wild number. */
  decide(reviewId: string, decision: Decision, author: Author, chapterNumber?: number): Promise<Review> {
    return this.verdicts.decide(reviewId, decision, author, chapterNumber);
  }

  /** In transactions of its own. A dry run only says what the move would do. */
  moveDomain(change: DomainChange, author: Author): Promise<MoveOutlook> {
    return this.mover.planAndMove(change, author);
  }

  // Other askers, such as jobs

  /** Call it from the asker's constructor. */
  addAsker(asker: Asker): void {
    this.askers.add(asker);
  }

  /** For a change to the asker's own rows that its status is derived from. */
  noteAskerChange(tx: Transaction, mangaId: string): void {
    Changes.of(tx).noteSeries(mangaId);
  }

  requestScan(tx: Transaction, request: ScanRequest): Promise<void> {
    return this.scanRequests.request(tx, request);
  }

  cancelScan(tx: Transaction, askerKind: string, askerId: string): Promise<void> {
    return this.scanRequests.cancel(tx, askerKind, askerId);
  }

  /** Keeps what another asker's scan has found. A registered series' own scans know more, so it only adds to them. */
  async keepFindings(
    tx: Transaction,
    series: Pick<Series, 'mangaId' | 'seriesTitle'>,
    { plan, details, records, pageCounts }: ScanOutcome,
    questions: Doubt[],
  ): Promise<void> {
    const { mangaId } = series;
    const isRegistered = (await seriesQueries.find(tx, mangaId)) !== null;
    if (!(await seriesQueries.reportOf(tx, mangaId))) {
      await seriesRepository.saveReport(tx, { ...blankReport(mangaId), details });
    }
    if (!isRegistered) await chapterRepository.recordScan(tx, mangaId, plan, records, pageCounts);
    await this.questions.ask(tx, series, questions, () => !isRegistered);
  }

  wantChapters(tx: Transaction, want: Want, chapters: readonly WantedChapter[]): Promise<Task[]> {
    return this.taskRequests.want(tx, want, chapters);
  }

  /** Lets reserved tasks start. */
  openTasks(tx: Transaction, tasks: readonly Task[]): Promise<void> {
    return this.taskRequests.open(tx, tasks);
  }

  retryTasks(tx: Transaction, tasks: readonly Task[], options?: { reserve: boolean }): Promise<void> {
    return this.taskRequests.retry(tx, tasks, options);
  }

  /** Cancels those that no other asker wants. */
  dropTasks(tx: Transaction, tasks: readonly Task[]): Promise<void> {
    return this.taskRequests.drop(tx, tasks);
  }

  // Views, and the fleet

  /** By `manga_id`, for those whose work has to wait. */
  reasonsToWait(mangaIds: readonly string[]): Promise<Map<string, string>> {
    return this.waitingReasons.of(mangaIds);
  }

  librarySeriesOf(series: Pick<Series, 'mangaId' | 'mangaUrl' | 'seriesTitle'>): Promise<LibrarySeries> {
    return this.views.of(series);
  }

  /** Of series, their fallbacks, and work that waits. */
  async domainsInUse(reader: Reader): Promise<string[]> {
    const ofWork = [...(await laneRepository.domains(reader)), ...(await scanQueries.domains(reader))];
    const ofFallbacks = (await seriesQueries.fallbackUrls(reader)).map(domainOf);
    return distinct([...(await seriesQueries.sourceDomains(reader)), ...ofFallbacks, ...ofWork]);
  }

  async hasWorkOn(reader: Reader, domain: string): Promise<boolean> {
    return (await laneRepository.anyOn(reader, domain)) || scanQueries.anyOn(reader, domain);
  }

  setFleetChapterSlots(slots: number): void {
    this.schedule.setSlotsInAll(slots);
  }
}
