import { randomUUID } from 'node:crypto';
import { BadRequestException, Injectable, NotFoundException } from '@nestjs/common';
import { Clock } from '../common/time/clock.js';
import { WorkSignals } from '../common/work/work-signals.js';
import { Database } from '../database/database.js';
import type { Reader } from '../database/reader.js';
import { allOf, sql } from '../database/sql.js';
import { JobSubjects, rangeProblem } from '../sync/jobs/job-input.js';
import { BatchJobState } from './batch-job-state.js';
import { type BatchJobPage, type BatchJobQuery, type NewBatchJob, toBatchJobView } from './batch-job.dto.js';
import { BatchJob } from './batch-job.entity.js';

@Injectable()
export class JobsService {
  constructor(
    private readonly database: Database,
    private readonly state: BatchJobState,
    private readonly subjects: JobSubjects,
    private readonly clock: Clock,
    private readonly signals: WorkSignals,
  ) {}

  create(input: NewBatchJob): Promise<BatchJob> {
    const problem = rangeProblem('chapter', input.start_chapter, input.end_chapter);
    if (problem) throw new BadRequestException(problem);
    return this.database.write(async (tx) => {
      const now = this.clock.nowIso();
      tx.afterCommit(() => this.signals.emit('jobs'));
      return tx.insert(BatchJob, {
        id: randomUUID(),
        ...(await this.subjects.resolve(tx, input)),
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
    });
  }

  async list(query: BatchJobQuery): Promise<BatchJobPage> {
    const where = allOf(sql`is_removed = FALSE`, query.status && sql`status = ${query.status}`);
    const jobs = await this.database.read.find(BatchJob, sql`${where} ORDER BY created_at DESC, id ${query.limit}`);
    return { jobs: jobs.map(toBatchJobView), ...query.describe(await this.database.read.count(BatchJob, where)) };
  }

  async get(id: string, reader: Reader = this.database.read): Promise<BatchJob> {
    const job = await reader.findOne(BatchJob, sql`id = ${id} AND is_removed = FALSE`);
    if (!job) throw new NotFoundException('Job not found');
    return job;
  }

  retry(id: string): Promise<BatchJob> {
    return this.database.write(async (tx) => {
      const job = await this.get(id, tx);
      if (job.status !== 'failed') {
        throw new BadRequestException(`Only a failed job can be retried; this one is ${job.status}.`);
      }
      await this.subjects.assertNotBlocked(tx, job.mangaId);
      await this.state.retry(tx, job);
      return this.get(id, tx);
    });
  }

  remove(id: string): Promise<void> {
    return this.database.write(async (tx) => this.state.remove(tx, await this.get(id, tx)));
  }

  /** A hint that the service has news of a batch. Only the poll that follows is believed. */
  async pollNow(status: 'scrape_polling' | 'upload_polling', remoteId: string): Promise<void> {
    await this.database.write((tx) =>
      tx.run(sql`UPDATE pipeline_jobs SET ready_at = 0 WHERE status = ${status} AND remote_id = ${remoteId}`),
    );
    this.signals.emit('jobs');
  }
}
