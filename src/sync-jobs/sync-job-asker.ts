import { Injectable } from '@nestjs/common';
import { describeRanges, toRanges } from '../chapter-numbers/ranges.js';
import { moveToDomain } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import type { Reader } from '../database/reader.js';
import type { Sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { Events } from '../events/events.js';
import {
  type Asker,
  describeFailedTasks,
  isWithin,
  NO_RULES,
  optionsApprovedIn,
  type PlannedChapter,
  rankOf,
  type Scan,
  type ScanOutcome,
  type ScanSubject,
  SyncService,
  type Task,
  type WantedChapter,
} from '../sync/index.js';
import { SERIES_BLOCKED, SYNC_JOB_ASKER, SyncJobState } from './sync-job-state.js';
import type { SyncJob } from './sync-job.entity.js';
import { syncJobRepository } from './sync-job.repository.js';

/** A sync job wants the missing chapters of its range, a few at a time. */
@Injectable()
export class SyncJobAsker implements Asker {
  readonly kind = SYNC_JOB_ASKER;

  constructor(
    private readonly state: SyncJobState,
    private readonly settings: Settings,
    private readonly sync: SyncService,
    events: Events,
  ) {
    sync.addAsker(this);
    events.observe('series.blocked', (tx, { manga_id }) => this.callOff(tx, manga_id));
    events.observe('domain.moved', (tx, { from, host }) => this.moveDomain(tx, from, host));
  }

  /** A registered series' options bind the job too, except its start: the job has its own. */
  async subjectOf(reader: Reader, scan: Scan): Promise<ScanSubject | null> {
    const job = await this.state.find(reader, scan.askerId);
    if (!job) return null;
    const series = await this.sync.series.find(reader, job.mangaId);
    return {
      mangaId: job.mangaId,
      urls: [job.mangaUrl],
      firstUrl: series?.mangaUrl,
      title: series && !series.needsTitle ? series.seriesTitle : job.seriesTitle,
      needsTitle: job.needsTitle,
      language: series?.language ?? this.settings.defaultLanguage,
      folder: series?.folder ?? null,
      rules: { ...(series ?? (await this.rulesByReviews(reader, job.mangaId))), startChapter: null },
      expectsAtSource: series?.mangaUrl === job.mangaUrl && series.sourceChapterCount > 0,
      expectsInLibrary: (series?.backendChapterCount ?? 0) > 0,
    };
  }

  async scanSucceeded(tx: Transaction, scan: Scan, outcome: ScanOutcome): Promise<void> {
    const { plan, title } = outcome;
    const job = await this.state.find(tx, scan.askerId);
    if (!job) return;

    const inRange = plan.chapters.filter(
      ({ number, weight }) =>
        isWithin(number, job.startChapter, job.endChapter) && isWithin(weight, job.startWeight, job.endWeight),
    );
    const seriesTitle = job.needsTitle ? title : job.seriesTitle;
    const numbers = new Set(inRange.map(({ number }) => number));
    const isOfJob = ({ reason, entries }: (typeof plan.questions)[number]): boolean =>
      reason === 'other_series' || entries.some(({ number }) => numbers.has(number));
    await this.sync.keepFindings(tx, { mangaId: job.mangaId, seriesTitle }, outcome, plan.questions.filter(isOfJob));
    const missing = inRange.filter(({ state }) => state === 'missing').map((chapter) => toWanted(chapter, job));
    const tasks = await this.sync.wantChapters(
      tx,
      { mangaId: job.mangaId, seriesTitle, reserve: true, insist: true },
      missing,
    );
    await syncJobRepository.link(tx, job, tasks);
    await this.state.change(tx, job, {
      status: 'syncing',
      seriesTitle,
      message:
        plan.distrusted.size > 0 ? 'The address may show another series. See its review.' : describeRange(inRange),
    });
  }

  async scanFailed(tx: Transaction, scan: Scan, error: string): Promise<void> {
    const job = await this.state.find(tx, scan.askerId);
    if (job) await this.state.end(tx, job, error);
  }

  wanted(tx: Transaction, tasks: readonly Task[]): Promise<string[]> {
    return syncJobRepository.wantedAmong(
      tx,
      tasks.map(({ id }) => id),
    );
  }

  async reconcile(tx: Transaction, mangaId: string): Promise<void> {
    for (const stored of await syncJobRepository.syncing(tx, mangaId)) {
      const count = await syncJobRepository.taskCounts(tx, stored);
      const [open, reserved] = [count('pending', 'scraping', 'scraped', 'uploading'), count('reserved')];
      const [completed, failed] = [count('completed', 'skipped'), count('failed')];
      const job = await this.state.change(tx, stored, {
        total: open + reserved + completed + failed,
        completed,
        failed,
      });

      const room = this.settings.maxConcurrentSyncChapters - open;
      if (open + reserved === 0) await this.state.end(tx, job, await this.describeFailures(tx, job));
      else if (room > 0 && reserved > 0) {
        await this.sync.openTasks(tx, await this.state.tasksOf(tx, job, ['reserved'], room));
      }
    }
  }

  showsTask(taskId: Sql): Sql {
    return syncJobRepository.linksTo(taskId);
  }

  async latestSeries(reader: Reader, limit: number): Promise<string[]> {
    return (await syncJobRepository.latest(reader, limit)).map(({ mangaId }) => mangaId);
  }

  /** A series that is not registered has no options, but its reviews can be answered all the same. */
  private async rulesByReviews(reader: Reader, mangaId: string): Promise<typeof NO_RULES> {
    return { ...NO_RULES, ...optionsApprovedIn(await this.sync.reviews.ofSeries(reader, mangaId)) };
  }

  private async describeFailures(tx: Transaction, job: SyncJob): Promise<string | null> {
    const [first] = await this.state.tasksOf(tx, job, ['failed'], 1);
    return first ? describeFailedTasks(job.failed, first) : null;
  }

  private async callOff(tx: Transaction, mangaId: string): Promise<void> {
    for (const job of await syncJobRepository.unended(tx, mangaId)) {
      await this.state.stop(tx, job);
      await this.state.end(tx, job, SERIES_BLOCKED);
    }
  }

  private async moveDomain(tx: Transaction, from: string, to: string): Promise<void> {
    for (const job of await syncJobRepository.uncompleted(tx)) {
      await syncJobRepository.change(tx, job, { mangaUrl: moveToDomain(job.mangaUrl, from, to) });
    }
  }
}

function toWanted({ number, weight, candidates }: PlannedChapter, job: SyncJob): WantedChapter {
  const dated = candidates.map((candidate) => ({
    ...candidate,
    releasedAt: candidate.releasedAt ?? job.defaultReleaseDate,
  }));
  return { number, weight, candidates: dated, rank: rankOf(job.priority, false) };
}

function describeRange(chapters: readonly PlannedChapter[]): string | null {
  if (chapters.length === 0) return 'The range matches no chapter at the source.';
  const reasons = {
    present: 'In the library already',
    ignored: 'Ignored',
    unavailable: 'Locked or hosted elsewhere',
    held: 'Waiting for a review',
    rejected: 'Rejected in a review',
    delayed: 'Delayed',
  };
  const sentences = Object.entries(reasons).flatMap(([state, reason]) => {
    const numbers = chapters.filter((chapter) => chapter.state === state).map(({ number }) => number);
    return numbers.length > 0 ? `${reason}: ${describeRanges(toRanges(numbers))}.` : [];
  });
  return sentences.join(' ') || null;
}
