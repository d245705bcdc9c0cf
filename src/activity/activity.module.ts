import { Module } from '@nestjs/common';
import { DomainsModule } from '../domains/domains.module.js';
import { MangaModule } from '../manga/manga.module.js';
import { SyncModule } from '../sync/index.js';
import { ActivityQueries } from './activity-queries.js';
import { ActivityController } from './activity.controller.js';
import { Timelines } from './timelines.js';
import { Undoer } from './undoer.js';

@Module({
  imports: [SyncModule, MangaModule, DomainsModule],
  controllers: [ActivityController],
  providers: [ActivityQueries, Timelines, Undoer],
})
export class ActivityModule {}
