import { Module } from '@nestjs/common';
import { JobsModule } from '../jobs/jobs.module.js';
import { SourcesModule } from '../sources/sources.module.js';
import { SyncJobsModule } from '../sync-jobs/sync-jobs.module.js';
import { BackupController } from './backup.controller.js';
import { Backups } from './backups.js';
import { Cleanup } from './cleanup.js';

@Module({
  imports: [SourcesModule, JobsModule, SyncJobsModule],
  controllers: [BackupController],
  providers: [Backups, Cleanup],
  exports: [Backups, Cleanup],
})
export class MaintenanceModule {}
