import { type DynamicModule, Module } from '@nestjs/common';
import { ScheduleModule } from '@nestjs/schedule';
import { ApiModule } from './common/api/api.module.js';
import { CommonModule } from './common/common.module.js';
import type { Settings } from './config/settings.js';
import { DashboardModule } from './dashboard/dashboard.module.js';
import { DatabaseModule } from './database/database.module.js';
import { DomainsModule } from './domains/domains.module.js';
import { ENTITIES } from './entities.js';
import { EventsModule } from './events/events.module.js';
import { WorkersModule } from './fleet/workers.module.js';
import { HealthModule } from './health/health.module.js';
import { JobsModule } from './jobs/jobs.module.js';
import { LimitsModule } from './limits/limits.module.js';
import { MaintenanceModule } from './maintenance/maintenance.module.js';
import { MangaModule } from './manga/manga.module.js';
import { NightlyModule } from './nightly/nightly.module.js';
import { NotificationsModule } from './notifications/notifications.module.js';
import { SyncJobsModule } from './sync-jobs/sync-jobs.module.js';
import { EmbeddedModule } from './sync/dispatch/embedded.module.js';
import { SyncModule } from './sync/sync.module.js';
import { timers } from './timers.js';
import { WebhooksModule } from './webhooks/webhooks.module.js';

@Module({})
export class AppModule {
  static with(settings: Settings): DynamicModule {
    // BullMQ is loaded only for a fleet.
    const dispatch = settings.databaseUrl
      ? import('./fleet/fleet.module.js').then(({ FleetModule }) => ({ module: FleetModule }))
      : EmbeddedModule;
    return {
      module: AppModule,
      imports: [
        CommonModule.with(settings),
        DatabaseModule.with(ENTITIES),
        ScheduleModule.forRoot(),
        ApiModule,
        EventsModule,
        LimitsModule,
        SyncModule,
        dispatch,
        MangaModule,
        DomainsModule,
        SyncJobsModule,
        JobsModule,
        NightlyModule,
        WorkersModule,
        NotificationsModule,
        WebhooksModule,
        HealthModule,
        MaintenanceModule,
        DashboardModule,
      ],
      providers: timers(settings),
    };
  }
}
