import { Module } from '@nestjs/common';
import { TerminusModule } from '@nestjs/terminus';
import { SyncModule } from '../sync/index.js';
import { WatchModule } from '../watch/watch.module.js';
import { HealthController } from './health.controller.js';
import { MetricsController } from './metrics.controller.js';
import { Metrics } from './metrics.js';
import { QueueCounts } from './queue-counts.js';
import { ServiceStates } from './service-states.js';

@Module({
  imports: [WatchModule, TerminusModule.forRoot({ logger: false }), SyncModule],
  controllers: [HealthController, MetricsController],
  providers: [Metrics, QueueCounts, ServiceStates],
  exports: [QueueCounts, ServiceStates],
})
export class HealthModule {}
