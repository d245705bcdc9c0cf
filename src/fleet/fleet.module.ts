import { Global, Module } from '@nestjs/common';
import { Clock } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { PostgresEngine } from '../database/postgres.engine.js';
import { Dispatcher, SyncModule, SyncTicks } from '../sync/index.js';
import { BullmqDispatcher } from './bullmq.dispatcher.js';
import { Channel } from './channel.js';
import { DatabaseClock } from './database-clock.js';
import { Membership } from './membership.js';
import { Relay } from './relay.js';
import { WorkerRoutes } from './worker-routes.js';

/** Takes the place of `EmbeddedModule` when `DATABASE_URL` is set. */
@Global()
@Module({
  imports: [SyncModule],
  providers: [
    { provide: PostgresEngine, inject: [Database], useFactory: ({ engine }: Database) => engine },
    {
      provide: DatabaseClock,
      inject: [Database, Clock, Settings],
      useFactory: (database: Database, clock: Clock, { workerLeaseMs }: Settings) =>
        DatabaseClock.start(database, clock, workerLeaseMs),
    },
    { provide: Dispatcher, useClass: BullmqDispatcher },
    Channel,
    Membership,
    Relay,
    SyncTicks,
    WorkerRoutes,
  ],
  exports: [Dispatcher, SyncTicks],
})
export class FleetModule {}
