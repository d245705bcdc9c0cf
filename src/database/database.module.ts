import { type DynamicModule, Module } from '@nestjs/common';
import { ensureWritableFolder } from '../common/files/storage-errors.js';
import { Settings } from '../config/settings.js';
import { Pruning } from '../runtime/pruning.js';
import { ClockWatch } from './clock-watch.js';
import { Database } from './database.js';
import type { Engine } from './engine.js';
import type { MigrationClass } from './migrations.js';
import type { EntityClass } from './reader.js';

@Module({})
export class DatabaseModule {
  static with(entities: EntityClass<object>[], addedMigrations: MigrationClass[] = []): DynamicModule {
    const database = {
      provide: Database,
      inject: [Settings],
      useFactory: async (settings: Settings) => new Database(await openEngine(settings, entities, addedMigrations)),
    };
    return {
      module: DatabaseModule,
      global: true,
      providers: [database, ClockWatch, Pruning],
      exports: [Database, ClockWatch, Pruning],
    };
  }
}

/** Only the driver that is used is loaded. */
async function openEngine(
  settings: Settings,
  entities: EntityClass<object>[],
  added: MigrationClass[],
): Promise<Engine> {
  const { databaseUrl, databasePath, dataFolder, workerLeaseMs } = settings;
  if (!databaseUrl) return (await import('./open-sqlite.js')).openSqlite(databasePath, entities, added);
  ensureWritableFolder(dataFolder, 'DATABASE_PATH');
  return (await import('./open-postgres.js')).openPostgres(databaseUrl, entities, workerLeaseMs, added);
}
