import { Module } from '@nestjs/common';
import { HealthModule } from '../health/health.module.js';
import { SyncModule } from '../sync/index.js';
import { WatchModule } from '../watch/watch.module.js';
import { CalendarController } from './calendar.controller.js';
import { EventStreams } from './event-stream.js';
import { OverviewController } from './overview.controller.js';
import { OverviewService } from './overview.service.js';
import { PageController } from './page.controller.js';
import { Probes } from './probes.js';
import { ReleaseDelays } from './release-delays.js';
import { RunningJobs } from './running-jobs.js';

@Module({
  imports: [SyncModule, HealthModule, WatchModule],
  controllers: [CalendarController, OverviewController, PageController],
  providers: [EventStreams, OverviewService, Probes, ReleaseDelays, RunningJobs],
})
export class DashboardModule {}
