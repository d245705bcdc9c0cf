import { type DynamicModule, Module } from '@nestjs/common';
import { ScheduleModule } from '@nestjs/schedule';
import { ApiModule } from './common/api/api.module.js';
import { CommonModule } from './common/common.module.js';
import type { Settings } from './config/settings.js';
import { DatabaseModule } from './database/database.module.js';
import { DomainsModule } from './domains/domains.module.js';
import { ENTITIES } from './entities.js';
import { EventsModule } from './events/events.module.js';
import { HealthModule } from './health/health.module.js';
import { LimitsModule } from './limits/limits.module.js';
import { MangaModule } from './manga/manga.module.js';
import { syncTimers } from './sync/sync-timers.js';
import { SyncModule } from './sync/sync.module.js';

@Module({})
export class AppModule {
  static with(settings: Settings): DynamicModule {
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
        MangaModule,
        DomainsModule,
        HealthModule,
      ],
      providers: [...syncTimers(settings)],
    };
  }
}
