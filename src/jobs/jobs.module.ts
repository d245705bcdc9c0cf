import { Module } from '@nestjs/common';
import { SyncJobsModule } from '../sync-jobs/sync-jobs.module.js';
import { SyncModule } from '../sync/index.js';
import { BatchFitness } from './batch-fitness.js';
import { BatchJobState } from './batch-job-state.js';
import { BatchSteps } from './batch-steps.js';
import { BatchWorker } from './batch-worker.js';
import { JobsController } from './jobs.controller.js';
import { JobsService } from './jobs.service.js';

@Module({
  imports: [SyncModule, SyncJobsModule],
  controllers: [JobsController],
  providers: [BatchFitness, BatchJobState, BatchSteps, BatchWorker, JobsService],
  exports: [BatchJobState, BatchWorker, JobsService],
})
export class JobsModule {}
