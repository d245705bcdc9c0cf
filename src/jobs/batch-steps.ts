import { Injectable } from '@nestjs/common';
import { ascending, distinct } from '../common/lists.js';
import { badReply } from '../common/service-error.js';
import { messageOf } from '../common/text/text.js';
import { Clock } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { Events } from '../events/events.js';
import { Library } from '../library/library.js';
import { isAboutLostZip, UPLOADER, UploaderClient } from '../library/site/uploader.client.js';
import { Pause } from '../limits/pause.js';
import { type Caller, failureOf, PostponedError, ServiceWatch } from '../limits/service-watch.js';
import type { BatchState } from '../model/batch-state.js';
import { SCRAPER, ScraperClient } from '../sources/scraper/scraper.client.js';
import { isWithin, SyncService } from '../sync/index.js';
import { BatchFitness } from './batch-fitness.js';
import { BatchJobState } from './batch-job-state.js';
import type { BatchJob } from './batch-job.entity.js';
import { batchJobRepository } from './batch-job.repository.js';

const MAX_ERRORS_IN_A_ROW = 10;
const ERRORS_TO_TELL_OUTAGE = 2;
const CHAPTER_WAIT_MS = 250;
const UNKNOWN_UPLOAD = 'It is not known whether the upload started. Look in the backend, and then retry the job.';
const FRESH_STAGE = { errorsInARow: 0, error: null, waitingFor: null };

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
    private readonly library: Library,
    private readonly pause: Pause,
    private readonly events: Events,
    private readonly settings: Settings,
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
    const started = await this.watch.call([SCRAPER], callerOf(job), () =>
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
    const poll = (): ReturnType<ScraperClient['pollBatch']> => this.scraper.pollBatch(call, job.remoteId ?? '');
    // Only one host knows the batch, and its silence says nothing of the others.
    const { zipUrl, ...batch } = await (this.settings.scraperUrls.length > 1
      ? poll()
      : this.watch.call([SCRAPER], callerOf(job), poll));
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

    if (await this.pause.isPaused()) {
      await this.store(job, (tx, stored) => this.state.releaseSeries(tx, stored));
      return;
    }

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
      remoteId = await this.watch.call([UPLOADER], { ...callerOf(job), isLastAttempt: true }, send);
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
    const batch = await this.watch.call([UPLOADER], callerOf(job), () =>
      this.uploader.pollBatch(job.remoteId ?? '', signal),
    );
    if (batch.status !== 'completed' && batch.status !== 'failed') return this.follow(job, batch, 'uploader', 50);
    // The uploader's word stands, even if the backend will not say which chapters they were.
    const numbers = await this.publishedBy(job, signal).catch((error: unknown) => {
      if (signal.aborted || job.errorsInARow + 1 < MAX_ERRORS_IN_A_ROW) throw error;
      return [];
    });
    await this.store(job, async (tx, stored) => {
      await this.announce(tx, stored, numbers);
      if (batch.status === 'failed') await this.fail(tx, stored, batch.error, 'uploader');
      else await this.state.end(tx, await this.state.change(tx, stored, { progressMessage: 'Uploaded.' }), null);
    });
  }

  /** The library had none of the range, and nothing else has published to the series since. */
  private async publishedBy(job: BatchJob, signal: AbortSignal): Promise<number[]> {
    const series = await this.sync.librarySeriesOf(job);
    const { chapters } = await this.watch.call(this.library.services.read, callerOf(job), () =>
      this.library.listChapters(series, signal),
    );
    return ascending(distinct(chapters.map(({ number }) => number))).filter((number) =>
      isWithin(number, job.startChapter, job.endChapter),
    );
  }

  private async announce(
    tx: Transaction,
    { mangaId, seriesTitle, createdAt }: BatchJob,
    numbers: readonly number[],
  ): Promise<void> {
    const waitedMs = this.clock.now() - Date.parse(createdAt);
    for (const number of numbers) {
      await this.events.emit(tx, 'chapter.published', {
        manga_id: mangaId,
        series_title: seriesTitle,
        chapter_number: number,
        chapter_title: null,
      });
      await this.events.emit(tx, 'chapter.ended', { manga_id: mangaId, outcome: 'completed', waited_ms: waitedMs });
    }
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
    return this.store(job, (tx, stored) => this.fail(tx, stored, error, service)).then(() => undefined);
  }

  private async fail(tx: Transaction, job: BatchJob, error: string | null, service: string): Promise<void> {
    if (isAboutLostZip(error)) await this.state.change(tx, job, { zipUrl: null });
    await this.state.end(tx, job, `The ${service}'s batch failed: ${error ?? 'it gave no reason.'}`);
  }

  private async recordError(tx: Transaction, job: BatchJob, error: unknown): Promise<void> {
    const failure = failureOf(error);
    const isPoll = job.remoteId !== null;
    if (!job.isUploadSent) await this.state.releaseSeries(tx, job);
    if (error instanceof PostponedError || failure?.fault === 'throttled') {
      const readyAt = Math.max(job.readyAt, this.clock.now() + (failure?.retryAfterMs ?? 0));
      await this.state.change(tx, job, {
        readyAt,
        errorsInARow: 0,
        progressMessage: `Waiting. ${messageOf(error)}`,
        waitingFor: messageOf(error),
      });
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
      waitingFor: null,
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

function callerOf({ id, errorsInARow }: BatchJob): Caller {
  return { subject: id, probing: [], isLastAttempt: errorsInARow >= ERRORS_TO_TELL_OUTAGE };
}
