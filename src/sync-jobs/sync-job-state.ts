import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Clock } from '../common/time/clock.js';
import { WorkSignals } from '../common/work/work-signals.js';
import type { Reader } from '../database/reader.js';
import { type Sql, sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { Events } from '../events/events.js';
import { Askers } from '../sync/askers.js';
import type { JobSeries } from '../sync/jobs/job-input.js';
import { Scans } from '../sync/scans/scans.js';
import { IS_UNFINISHED, Task } from '../sync/tasks/task.entity.js';
import { Tasks } from '../sync/tasks/tasks.js';
import { JobTask, SyncJob } from './sync-job.entity.js';

export const SYNC_JOB_ASKER = 'sync-job';
export const SERIES_BLOCKED = 'The series was blocked.';

type Options = Partial<
  Pick<SyncJob, 'startWeight' | 'endWeight' | 'startChapter' | 'endChapter' | 'defaultReleaseDate' | 'batchJobId'>
>;

/** The steps of a sync job's life, each inside the caller's transaction. */
@Injectable()
export class SyncJobState {
  constructor(
    private readonly scans: Scans,
    private readonly tasks: Tasks,
    private readonly askers: Askers,
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly signals: WorkSignals,
  ) {}

  find(reader: Reader, id: string | null): Promise<SyncJob | null> {
    return reader.findOne(SyncJob, sql`id = ${id}`);
  }

  /** Lowest number first. `where` may be followed by a limit. */
  tasksOf(reader: Reader, { id }: SyncJob, where: Sql = sql`TRUE`, limit: Sql = sql``): Promise<Task[]> {
    const wanted = sql`id IN (SELECT task_id FROM sync_chapter_tasks WHERE job_id = ${id})`;
    return reader.find(Task, sql`${wanted} AND ${where} ORDER BY chapter_number ${limit}`);
  }

  create(tx: Transaction, series: JobSeries, options: Options): Promise<SyncJob> {
    const now = this.clock.nowIso();
    tx.afterCommit(() => this.signals.emit('jobs'));
    return tx.insert(SyncJob, {
      id: randomUUID(),
      mangaId: series.mangaId,
      mangaUrl: series.mangaUrl,
      seriesTitle: series.seriesTitle,
      needsTitle: series.needsTitle,
      priority: series.priority,
      startWeight: options.startWeight ?? null,
      endWeight: options.endWeight ?? null,
      startChapter: options.startChapter ?? null,
      endChapter: options.endChapter ?? null,
      defaultReleaseDate: options.defaultReleaseDate ?? null,
      batchJobId: options.batchJobId ?? null,
      isRetried: false,
      status: 'pending',
      total: 0,
      completed: 0,
      failed: 0,
      message: null,
      error: null,
      createdAt: now,
      updatedAt: now,
    });
  }

  /** Gives a pending job its turn. One that has been retried goes on from its tasks, if it still has them all. */
  async start(tx: Transaction, job: SyncJob): Promise<void> {
    if ((await tx.exists(JobTask, sql`job_id = ${job.id}`)) && !(await tx.exists(JobTask, isLostBy(job)))) {
      await this.tasks.retry(tx, await this.tasksOf(tx, job, sql`status = 'failed'`), { reserve: true });
      await this.change(tx, job, { status: 'syncing' });
      return this.askers.reconcile(tx, job.mangaId);
    }
    const { id: askerId, mangaId, mangaUrl, priority, isRetried: isForced } = job;
    await this.scans.request(tx, {
      askerKind: SYNC_JOB_ASKER,
      askerId,
      mangaId,
      urls: [mangaUrl],
      priority,
      urgency: 'single',
      isForced,
    });
    await this.change(tx, job, { status: 'scanning' });
  }

  /** Records the tasks that a scan gave the job. They take the place of any that it has lost. */
  async link(tx: Transaction, job: SyncJob, tasks: readonly Task[]): Promise<void> {
    await tx.removeWhere(JobTask, isLostBy(job));
    for (const { id } of tasks) await tx.insert(JobTask, { jobId: job.id, taskId: id }, sql`ON CONFLICT DO NOTHING`);
  }

  async retry(tx: Transaction, job: SyncJob): Promise<void> {
    await this.change(tx, job, { status: 'pending', error: null, failed: 0, isRetried: true });
    tx.afterCommit(() => this.signals.emit('jobs'));
  }

  async end(tx: Transaction, job: SyncJob, error: string | null): Promise<void> {
    await this.change(tx, job, { status: error === null ? 'completed' : 'failed', error });
    tx.afterCommit(() => this.signals.emit('jobs'));
    if (job.batchJobId !== null) return;
    const facts = { job_id: job.id, kind: 'sync', manga_id: job.mangaId, series_title: job.seriesTitle } as const;
    await (error === null
      ? this.events.emit(tx, 'job.completed', facts)
      : this.events.emit(tx, 'job.failed', { ...facts, error }));
  }

  /** Calls its scan off, and lets go of its tasks. Only those that nobody else wants are stopped. */
  async stop(tx: Transaction, job: SyncJob): Promise<void> {
    await this.scans.cancel(tx, SYNC_JOB_ASKER, job.id);
    const unfinished = await this.tasksOf(tx, job, IS_UNFINISHED);
    await tx.removeWhere(JobTask, sql`job_id = ${job.id}`);
    await this.tasks.drop(tx, unfinished);
  }

  async remove(tx: Transaction, job: SyncJob): Promise<void> {
    await this.stop(tx, job);
    await tx.remove(SyncJob, job);
    tx.afterCommit(() => this.signals.emit('jobs'));
  }

  async change(tx: Transaction, job: SyncJob, changes: Partial<SyncJob>): Promise<void> {
    await tx.update(SyncJob, job, { ...changes, updatedAt: this.clock.nowIso() });
    await this.events.emit(tx, 'job.progress', {
      job_id: job.id,
      kind: 'sync',
      manga_id: job.mangaId,
      status: job.status,
    });
  }
}

/** The job's links to tasks that have been cancelled. */
function isLostBy({ id }: SyncJob): Sql {
  return sql`job_id = ${id} AND NOT EXISTS (SELECT 1 FROM manga_sync_tasks t WHERE t.id = task_id)`;
}
