import { BadRequestException, Injectable, NotFoundException } from '@nestjs/common';
import { domainService } from '../common/service-error.js';
import { toIso } from '../common/time/clock.js';
import { domainOf } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { THE_SERVICE } from '../history/author.js';
import { History } from '../history/history.js';
import { Admission } from '../limits/admission.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { LeaderLoops } from '../runtime/leader-loops.js';
import { Pruning } from '../runtime/pruning.js';
import { jobEntry, rangeProblem, SyncService, toTaskView } from '../sync/index.js';
import { SyncJobState } from './sync-job-state.js';
import {
  type NewSyncJob,
  type SyncJobDetail,
  type SyncJobPage,
  type SyncJobQuery,
  toSyncJobView,
} from './sync-job.dto.js';
import type { SyncJob } from './sync-job.entity.js';
import { syncJobRepository } from './sync-job.repository.js';

const JOBS_PRUNED_PER_STEP = 10;

@Injectable()
export class SyncJobsService {
  constructor(
    private readonly database: Database,
    private readonly state: SyncJobState,
    private readonly settings: Settings,
    private readonly sync: SyncService,
    private readonly admission: Admission,
    private readonly limits: DomainLimits,
    private readonly history: History,
    loops: LeaderLoops,
    pruning: Pruning,
  ) {
    loops.add('SyncJobs', 'jobs', () => this.startPending());
    pruning.add((oldMs) => this.removeEnded(toIso(oldMs)));
    pruning.addSeriesKeeper(syncJobRepository.isAbout);
  }

  create(input: NewSyncJob, author = THE_SERVICE): Promise<SyncJob> {
    const {
      start_weight: startWeight,
      end_weight: endWeight,
      start_chapter: startChapter,
      end_chapter: endChapter,
    } = input;
    const isMixed = typeof (startWeight ?? endWeight) === 'number' && typeof (startChapter ?? endChapter) === 'number';
    const problem = isMixed
      ? 'Give start_weight and end_weight, or start_chapter and end_chapter, but no mix of them.'
      : (rangeProblem('weight', startWeight, endWeight) ?? rangeProblem('chapter', startChapter, endChapter));
    if (problem) throw new BadRequestException(problem);
    const range = { startWeight, endWeight, startChapter, endChapter };
    return this.sync.jobSubjects.withSeries(input, async (tx, series) => {
      const job = await this.state.create(tx, series, range);
      await this.history.record(tx, author, jobEntry('created', 'sync', job));
      return job;
    });
  }

  async list(query: SyncJobQuery): Promise<SyncJobPage> {
    const jobs = await syncJobRepository.list(this.database.read, query.status, query.slice);
    const reasons = await this.sync.reasonsToWait(jobs.map(({ mangaId }) => mangaId));
    const total = await syncJobRepository.count(this.database.read, query.status);
    return { jobs: jobs.map((job) => toSyncJobView(job, reasons.get(job.mangaId))), ...query.describe(total) };
  }

  async detail(id: string): Promise<SyncJobDetail> {
    const job = await this.get(this.database.read, id);
    const reasons = await this.sync.reasonsToWait([job.mangaId]);
    const tasks = await this.state.tasksOf(this.database.read, job);
    return { ...toSyncJobView(job, reasons.get(job.mangaId)), tasks: tasks.map(toTaskView) };
  }

  retry(id: string, author = THE_SERVICE): Promise<SyncJob> {
    return this.withJob(id, async (tx, job) => {
      if (job.status !== 'failed') {
        throw new BadRequestException(`Only a failed job can be retried; this one is ${job.status}.`);
      }
      await this.sync.jobSubjects.assertNotBlocked(tx, job.mangaId);
      await this.history.record(tx, author, jobEntry('retried', 'sync', job));
      return this.state.retry(tx, job);
    });
  }

  remove(id: string, author = THE_SERVICE): Promise<void> {
    return this.withJob(id, async (tx, job) => {
      await this.state.remove(tx, job);
      await this.history.record(tx, author, jobEntry('deleted', 'sync', job));
    });
  }

  private async withJob<Result>(id: string, work: (tx: Transaction, job: SyncJob) => Promise<Result>): Promise<Result> {
    const { mangaId } = await this.get(this.database.read, id);
    return this.database.write(async (tx) => work(tx, await this.get(tx, id)), WriteScope.series(mangaId));
  }

  private async removeEnded(before: string): Promise<boolean> {
    const jobs = await syncJobRepository.endedBefore(this.database.read, before, JOBS_PRUNED_PER_STEP);
    if (jobs.length === 0) return false;
    await this.database.write(
      async (tx) => {
        const ids = jobs.map(({ id }) => id);
        for (const job of await syncJobRepository.endedBefore(tx, before, ids.length, ids)) {
          await this.state.remove(tx, job);
        }
      },
      WriteScope.series(...jobs.map(({ mangaId }) => mangaId)),
    );
    return true;
  }

  private async get(reader: Reader, id: string): Promise<SyncJob> {
    const job = await this.state.find(reader, id);
    if (job?.batchJobId !== null) throw new NotFoundException('Job not found');
    return job;
  }

  private async startPending(): Promise<null> {
    if (await syncJobRepository.anyPending(this.database.read)) {
      await this.database.write((tx) => this.fillSlots(tx), WriteScope.jobs);
    }
    return null;
  }

  private async fillSlots(tx: Transaction): Promise<void> {
    const [admission, limitsOf] = [await this.admission.snapshot(tx), await this.limits.ofAll(tx)];
    const mayGoOn = ({ mangaUrl }: SyncJob): boolean => {
      const limits = limitsOf(domainOf(mangaUrl));
      return admission.verdictOn({ work: 'scan', services: [domainService(limits.domain)], limits, mayProbe: true })
        .isAdmitted;
    };
    // A job that waits for its site takes no place, or a few on a dead one would stop all the others.
    const started = await syncJobRepository.started(tx);
    const running = started.filter(mayGoOn);
    const room = this.settings.maxConcurrentSyncJobs - running.length;
    if (room <= 0) return;
    const pending = await syncJobRepository.pending(tx);
    // Some of those that must wait start all the same, so that they can say what for.
    const roomToWait = this.settings.maxConcurrentSyncJobs - (started.length - running.length);
    const waiting = pending.filter((job) => !mayGoOn(job)).slice(0, Math.max(roomToWait, 0));
    const starting = [...pending.filter(mayGoOn), ...waiting].slice(0, room);
    await tx.lockSeries(starting);
    for (const { id } of starting) {
      const job = await this.state.find(tx, id);
      if (job?.status === 'pending') await this.state.start(tx, job);
    }
  }
}
