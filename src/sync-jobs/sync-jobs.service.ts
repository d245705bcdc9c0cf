import { BadRequestException, Injectable, NotFoundException } from '@nestjs/common';
import { domainService } from '../common/service-error.js';
import { domainOf } from '../common/urls.js';
import { LeaderLoops } from '../common/work/leader-loops.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Reader } from '../database/reader.js';
import { allOf, sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { SourceDomain } from '../limits/domain.entities.js';
import { Holds } from '../limits/holds.js';
import { JobSubjects, rangeProblem } from '../sync/jobs/job-input.js';
import { toTaskView } from '../sync/progress.dto.js';
import { WaitingReasons } from '../sync/series/waiting-reasons.js';
import { SyncJobState } from './sync-job-state.js';
import {
  type NewSyncJob,
  type SyncJobDetail,
  type SyncJobPage,
  type SyncJobQuery,
  toSyncJobView,
} from './sync-job.dto.js';
import { SyncJob } from './sync-job.entity.js';

@Injectable()
export class SyncJobsService {
  constructor(
    private readonly database: Database,
    private readonly state: SyncJobState,
    private readonly subjects: JobSubjects,
    private readonly waitingReasons: WaitingReasons,
    private readonly holds: Holds,
    private readonly settings: Settings,
    loops: LeaderLoops,
  ) {
    loops.add('SyncJobs', 'jobs', () => this.startPending());
  }

  create(input: NewSyncJob): Promise<SyncJob> {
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
    return this.database.write(async (tx) =>
      this.state.create(tx, await this.subjects.resolve(tx, input), {
        startWeight,
        endWeight,
        startChapter,
        endChapter,
      }),
    );
  }

  async list(query: SyncJobQuery): Promise<SyncJobPage> {
    const where = allOf(sql`batch_job_id IS NULL`, query.status && sql`status = ${query.status}`);
    const jobs = await this.database.read.find(SyncJob, sql`${where} ORDER BY created_at DESC, id ${query.limit}`);
    const reasons = await this.waitingReasons.of(jobs.map(({ mangaId }) => mangaId));
    const total = await this.database.read.count(SyncJob, where);
    return { jobs: jobs.map((job) => toSyncJobView(job, reasons.get(job.mangaId))), ...query.describe(total) };
  }

  async detail(id: string): Promise<SyncJobDetail> {
    const job = await this.get(this.database.read, id);
    const reasons = await this.waitingReasons.of([job.mangaId]);
    const tasks = await this.state.tasksOf(this.database.read, job);
    return { ...toSyncJobView(job, reasons.get(job.mangaId)), tasks: tasks.map(toTaskView) };
  }

  retry(id: string): Promise<SyncJob> {
    return this.database.write(async (tx) => {
      const job = await this.get(tx, id);
      if (job.status !== 'failed') {
        throw new BadRequestException(`Only a failed job can be retried; this one is ${job.status}.`);
      }
      await this.subjects.assertNotBlocked(tx, job.mangaId);
      await this.state.retry(tx, job);
      return job;
    });
  }

  remove(id: string): Promise<void> {
    return this.database.write(async (tx) => this.state.remove(tx, await this.get(tx, id)));
  }

  private async get(reader: Reader, id: string): Promise<SyncJob> {
    const job = await this.state.find(reader, id);
    if (job?.batchJobId !== null) throw new NotFoundException('Job not found');
    return job;
  }

  private async startPending(): Promise<null> {
    if (await this.database.read.exists(SyncJob, sql`status = 'pending'`)) {
      await this.database.write((tx) => this.fillSlots(tx));
    }
    return null;
  }

  private async fillSlots(tx: Transaction): Promise<void> {
    const holds = await this.holds.snapshot(tx);
    const inactive = await tx.find(SourceDomain, sql`is_active = FALSE`);
    const mayGoOn = ({ mangaUrl }: SyncJob): boolean => {
      const domain = domainOf(mangaUrl);
      return !inactive.some((one) => one.domain === domain) && holds.clearance([domainService(domain)], 'scan').isOpen;
    };
    // A job that waits for its site takes no place, or a few on a dead one would stop all the others.
    const started = await tx.find(SyncJob, sql`status IN ('scanning', 'syncing')`);
    const running = started.filter(mayGoOn);
    const room = this.settings.maxConcurrentSyncJobs - running.length;
    if (room <= 0) return;
    const pending = await tx.find(SyncJob, sql`status = 'pending' ORDER BY priority DESC, created_at`);
    // Some of those that must wait start all the same, so that they can say what for.
    const roomToWait = this.settings.maxConcurrentSyncJobs - (started.length - running.length);
    const waiting = pending.filter((job) => !mayGoOn(job)).slice(0, Math.max(roomToWait, 0));
    for (const job of [...pending.filter(mayGoOn), ...waiting].slice(0, room)) await this.state.start(tx, job);
  }
}
