import { Module } from '@nestjs/common';
import { SyncModule } from '../sync/index.js';
import { BackupController } from './backup.controller.js';
import { Backups } from './backups.js';
import { Cleanup } from './cleanup.js';

@Module({
  imports: [SyncModule],
  controllers: [BackupController],
  providers: [Backups, Cleanup],
  exports: [Backups, Cleanup],
})
export class MaintenanceModule {}
