import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import { reasonToWait } from '../jobs/batch-job.entity.js';
import { batchJobRepository } from '../jobs/batch-job.repository.js';
import { syncJobRepository } from '../sync-jobs/sync-job.repository.js';
import { SyncService } from '../sync/index.js';
import type { RunningJob } from './overview.dto.js';

const JOBS_SHOWN = 10;

/** The jobs of both kinds that have not ended, for the overview. */
@Injectable()
export class RunningJobs {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
  ) {}

  async countAll(): Promise<number> {
    const { read } = this.database;
    return (await syncJobRepository.count(read)) + (await batchJobRepository.count(read));
  }

  async list(): Promise<RunningJob[]> {
    const { read } = this.database;
    const [syncJobs, batchJobs] = [
      await syncJobRepository.unendedLatest(read, JOBS_SHOWN),
      await batchJobRepository.unended(read, JOBS_SHOWN),
    ];
    const reasons = await this.sync.reasonsToWait([...syncJobs, ...batchJobs].map(({ mangaId }) => mangaId));
    return [
      ...syncJobs.map((job): RunningJob => ({
        id: job.id,
        series_title: job.seriesTitle,
        kind: 'sync',
        waiting_for: reasons.get(job.mangaId) ?? null,
        progress_pct: Math.floor((100 * job.completed) / (job.total || 1)),
        progress_message: job.status === 'syncing' ? `${job.completed} of ${job.total}` : 'Looking for its chapters.',
        is_upload_sent: false,
      })),
      ...batchJobs.map((job): RunningJob => ({
        id: job.id,
        series_title: job.seriesTitle,
        kind: 'batch',
        waiting_for: reasonToWait(job, reasons),
        progress_pct: job.progressPct,
        progress_message: job.isRemoved
          ? 'Deleted, but its upload cannot be stopped and is still finishing.'
          : job.progressMessage,
        is_upload_sent: job.isUploadSent,
      })),
    ];
  }
}
