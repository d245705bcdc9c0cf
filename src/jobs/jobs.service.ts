import { randomUUID } from 'node:crypto';
import { BadRequestException, Injectable, NotFoundException } from '@nestjs/common';
import { Clock, toIso } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { THE_SERVICE } from '../history/author.js';
import { History } from '../history/history.js';
import { Pruning } from '../runtime/pruning.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { jobEntry, rangeProblem, SyncService } from '../sync/index.js';
import { BatchJobState } from './batch-job-state.js';
import {
  type BatchJobPage,
  type BatchJobQuery,
  type BatchJobView,
  type NewBatchJob,
  toBatchJobView,
} from './batch-job.dto.js';
import { type BatchJob, reasonToWait } from './batch-job.entity.js';
import { batchJobRepository } from './batch-job.repository.js';

const JOBS_PRUNED_PER_STEP = 10;

@Injectable()
export class JobsService {
  constructor(
    private readonly database: Database,
    private readonly state: BatchJobState,
    private readonly clock: Clock,
    private readonly signals: WorkSignals,
    private readonly sync: SyncService,
    private readonly history: History,
    pruning: Pruning,
  ) {
    pruning.add((oldMs) => this.removeEnded(toIso(oldMs)));
  }

  create(input: NewBatchJob, author = THE_SERVICE): Promise<BatchJob> {
    const problem = rangeProblem('chapter', input.start_chapter, input.end_chapter);
    if (problem) throw new BadRequestException(problem);
    return this.sync.jobSubjects.withSeries(input, async (tx, series) => {
      const now = this.clock.nowIso();
      tx.afterCommit(() => this.signals.emit('jobs'));
      const job = await batchJobRepository.insert(tx, {
        id: randomUUID(),
        ...series,
        startChapter: input.start_chapter ?? null,
        endChapter: input.end_chapter ?? null,
        defaultReleaseDate: input.default_release_date ?? null,
        status: 'pending',
        progressPct: 0,
        progressMessage: 'Waiting for its turn.',
        zipUrl: null,
        error: null,
        scraperHost: null,
        remoteId: null,
        isUploadSent: false,
        syncJobId: null,
        isRemoved: false,
        errorsInARow: 0,
        readyAt: 0,
        createdAt: now,
        updatedAt: now,
      });
      await this.history.record(tx, author, jobEntry('created', 'batch', job));
      return job;
    });
  }

  async list(query: BatchJobQuery): Promise<BatchJobPage> {
    const jobs = await batchJobRepository.list(this.database.read, query.status, query.slice);
    const total = await batchJobRepository.count(this.database.read, query.status);
    return { jobs: await this.viewsOf(jobs), ...query.describe(total) };
  }

  async viewsOf(jobs: readonly BatchJob[]): Promise<BatchJobView[]> {
    const reasons = await this.sync.reasonsToWait(jobs.map(({ mangaId }) => mangaId));
    return jobs.map((job) => toBatchJobView(job, reasonToWait(job, reasons)));
  }

  async get(id: string, reader: Reader = this.database.read): Promise<BatchJob> {
    const job = await batchJobRepository.byId(reader, id);
    if (!job) throw new NotFoundException('Job not found');
    return job;
  }

  retry(id: string, author = THE_SERVICE): Promise<BatchJob> {
    return this.withJob(id, async (tx, job) => {
      if (job.status !== 'failed') {
        throw new BadRequestException(`Only a failed job can be retried; this one is ${job.status}.`);
      }
      await this.sync.jobSubjects.assertNotBlocked(tx, job.mangaId);
      await this.state.retry(tx, job);
      await this.history.record(tx, author, jobEntry('retried', 'batch', job));
      return this.get(id, tx);
    });
  }

  /** Gives the job as it was. */
  remove(id: string, author = THE_SERVICE): Promise<BatchJob> {
    return this.withJob(id, async (tx, job) => {
      await this.state.remove(tx, job);
      await this.history.record(tx, author, jobEntry('deleted', 'batch', job));
      return job;
    });
  }

  /** A hint that the service has news of a batch. Only the poll that follows is believed. */
  async pollNow(status: 'scrape_polling' | 'upload_polling', remoteId: string): Promise<void> {
    await this.database.write((tx) => batchJobRepository.makeDue(tx, status, remoteId), WriteScope.jobs);
    this.signals.emit('jobs');
  }

  private async withJob<Result>(
    id: string,
    work: (tx: Transaction, job: BatchJob) => Promise<Result>,
  ): Promise<Result> {
    const { mangaId } = await this.get(id);
    return this.database.write(async (tx) => work(tx, await this.get(id, tx)), WriteScope.series(mangaId));
  }

  private async removeEnded(before: string): Promise<boolean> {
    const jobs = await batchJobRepository.endedBefore(this.database.read, before, JOBS_PRUNED_PER_STEP);
    if (jobs.length === 0) return false;
    await this.database.write(
      async (tx) => {
        const ids = jobs.map(({ id }) => id);
        for (const job of await batchJobRepository.endedBefore(tx, before, ids.length, ids)) {
          await this.state.remove(tx, job);
        }
      },
      WriteScope.series(...jobs.map(({ mangaId }) => mangaId)),
    );
    return true;
  }
}
