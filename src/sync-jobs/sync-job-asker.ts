import { Injectable } from '@nestjs/common';
import { describeRanges, toRanges } from '../common/ranges.js';
import { moveToDomain } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import type { Reader } from '../database/reader.js';
import { inChunks, sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { Events } from '../events/events.js';
import { type Asker, Askers } from '../sync/askers.js';
import { isWithin } from '../sync/jobs/job-input.js';
import { NO_RULES } from '../sync/plan/chapter-rules.js';
import type { PlannedChapter } from '../sync/plan/plan.js';
import type { ScanOutcome, ScanSubject } from '../sync/scans/scan-subject.js';
import type { Scan } from '../sync/scans/scan.entity.js';
import { findSeries } from '../sync/series/find-series.js';
import { ScanReport } from '../sync/series/series.entity.js';
import { rankOf, type Task, type TaskStatus } from '../sync/tasks/task.entity.js';
import { describeFailedTasks, Tasks, type WantedChapter } from '../sync/tasks/tasks.js';
import { SERIES_BLOCKED, SYNC_JOB_ASKER, SyncJobState } from './sync-job-state.js';
import { SyncJob } from './sync-job.entity.js';

/** A sync job wants the missing chapters of its range, a few at a time. */
@Injectable()
export class SyncJobAsker implements Asker {
  readonly kind = SYNC_JOB_ASKER;

  constructor(
    private readonly state: SyncJobState,
    private readonly tasks: Tasks,
    private readonly settings: Settings,
    askers: Askers,
    events: Events,
  ) {
    askers.add(this);
    events.observe('series.blocked', (tx, { manga_id }) => this.callOff(tx, manga_id));
    events.observe('domain.moved', (tx, { from, to }) => this.moveDomain(tx, from, to));
  }

  /** A registered series' options bind the job too, except its start: the job has its own. */
  async subjectOf(reader: Reader, scan: Scan): Promise<ScanSubject | null> {
    const job = await this.state.find(reader, scan.askerId);
    if (!job) return null;
    const series = await findSeries(reader, job.mangaId);
    return {
      mangaId: job.mangaId,
      urls: [job.mangaUrl],
      title: series && !series.needsTitle ? series.seriesTitle : job.seriesTitle,
      needsTitle: job.needsTitle,
      language: series?.language ?? this.settings.defaultLanguage,
      folder: series?.folder ?? null,
      rules: { ...(series ?? NO_RULES), startChapter: null },
      expectsAtSource: series?.mangaUrl === job.mangaUrl && series.sourceChapterCount > 0,
      expectsInLibrary: (series?.backendChapterCount ?? 0) > 0,
    };
  }

  async scanSucceeded(tx: Transaction, scan: Scan, { plan, title, details }: ScanOutcome): Promise<void> {
    const job = await this.state.find(tx, scan.askerId);
    if (!job) return;
    await tx.insert(ScanReport, { mangaId: job.mangaId, details, notices: [] }, sql`ON CONFLICT DO NOTHING`);
    const inRange = plan.chapters.filter(
      ({ number, weight }) =>
        isWithin(number, job.startChapter, job.endChapter) && isWithin(weight, job.startWeight, job.endWeight),
    );
    const seriesTitle = job.needsTitle ? title : job.seriesTitle;
    const missing = inRange.filter(({ state }) => state === 'missing').map((chapter) => toWanted(chapter, job));
    const tasks = await this.tasks.want(
      tx,
      { mangaId: job.mangaId, seriesTitle, reserve: true, insist: true },
      missing,
    );
    await this.state.link(tx, job, tasks);
    await this.state.change(tx, job, { status: 'syncing', seriesTitle, message: describeRange(inRange) });
  }

  async scanFailed(tx: Transaction, scan: Scan, error: string): Promise<void> {
    const job = await this.state.find(tx, scan.askerId);
    if (job) await this.state.end(tx, job, error);
  }

  /** A failed job keeps its failed tasks to show them, but keeps alive none that someone else has revived. */
  async wanted(tx: Transaction, tasks: readonly Task[]): Promise<string[]> {
    const wanted: string[] = [];
    for (const ids of inChunks(tasks.map(({ id }) => id))) {
      const rows = await tx.rows<{ id: string }>(sql`
        SELECT t.id FROM sync_chapter_tasks w JOIN sync_jobs j ON j.id = w.job_id JOIN manga_sync_tasks t ON t.id = w.task_id
        WHERE w.task_id IN (${ids}) AND (j.status <> 'failed' OR t.status = 'failed')`);
      wanted.push(...rows.map(({ id }) => id));
    }
    return wanted;
  }

  async reconcile(tx: Transaction, mangaId: string): Promise<void> {
    for (const job of await tx.find(SyncJob, sql`manga_id = ${mangaId} AND status = 'syncing'`)) {
      const count = await countsOf(tx, job);
      const [open, reserved] = [count('pending', 'scraping', 'scraped', 'uploading'), count('reserved')];
      const [completed, failed] = [count('completed', 'skipped'), count('failed')];
      await this.state.change(tx, job, { total: open + reserved + completed + failed, completed, failed });

      const room = this.settings.maxConcurrentSyncChapters - open;
      if (open + reserved === 0) await this.state.end(tx, job, await this.describeFailures(tx, job));
      else if (room > 0 && reserved > 0) {
        await this.tasks.open(tx, await this.state.tasksOf(tx, job, sql`status = 'reserved'`, sql`LIMIT ${room}`));
      }
    }
  }

  private async describeFailures(tx: Transaction, job: SyncJob): Promise<string | null> {
    const [first] = await this.state.tasksOf(tx, job, sql`status = 'failed'`, sql`LIMIT 1`);
    return first ? describeFailedTasks(job.failed, first) : null;
  }

  private async callOff(tx: Transaction, mangaId: string): Promise<void> {
    for (const job of await tx.find(SyncJob, sql`manga_id = ${mangaId} AND status NOT IN ('completed', 'failed')`)) {
      await this.state.stop(tx, job);
      await this.state.end(tx, job, SERIES_BLOCKED);
    }
  }

  private async moveDomain(tx: Transaction, from: string, to: string): Promise<void> {
    for (const job of await tx.find(SyncJob, sql`status <> 'completed'`)) {
      await tx.update(SyncJob, job, { mangaUrl: moveToDomain(job.mangaUrl, from, to) });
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

async function countsOf(tx: Transaction, job: SyncJob): Promise<(...statuses: TaskStatus[]) => number> {
  const rows = await tx.rows<{ status: TaskStatus; count: number }>(sql`
    SELECT t.status, COUNT(*) AS count FROM sync_chapter_tasks w CROSS JOIN manga_sync_tasks t
    WHERE w.job_id = ${job.id} AND t.id = w.task_id GROUP BY t.status`);
  return (...statuses) =>
    rows.filter(({ status }) => statuses.includes(status)).reduce((sum, { count }) => sum + count, 0);
}

function describeRange(chapters: readonly PlannedChapter[]): string | null {
  if (chapters.length === 0) return 'The range matches no chapter at the source.';
  const reasons = { present: 'In the library already', ignored: 'Ignored', unavailable: 'Locked or hosted elsewhere' };
  const sentences = Object.entries(reasons).flatMap(([state, reason]) => {
    const numbers = chapters.filter((chapter) => chapter.state === state).map(({ number }) => number);
    return numbers.length > 0 ? `${reason}: ${describeRanges(toRanges(numbers))}.` : [];
  });
  return sentences.join(' ') || null;
}
