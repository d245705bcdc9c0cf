import { type DynamicModule, Module } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { ClockWatch } from './clock-watch.js';
import { Database } from './database.js';
import { openSqlite } from './open-sqlite.js';
import type { EntityClass } from './reader.js';

@Module({})
export class DatabaseModule {
  static with(entities: EntityClass<object>[]): DynamicModule {
    const database = {
      provide: Database,
      inject: [Settings],
      useFactory: async (settings: Settings) => new Database(await openSqlite(settings.databasePath, entities)),
    };
    return { module: DatabaseModule, global: true, providers: [database, ClockWatch], exports: [Database, ClockWatch] };
  }
}
