import { type DynamicModule, Module } from '@nestjs/common';
import { ScheduleModule } from '@nestjs/schedule';
import { ActivityModule } from './activity/activity.module.js';
import { ApiModule } from './api/api.module.js';
import type { Settings } from './config/settings.js';
import { DashboardModule } from './dashboard/dashboard.module.js';
import { DatabaseModule } from './database/database.module.js';
import { DomainsModule } from './domains/domains.module.js';
import { ENTITIES } from './entities.js';
import { EventsModule } from './events/events.module.js';
import { WorkersModule } from './fleet/workers.module.js';
import { HealthModule } from './health/health.module.js';
import { JobsModule } from './jobs/jobs.module.js';
import { KeysModule } from './keys/keys.module.js';
import { LimitsModule } from './limits/limits.module.js';
import { MaintenanceModule } from './maintenance/maintenance.module.js';
import { MangaModule } from './manga/manga.module.js';
import { MatchingModule } from './matching/matching.module.js';
import { NightlyModule } from './nightly/nightly.module.js';
import { NotificationsModule } from './notifications/notifications.module.js';
import { ReviewsModule } from './reviews/reviews.module.js';
import type { Additions } from './runtime/additions.js';
import { CommonModule } from './runtime/common.module.js';
import { SyncJobsModule } from './sync-jobs/sync-jobs.module.js';
import { EmbeddedModule, SyncModule } from './sync/index.js';
import { TIMERS } from './timers.js';
import { WatchModule } from './watch/watch.module.js';
import { WebhooksModule } from './webhooks/webhooks.module.js';

@Module({
  imports: [
    ScheduleModule.forRoot(),
    ApiModule,
    EventsModule,
    LimitsModule,
    SyncModule,
    MangaModule,
    MatchingModule,
    ReviewsModule,
    DomainsModule,
    SyncJobsModule,
    JobsModule,
    NightlyModule,
    WatchModule,
    WorkersModule,
    KeysModule,
    ActivityModule,
    NotificationsModule,
    WebhooksModule,
    HealthModule,
    MaintenanceModule,
    DashboardModule,
  ],
  providers: [...TIMERS],
})
export class AppModule {
  /** Adds the modules that depend on the settings, and a team's own. */
  static with(settings: Settings, { imports = [], entities = [], migrations }: Additions = {}): DynamicModule {
    // BullMQ is loaded only for a fleet.
    const dispatch = settings.databaseUrl
      ? import('./fleet/fleet.module.js').then(({ FleetModule }) => ({ module: FleetModule }))
      : EmbeddedModule;
    const database = DatabaseModule.with([...ENTITIES, ...entities], migrations);
    return { module: AppModule, imports: [CommonModule.with(settings), database, dispatch, ...imports] };
  }
}
