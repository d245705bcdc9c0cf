import { Module } from '@nestjs/common';
import { TerminusModule } from '@nestjs/terminus';
import { SyncModule } from '../sync/sync.module.js';
import { HealthController } from './health.controller.js';
import { QueueCounts } from './queue-counts.js';
import { ServiceStates } from './service-states.js';

@Module({
  imports: [TerminusModule.forRoot({ logger: false }), SyncModule],
  controllers: [HealthController],
  providers: [QueueCounts, ServiceStates],
  exports: [QueueCounts, ServiceStates],
})
export class HealthModule {}
