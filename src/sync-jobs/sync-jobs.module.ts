import { Module } from '@nestjs/common';
import { SyncModule } from '../sync/index.js';
import { SyncJobAsker } from './sync-job-asker.js';
import { SyncJobState } from './sync-job-state.js';
import { SyncJobsController } from './sync-jobs.controller.js';
import { SyncJobsService } from './sync-jobs.service.js';

@Module({
  imports: [SyncModule],
  controllers: [SyncJobsController],
  providers: [SyncJobAsker, SyncJobState, SyncJobsService],
  exports: [SyncJobState],
})
export class SyncJobsModule {}
