import { join } from 'node:path';
import { type DynamicModule, type INestApplicationContext, type LoggerService, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { messageOf } from '../../common/text/text.js';
import { readEnvironment } from '../../config/environment.js';
import { Settings } from '../../config/settings.js';
import { DatabaseModule } from '../../database/database.module.js';
import type { EntityClass } from '../../database/reader.js';
import { EventsModule } from '../../events/events.module.js';
import { LimitsModule } from '../../limits/limits.module.js';
import { MangaModule } from '../../manga/manga.module.js';
import { type Additions, ONE_OFF_RUN } from '../../runtime/additions.js';
import { CommonModule } from '../../runtime/common.module.js';
import { EmbeddedModule, SyncModule } from '../../sync/index.js';
import { Obstacles } from './obstacles.js';
import { ProgressDisplay } from './progress-display.js';
import { SyncRun } from './sync-run.js';

/** The settings of a site, of readers and of a fleet, which are the server's business. */
const SERVER_ONLY = /^(UPLOADER_|BACKEND_|CACHE_PURGE_|KOMGA_|KAVITA_|DATABASE_|ROLE$|START_PAUSED$|SKIP_QUEUE_)/;
/** What these log reaches the user in the report, or as the command's own error. */
const REPORTED_OTHERWISE = ['Scanner', 'ServiceWatch', 'ExceptionHandler'];

/** The user's settings for sources and limits, with a folder library and a database in `scratchFolder`. */
export function syncSettings(scratchFolder: string, libraryPath?: string): Settings {
  const kept = Object.entries(readEnvironment()).filter(([name]) => !SERVER_ONLY.test(name));
  return Settings.from({
    ...Object.fromEntries(kept),
    ...(libraryPath && { LIBRARY_PATH: libraryPath }),
    DATABASE_PATH: join(scratchFolder, 'sync.db'),
    SHUTDOWN_TIMEOUT_MS: '0',
  });
}

@Module({})
class SyncCommandModule {}

/** The server's own pipeline, with no timers and no HTTP. */
export function createSyncContext(
  settings: Settings,
  entities: EntityClass<object>[],
  display: ProgressDisplay,
  { imports = [], migrations }: Additions = {},
): Promise<INestApplicationContext> {
  const root: DynamicModule = {
    module: SyncCommandModule,
    global: true,
    imports: [
      CommonModule.with(settings),
      DatabaseModule.with(entities, migrations),
      EventsModule,
      LimitsModule,
      SyncModule,
      EmbeddedModule,
      MangaModule,
      ...imports,
    ],
    providers: [
      Obstacles,
      SyncRun,
      { provide: ProgressDisplay, useValue: display },
      { provide: ONE_OFF_RUN, useValue: true },
    ],
    exports: [ONE_OFF_RUN],
  };
  return NestFactory.createApplicationContext(root, { logger: loggerFor(display), abortOnError: false });
}

function loggerFor(display: ProgressDisplay): LoggerService {
  const show = (message: unknown, ...rest: unknown[]): void => {
    if (!REPORTED_OTHERWISE.includes(rest.at(-1) as string)) display.note(messageOf(message));
  };
  return { log: () => undefined, warn: show, error: show };
}
