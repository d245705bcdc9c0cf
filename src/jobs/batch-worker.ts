import { Injectable } from '@nestjs/common';
import { domainService } from '../common/service-error.js';
import { Clock, earliest } from '../common/time/clock.js';
import { domainOf } from '../common/urls.js';
import { LeaderLoops } from '../common/work/leader-loops.js';
import { RunningWork } from '../common/work/running-work.js';
import type { WorkLoop } from '../common/work/work-loop.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { sql } from '../database/sql.js';
import { BACKEND } from '../library/site/backend.client.js';
import { UPLOADER } from '../library/site/uploader.client.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { describeHold, describeInactive, type HoldSnapshot } from '../limits/hold-snapshot.js';
import { PUBLISHING } from '../limits/hold.entity.js';
import { Holds } from '../limits/holds.js';
import { SCRAPER } from '../sources/scraper/scraper.client.js';
import { BatchJob, type BatchJobStatus } from './batch-job.entity.js';
import { BatchSteps } from './batch-steps.js';

const OPEN = sql`status IN ('pending', 'scrape_polling', 'scrape_completed', 'upload_polling') AND sync_job_id IS NULL`;

/** Decides which batch jobs take a step now: those that are due a poll, and those whose turn it is to start a stage. */
@Injectable()
export class BatchWorker {
  private readonly loop: WorkLoop;
  private readonly running = new RunningWork(() => this.wake());

  constructor(
    private readonly database: Database,
    private readonly steps: BatchSteps,
    private readonly holds: Holds,
    private readonly limits: DomainLimits,
    private readonly clock: Clock,
    private readonly settings: Settings,
    loops: LeaderLoops,
  ) {
    this.loop = loops.add(
      BatchWorker.name,
      'jobs',
      () => this.startDue(),
      () => this.running.drain(settings.shutdownTimeoutMs),
    );
  }

  wake(): void {
    this.loop.wake();
  }

  private async startDue(): Promise<number | null> {
    // Noted before the jobs are read, so that one whose step ends meanwhile is not stepped from its old state.
    const busy = this.running.ids();
    const jobs = await this.database.read.find(BatchJob, sql`${OPEN} ORDER BY priority DESC, created_at`);
    if (jobs.length === 0) return null;
    const holds = await this.holds.snapshot(this.database.read);
    const taken = (starting: BatchJobStatus, started: BatchJobStatus): number =>
      jobs.filter(({ id, status }) => status === started || (status === starting && busy.has(id))).length;
    const room: Partial<Record<BatchJobStatus, number>> = {
      pending: this.settings.maxConcurrentScrape - taken('pending', 'scrape_polling'),
      scrape_completed: this.settings.maxConcurrentUpload - taken('scrape_completed', 'upload_polling'),
    };

    let nextAt: number | null = null;
    for (const job of jobs.filter(({ id }) => !busy.has(id))) {
      const free = room[job.status];
      if (job.readyAt > this.clock.now()) nextAt = earliest(nextAt, job.readyAt);
      else if (free === undefined || job.isUploadSent) await this.start(job);
      else if (free > 0 && (await this.mayStartStage(job, holds))) {
        room[job.status] = free - 1;
        await this.start(job);
      }
    }
    return nextAt === null ? null : nextAt - this.clock.now();
  }

  /** The next poll is set first, so that a webhook that comes during this one is not lost. */
  private async start(job: BatchJob): Promise<void> {
    const readyAt = this.clock.now() + this.settings.batchWorkerIntervalMs;
    await this.database.write((tx) => tx.update(BatchJob, job, { readyAt }), job.mangaId);
    this.running.start(job.id, (signal) => this.steps.step(job, signal));
  }

  /** If not, the job's message says why. */
  private async mayStartStage(job: BatchJob, holds: HoldSnapshot): Promise<boolean> {
    const domain = domainOf(job.mangaUrl);
    const isScrape = job.status === 'pending';
    const services = [PUBLISHING, BACKEND, ...(isScrape ? [SCRAPER, domainService(domain)] : [UPLOADER])];
    const isOff = isScrape && !(await this.limits.of(this.database.read, domain)).isActive;
    if (!isOff && holds.clearance(services, 'chapter').isOpen) return true;
    const progressMessage = isOff ? describeInactive(domain) : holds.on(services).map(describeHold).join(' ');
    if (progressMessage !== job.progressMessage) {
      await this.database.write((tx) => tx.update(BatchJob, job, { progressMessage }), job.mangaId);
    }
    return false;
  }
}
