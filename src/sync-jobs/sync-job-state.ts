import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Clock } from '../common/time/clock.js';
import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import { Events } from '../events/events.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { type JobSeries, SyncService, type Task, type TaskStatus } from '../sync/index.js';
import type { SyncJob } from './sync-job.entity.js';
import { syncJobRepository } from './sync-job.repository.js';

export const SYNC_JOB_ASKER = 'sync-job';
export const SERIES_BLOCKED = 'The series was blocked.';

type Options = Partial<
  Pick<SyncJob, 'startWeight' | 'endWeight' | 'startChapter' | 'endChapter' | 'defaultReleaseDate' | 'batchJobId'>
>;

/** The steps of a sync job's life, each inside the caller's transaction. */
@Injectable()
export class SyncJobState {
  constructor(
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly signals: WorkSignals,
    private readonly sync: SyncService,
  ) {}

  find(reader: Reader, id: string | null): Promise<SyncJob | null> {
    return syncJobRepository.byId(reader, id);
  }

  /** Lowest number first. With no `statuses`, all of them. */
  tasksOf(reader: Reader, job: SyncJob, statuses?: readonly TaskStatus[], limit?: number): Promise<Task[]> {
    return this.sync.tasks.among(reader, syncJobRepository.taskIdsOf(job), statuses, limit);
  }

  create(tx: Transaction, series: JobSeries, options: Options): Promise<SyncJob> {
    const now = this.clock.nowIso();
    tx.afterCommit(() => this.signals.emit('jobs'));
    return syncJobRepository.insert(tx, {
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
    if (await syncJobRepository.hasAllTasks(tx, job)) {
      await this.sync.retryTasks(tx, await this.tasksOf(tx, job, ['failed']), { reserve: true });
      await this.change(tx, job, { status: 'syncing' });
      return;
    }
    const { id: askerId, mangaId, mangaUrl, priority, isRetried: isForced } = job;
    await this.sync.requestScan(tx, {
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

  retry(tx: Transaction, job: SyncJob): Promise<SyncJob> {
    tx.afterCommit(() => this.signals.emit('jobs'));
    return this.change(tx, job, { status: 'pending', error: null, failed: 0, isRetried: true });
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
    await this.sync.cancelScan(tx, SYNC_JOB_ASKER, job.id);
    const unfinished = await this.tasksOf(tx, job, [
      'reserved',
      'pending',
      'scraping',
      'scraped',
      'uploading',
      'failed',
    ]);
    await syncJobRepository.unlink(tx, job);
    await this.sync.dropTasks(tx, unfinished);
  }

  async remove(tx: Transaction, job: SyncJob): Promise<void> {
    await this.stop(tx, job);
    await syncJobRepository.remove(tx, job);
    tx.afterCommit(() => this.signals.emit('jobs'));
  }

  /** Gives the job as it now is. */
  async change(tx: Transaction, job: SyncJob, changes: Partial<SyncJob>): Promise<SyncJob> {
    const changed = await syncJobRepository.change(tx, job, { ...changes, updatedAt: this.clock.nowIso() });
    const { id, mangaId, status } = changed;
    if (status === 'syncing' && job.status !== 'syncing') this.sync.noteAskerChange(tx, mangaId);
    await this.events.emit(tx, 'job.progress', { job_id: id, kind: 'sync', manga_id: mangaId, status });
    return changed;
  }
}
