import { Injectable } from '@nestjs/common';
import { badReply } from '../common/service-error.js';
import { messageOf } from '../common/text/text.js';
import { Clock } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { isAboutLostZip, UPLOADER, UploaderClient } from '../library/site/uploader.client.js';
import { failureOf, PostponedError, ServiceWatch } from '../limits/service-watch.js';
import type { BatchState } from '../model/batch-state.js';
import { SCRAPER, ScraperClient } from '../sources/scraper/scraper.client.js';
import { SyncService } from '../sync/index.js';
import { BatchFitness } from './batch-fitness.js';
import { BatchJobState } from './batch-job-state.js';
import type { BatchJob } from './batch-job.entity.js';
import { batchJobRepository } from './batch-job.repository.js';

const MAX_ERRORS_IN_A_ROW = 10;
const CHAPTER_WAIT_MS = 250;
const UNKNOWN_UPLOAD = 'It is not known whether the upload started. Look in the backend, and then retry the job.';
const FRESH_STAGE = { errorsInARow: 0, error: null };

/** Takes a batch job one step further: a start, or a poll. */
@Injectable()
export class BatchSteps {
  constructor(
    private readonly database: Database,
    private readonly state: BatchJobState,
    private readonly fitness: BatchFitness,
    private readonly scraper: ScraperClient,
    private readonly uploader: UploaderClient,
    private readonly watch: ServiceWatch,
    private readonly clock: Clock,
    private readonly sync: SyncService,
  ) {}

  async step(job: BatchJob, signal: AbortSignal): Promise<void> {
    try {
      if (job.status === 'pending') await this.startScrape(job, signal);
      else if (job.status === 'scrape_polling') await this.pollScrape(job, signal);
      else if (job.status === 'scrape_completed') await this.startUpload(job, signal);
      else await this.pollUpload(job, signal);
    } catch (error) {
      if (!signal.aborted) await this.store(job, (tx, stored) => this.recordError(tx, stored, error));
    }
  }

  private async startScrape(job: BatchJob, signal: AbortSignal): Promise<void> {
    const objection = (await this.fitness.hasBatchServices(job))
      ? await this.fitness.objection(job, signal)
      : 'There is no scraper and uploader for it';
    if (objection) return this.handToPipeline(job, objection);
    // Listing the library takes long enough for the job to be removed, or its series blocked.
    if (!(await batchJobRepository.unmoved(this.database.read, job))) return;
    const started = await this.watch.call([SCRAPER], { subject: job.id, probing: [] }, () =>
      this.scraper.hosts.use(async (host) => {
        return {
          scraperHost: host,
          remoteId: await this.scraper.startBatch({ host, seriesUrl: job.mangaUrl, signal }, job),
        };
      }),
    );
    await this.change(job, {
      ...started,
      ...FRESH_STAGE,
      status: 'scrape_polling',
      progressPct: 0,
      progressMessage: 'Scraping.',
    });
  }

  private async pollScrape(job: BatchJob, signal: AbortSignal): Promise<void> {
    const call = { host: job.scraperHost ?? '', seriesUrl: job.mangaUrl, signal };
    const { zipUrl, ...batch } = await this.scraper.pollBatch(call, job.remoteId ?? '');
    if (batch.status !== 'completed') return this.follow(job, batch, 'scraper', 0);
    if (zipUrl === null) throw badReply(SCRAPER, 'it finished the batch, but named no ZIP.');
    const scraped = {
      zipUrl,
      remoteId: null,
      readyAt: 0,
      progressPct: 50,
      progressMessage: 'Scraped; waiting to upload.',
    };
    await this.change(job, { ...scraped, ...FRESH_STAGE, status: 'scrape_completed' });
  }

  private async startUpload(job: BatchJob, signal: AbortSignal): Promise<void> {
    if (job.isUploadSent) return this.end(job, UNKNOWN_UPLOAD, { mayStillRun: true });
    if (!(await this.hasSeriesToItself(job))) return;
    const objection = await this.fitness.objection(job, signal);
    if (objection) return this.handToPipeline(job, objection);

    const maySend = await this.store(job, async (tx, stored) => {
      const isFirst = !stored.isUploadSent;
      await this.state.change(tx, stored, { isUploadSent: true });
      return isFirst;
    });
    if (maySend) await this.sendUpload(job);
  }

  private async sendUpload(job: BatchJob): Promise<void> {
    const upload = { zip_url: job.zipUrl ?? '', manga_id: job.mangaId, series_title: job.seriesTitle };
    const send = (): Promise<string> =>
      this.uploader.startBatch({ ...upload, default_release_date: job.defaultReleaseDate ?? undefined });
    let remoteId: string;
    try {
      remoteId = await this.watch.call([UPLOADER], { subject: job.id, probing: [] }, send);
    } catch (error) {
      if (!failureOf(error)?.hadNoEffect) {
        return this.end(job, `${UNKNOWN_UPLOAD} ${messageOf(error)}`, { mayStillRun: true });
      }
      await this.store(job, (tx, stored) => this.state.uploadTurnedAway(tx, stored));
      throw error;
    }
    await this.change(job, { ...FRESH_STAGE, remoteId, status: 'upload_polling', progressMessage: 'Uploading.' });
  }

  private async pollUpload(job: BatchJob, signal: AbortSignal): Promise<void> {
    const batch = await this.uploader.pollBatch(job.remoteId ?? '', signal);
    if (batch.status !== 'completed') return this.follow(job, batch, 'uploader', 50);
    await this.change(job, { progressMessage: 'Uploaded.' });
    await this.end(job, null);
  }

  /** Puts the series on hold, and says whether the chapters that were in flight have ended. */
  private async hasSeriesToItself(job: BatchJob): Promise<boolean> {
    const isAlone = await this.store(job, async (tx, stored) => {
      const isHeld = await this.state.holdSeries(tx, stored);
      if (isHeld && (await this.sync.tasks.running(tx, { mangaId: job.mangaId })).length === 0) return true;
      const soon = isHeld ? { readyAt: this.clock.now() + CHAPTER_WAIT_MS } : {};
      await this.state.change(tx, stored, { ...soon, progressMessage: 'Waiting for other work on the series to end.' });
      return false;
    });
    return isAlone ?? false;
  }

  private follow(
    job: BatchJob,
    { status, progress, error }: BatchState,
    service: string,
    fromPct: number,
  ): Promise<void> {
    if (status !== 'failed') {
      return this.change(job, { ...FRESH_STAGE, progressPct: fromPct + Math.floor((progress ?? 0) / 2) });
    }
    return this.store(job, async (tx, stored) => {
      if (isAboutLostZip(error)) await this.state.change(tx, stored, { zipUrl: null });
      await this.state.end(tx, stored, `The ${service}'s batch failed: ${error ?? 'it gave no reason.'}`);
    }).then(() => undefined);
  }

  private async recordError(tx: Transaction, job: BatchJob, error: unknown): Promise<void> {
    const failure = failureOf(error);
    const isPoll = job.remoteId !== null;
    if (!job.isUploadSent) await this.state.releaseSeries(tx, job);
    if (error instanceof PostponedError || failure?.fault === 'throttled') {
      const readyAt = Math.max(job.readyAt, this.clock.now() + (failure?.retryAfterMs ?? 0));
      await this.state.change(tx, job, { readyAt, progressMessage: `Waiting. ${messageOf(error)}` });
      return;
    }
    if (failure?.status === 404 && isPoll) {
      return this.state.end(tx, job, `The batch has expired at ${failure.service.name}.`);
    }
    const isBatchCall = failure?.service === SCRAPER || failure?.service === UPLOADER;
    if (failure?.status === 404 && isBatchCall) {
      return this.state.handToPipeline(tx, job, 'The services have no batch calls');
    }

    const isRefused = !isPoll && failure?.fault === 'failed' && failure.hadNoEffect;
    const zipUrl = isAboutLostZip(failure?.detail) ? null : job.zipUrl;
    const { errorsInARow } = await this.state.change(tx, job, {
      zipUrl,
      errorsInARow: job.errorsInARow + 1,
      progressMessage: messageOf(error),
    });
    if (isRefused) await this.state.end(tx, job, messageOf(error));
    else if (errorsInARow >= MAX_ERRORS_IN_A_ROW) {
      await this.state.end(tx, job, `${MAX_ERRORS_IN_A_ROW} calls in a row failed. ${messageOf(error)}`, {
        mayStillRun: job.isUploadSent,
      });
    }
  }

  private async handToPipeline(job: BatchJob, reason: string): Promise<void> {
    await this.store(job, (tx, stored) => this.state.handToPipeline(tx, stored, reason));
  }

  private async change(job: BatchJob, changes: Partial<BatchJob>): Promise<void> {
    await this.store(job, (tx, stored) => this.state.change(tx, stored, changes));
  }

  private async end(job: BatchJob, error: string | null, options?: { mayStillRun: boolean }): Promise<void> {
    await this.store(job, (tx, stored) => this.state.end(tx, stored, error, options));
  }

  /** Does nothing if the job has been removed, or has moved on, since the step began. */
  private store<Result>(
    job: BatchJob,
    step: (tx: Transaction, job: BatchJob) => Promise<Result>,
  ): Promise<Result | null> {
    return this.database.write(async (tx) => {
      const stored = await batchJobRepository.unmoved(tx, job);
      return stored && step(tx, stored);
    }, WriteScope.series(job.mangaId));
  }
}
