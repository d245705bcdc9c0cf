import { Module } from '@nestjs/common';
import { SyncModule } from '../sync/index.js';
import { NightlyQueue } from './nightly-queue.js';
import { NightlyRunner } from './nightly-runner.js';
import { NightlyRuns } from './nightly-runs.js';
import { AccessKey, NightlyController } from './nightly.controller.js';

@Module({
  imports: [SyncModule],
  controllers: [NightlyController],
  providers: [AccessKey, NightlyQueue, NightlyRunner, NightlyRuns],
  exports: [NightlyRunner],
})
export class NightlyModule {}
