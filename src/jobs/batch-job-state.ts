import { Injectable } from '@nestjs/common';
import { Clock, toIso } from '../common/time/clock.js';
import { moveToDomain } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import type { Transaction } from '../database/transaction.js';
import { Events } from '../events/events.js';
import { seriesService } from '../limits/hold.entity.js';
import { Holds } from '../limits/holds.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { SERIES_BLOCKED, SyncJobState } from '../sync-jobs/sync-job-state.js';
import { SyncService } from '../sync/index.js';
import type { BatchJob } from './batch-job.entity.js';
import { batchJobRepository } from './batch-job.repository.js';

/** The steps of a batch job's life, each inside the caller's transaction. */
@Injectable()
export class BatchJobState {
  constructor(
    private readonly syncJobs: SyncJobState,
    private readonly holds: Holds,
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly signals: WorkSignals,
    private readonly sync: SyncService,
  ) {
    events.observe('job.progress', async (tx, { kind, job_id }) => kind === 'sync' && this.followSyncJob(tx, job_id));
    events.observe('series.blocked', (tx, { manga_id }) => this.callOff(tx, manga_id));
    events.observe('domain.moved', (tx, { from, host }) => this.moveDomain(tx, from, host));
  }

  /** Gives the job as it now is. */
  async change(tx: Transaction, job: BatchJob, changes: Partial<BatchJob>): Promise<BatchJob> {
    const changed = await batchJobRepository.change(tx, job, { ...changes, updatedAt: this.clock.nowIso() });
    const { id, mangaId, status } = changed;
    if (status !== job.status) tx.afterCommit(() => this.signals.emit('jobs'));
    await this.events.emit(tx, 'job.progress', { job_id: id, kind: 'batch', manga_id: mangaId, status });
    return changed;
  }

  /** Keeps the pipeline from publishing to the series. False if another batch has it. */
  async holdSeries(tx: Transaction, job: BatchJob): Promise<boolean> {
    const service = seriesService(job.mangaId);
    const [hold] = (await this.holds.snapshot(tx)).on([service]);
    if (hold && hold.owner !== job.id) return false;
    await this.holds.place(tx, service, {
      kind: 'pause',
      reason: 'A batch job is uploading to this series.',
      owner: job.id,
    });
    return true;
  }

  async releaseSeries(tx: Transaction, job: BatchJob): Promise<void> {
    const service = seriesService(job.mangaId);
    if ((await this.holds.find(tx, service))?.owner === job.id) await this.holds.lift(tx, service);
  }

  /** The range goes through the pipeline, which publishes only what is missing. */
  async handToPipeline(tx: Transaction, job: BatchJob, reason: string): Promise<void> {
    await this.releaseSeries(tx, job);
    const { id: batchJobId, startChapter, endChapter } = job;
    const defaultReleaseDate = job.defaultReleaseDate && toIso(Date.parse(job.defaultReleaseDate));
    const { id } = await this.syncJobs.create(tx, job, { batchJobId, startChapter, endChapter, defaultReleaseDate });
    await this.change(tx, job, {
      syncJobId: id,
      status: 'scrape_polling',
      progressPct: 0,
      progressMessage: `${reason}, so chapters go one by one.`,
    });
  }

  /** The upload certainly did not start, so a removal or a block that came while it was being sent takes effect. */
  async uploadTurnedAway(tx: Transaction, sent: BatchJob): Promise<void> {
    const job = await this.change(tx, sent, { isUploadSent: false });
    if (job.isRemoved) await this.remove(tx, job);
    else if ((await this.sync.series.find(tx, job.mangaId))?.blocked) await this.end(tx, job, SERIES_BLOCKED);
  }

  /** With `mayStillRun`, nothing is known of the upload's end, so the series stays on hold a while longer. */
  async end(tx: Transaction, job: BatchJob, error: string | null, { mayStillRun = false } = {}): Promise<void> {
    if (job.isUploadSent) await this.afterUpload(tx, job);
    await this.releaseSeries(tx, job);
    if (mayStillRun) {
      const until = this.clock.now() + this.settings.uploadTimeoutMs;
      await this.holds.place(tx, seriesService(job.mangaId), {
        kind: 'throttle',
        until,
        reason: 'A batch upload may still be running.',
        owner: job.id,
      });
    }
    tx.afterCommit(() => this.signals.emit('jobs'));
    if (job.isRemoved) return batchJobRepository.remove(tx, job);

    const facts = { job_id: job.id, kind: 'batch', manga_id: job.mangaId, series_title: job.seriesTitle } as const;
    if (error === null) {
      await this.change(tx, job, { status: 'completed', error, isUploadSent: false, progressPct: 100 });
      await this.events.emit(tx, 'job.completed', facts);
    } else {
      await this.change(tx, job, { status: 'failed', error, isUploadSent: false });
      await this.events.emit(tx, 'job.failed', { ...facts, error });
    }
  }

  async retry(tx: Transaction, job: BatchJob): Promise<void> {
    const status = job.zipUrl === null ? 'pending' : 'scrape_completed';
    await this.change(tx, job, {
      status,
      error: null,
      remoteId: null,
      errorsInARow: 0,
      readyAt: 0,
      progressMessage: 'Waiting for its turn.',
    });
    const syncJob = await this.syncJobs.find(tx, job.syncJobId);
    if (syncJob) await this.syncJobs.retry(tx, syncJob);
  }

  async remove(tx: Transaction, job: BatchJob): Promise<void> {
    if (job.isUploadSent) {
      await batchJobRepository.change(tx, job, { isRemoved: true });
      return;
    }
    const syncJob = await this.syncJobs.find(tx, job.syncJobId);
    if (syncJob) await this.syncJobs.remove(tx, syncJob);
    if (job.status !== 'failed') await this.releaseSeries(tx, job);
    await batchJobRepository.remove(tx, job);
    tx.afterCommit(() => this.signals.emit('jobs'));
  }

  /** Even an upload that failed may have created chapters. */
  private async afterUpload(tx: Transaction, { mangaId }: BatchJob): Promise<void> {
    await this.events.emit(tx, 'batch.uploaded', { manga_id: mangaId });
    const series = await this.sync.series.find(tx, mangaId);
    if (series?.autoSyncEnabled) await this.sync.scanSeries(tx, series, 'due');
  }

  private async followSyncJob(tx: Transaction, syncJobId: string): Promise<void> {
    const job = await batchJobRepository.bySyncJob(tx, syncJobId);
    const syncJob = job && (await this.syncJobs.find(tx, syncJobId));
    if (!job || !syncJob) return;
    const { status, total, completed, seriesTitle, message, error } = syncJob;
    if (status === 'pending' || status === 'scanning') {
      await this.change(tx, job, { status: 'scrape_polling' });
      return;
    }
    const progressMessage = `${completed} of ${total} missing chapter(s) published one by one. ${message ?? ''}`.trim();
    const followed = await this.change(tx, job, {
      status: 'upload_polling',
      seriesTitle,
      progressMessage,
      progressPct: Math.floor((100 * completed) / (total || 1)),
    });
    if (status !== 'syncing') await this.end(tx, followed, error);
  }

  private async callOff(tx: Transaction, mangaId: string): Promise<void> {
    for (const job of await batchJobRepository.stoppable(tx, mangaId)) await this.end(tx, job, SERIES_BLOCKED);
  }

  private async moveDomain(tx: Transaction, from: string, to: string): Promise<void> {
    for (const job of await batchJobRepository.uncompleted(tx)) {
      await batchJobRepository.change(tx, job, { mangaUrl: moveToDomain(job.mangaUrl, from, to) });
    }
  }
}
