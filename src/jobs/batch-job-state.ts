import { Injectable } from '@nestjs/common';
import { Clock, toIso } from '../common/time/clock.js';
import { moveToDomain } from '../common/urls.js';
import { WorkSignals } from '../common/work/work-signals.js';
import { Settings } from '../config/settings.js';
import { sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { Events } from '../events/events.js';
import { seriesService } from '../limits/hold.entity.js';
import { Holds } from '../limits/holds.js';
import { SERIES_BLOCKED, SyncJobState } from '../sync-jobs/sync-job-state.js';
import { findSeries } from '../sync/series/find-series.js';
import { SeriesScans } from '../sync/series/series-scans.js';
import { BatchJob } from './batch-job.entity.js';

/** The steps of a batch job's life, each inside the caller's transaction. */
@Injectable()
export class BatchJobState {
  constructor(
    private readonly syncJobs: SyncJobState,
    private readonly seriesScans: SeriesScans,
    private readonly holds: Holds,
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly signals: WorkSignals,
  ) {
    events.observe('job.progress', async (tx, { kind, job_id }) => kind === 'sync' && this.followSyncJob(tx, job_id));
    events.observe('series.blocked', (tx, { manga_id }) => this.callOff(tx, manga_id));
    events.observe('domain.moved', (tx, { from, to }) => this.moveDomain(tx, from, to));
  }

  async change(tx: Transaction, job: BatchJob, changes: Partial<BatchJob>): Promise<void> {
    if (changes.status && changes.status !== job.status) tx.afterCommit(() => this.signals.emit('jobs'));
    await tx.update(BatchJob, job, { ...changes, updatedAt: this.clock.nowIso() });
    await this.events.emit(tx, 'job.progress', {
      job_id: job.id,
      kind: 'batch',
      manga_id: job.mangaId,
      status: job.status,
    });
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
  async uploadTurnedAway(tx: Transaction, job: BatchJob): Promise<void> {
    await this.change(tx, job, { isUploadSent: false });
    if (job.isRemoved) await this.remove(tx, job);
    else if ((await findSeries(tx, job.mangaId))?.blocked) await this.end(tx, job, SERIES_BLOCKED);
  }

  /** With `mayStillRun`, nothing is known of the upload's end, so the series stays held a while longer. */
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
    if (job.isRemoved) return tx.remove(BatchJob, job);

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
    if (job.isUploadSent) return tx.update(BatchJob, job, { isRemoved: true });
    const syncJob = await this.syncJobs.find(tx, job.syncJobId);
    if (syncJob) await this.syncJobs.remove(tx, syncJob);
    if (job.status !== 'failed') await this.releaseSeries(tx, job);
    await tx.remove(BatchJob, job);
    tx.afterCommit(() => this.signals.emit('jobs'));
  }

  /** Even an upload that failed may have created chapters. */
  private async afterUpload(tx: Transaction, { mangaId }: BatchJob): Promise<void> {
    await this.events.emit(tx, 'batch.uploaded', { manga_id: mangaId });
    const series = await findSeries(tx, mangaId);
    if (series?.autoSyncEnabled) await this.seriesScans.request(tx, series, 'due');
  }

  private async followSyncJob(tx: Transaction, syncJobId: string): Promise<void> {
    const job = await tx.findOne(BatchJob, sql`sync_job_id = ${syncJobId}`);
    const syncJob = job && (await this.syncJobs.find(tx, syncJobId));
    if (!job || !syncJob) return;
    const { status, total, completed, seriesTitle, message, error } = syncJob;
    if (status === 'pending' || status === 'scanning') return this.change(tx, job, { status: 'scrape_polling' });
    const progressMessage = `${completed} of ${total} missing chapter(s) published one by one. ${message ?? ''}`.trim();
    await this.change(tx, job, {
      status: 'upload_polling',
      seriesTitle,
      progressMessage,
      progressPct: Math.floor((100 * completed) / (total || 1)),
    });
    if (status !== 'syncing') await this.end(tx, job, error);
  }

  /** An upload that has been sent cannot be stopped, and a range in the pipeline ends with its sync job. */
  private async callOff(tx: Transaction, mangaId: string): Promise<void> {
    const stoppable = sql`status NOT IN ('completed', 'failed') AND is_upload_sent = FALSE AND sync_job_id IS NULL`;
    for (const job of await tx.find(BatchJob, sql`manga_id = ${mangaId} AND ${stoppable}`)) {
      await this.end(tx, job, SERIES_BLOCKED);
    }
  }

  private async moveDomain(tx: Transaction, from: string, to: string): Promise<void> {
    for (const job of await tx.find(BatchJob, sql`status <> 'completed'`)) {
      await tx.update(BatchJob, job, { mangaUrl: moveToDomain(job.mangaUrl, from, to) });
    }
  }
}
