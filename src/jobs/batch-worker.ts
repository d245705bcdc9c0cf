import { Injectable } from '@nestjs/common';
import { domainService } from '../common/service-error.js';
import { Clock, earliest } from '../common/time/clock.js';
import { domainOf } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { WriteScope } from '../database/write-scope.js';
import { BACKEND } from '../library/site/backend.client.js';
import { UPLOADER } from '../library/site/uploader.client.js';
import { Admission, type AdmissionSnapshot } from '../limits/admission.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { PUBLISHING } from '../limits/hold.entity.js';
import { IdleOutages } from '../limits/idle-outages.js';
import { LeaderLoops } from '../runtime/leader-loops.js';
import { RunningWork } from '../runtime/running-work.js';
import type { WorkLoop } from '../runtime/work-loop.js';
import { SCRAPER } from '../sources/scraper/scraper.client.js';
import type { BatchJob, BatchJobStatus } from './batch-job.entity.js';
import { batchJobRepository } from './batch-job.repository.js';
import { BatchSteps } from './batch-steps.js';

/** Decides which batch jobs take a step now: those that are due a poll, and those whose turn it is to start a stage. */
@Injectable()
export class BatchWorker {
  private readonly loop: WorkLoop;
  private readonly running = new RunningWork(() => this.wake());

  constructor(
    private readonly database: Database,
    private readonly steps: BatchSteps,
    private readonly limits: DomainLimits,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly admission: Admission,
    loops: LeaderLoops,
    idleOutages: IdleOutages,
  ) {
    idleOutages.addDemand(async (reader) =>
      (await batchJobRepository.open(reader)).flatMap((job) => [
        SCRAPER,
        UPLOADER,
        BACKEND,
        domainService(domainOf(job.mangaUrl)),
      ]),
    );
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
    const jobs = await batchJobRepository.open(this.database.read);
    if (jobs.length === 0) return null;
    const admission = await this.admission.snapshot(this.database.read);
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
      else if (free > 0 && (await this.mayStartStage(job, admission))) {
        room[job.status] = free - 1;
        await this.start(job);
      }
    }
    return nextAt === null ? null : nextAt - this.clock.now();
  }

  /** The next poll is set first, so that a webhook that comes during this one is not lost. */
  private async start(job: BatchJob): Promise<void> {
    const readyAt = this.clock.now() + this.settings.batchWorkerIntervalMs;
    const due = await this.store(job, { readyAt });
    this.running.start(job.id, (signal) => this.steps.step(due, signal));
  }

  /** If not, the job's message says why. */
  private async mayStartStage(job: BatchJob, admission: AdmissionSnapshot): Promise<boolean> {
    const domain = domainOf(job.mangaUrl);
    const isScrape = job.status === 'pending';
    const services = [PUBLISHING, BACKEND, ...(isScrape ? [SCRAPER, domainService(domain)] : [UPLOADER])];
    const limits = isScrape ? await this.limits.of(this.database.read, domain) : undefined;
    const verdict = admission.verdictOn({ work: 'chapter', services, limits, mayProbe: true });
    if (verdict.isAdmitted) return true;
    const progressMessage = verdict.reasons.join(' ');
    if (progressMessage !== job.waitingFor) await this.store(job, { progressMessage, waitingFor: progressMessage });
    return false;
  }

  private store(job: BatchJob, changes: Partial<BatchJob>): Promise<BatchJob> {
    return this.database.write((tx) => batchJobRepository.change(tx, job, changes), WriteScope.series(job.mangaId));
  }
}
