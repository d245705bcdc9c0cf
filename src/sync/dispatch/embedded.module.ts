import { Global, Module } from '@nestjs/common';
import { SyncTicks } from '../sync-ticks.js';
import { SyncModule } from '../sync.module.js';
import { Dispatcher } from './dispatcher.js';
import { EmbeddedDispatcher } from './embedded.dispatcher.js';

/** Runs the work in this process. A fleet has another module in its place. */
@Global()
@Module({
  imports: [SyncModule],
  providers: [{ provide: Dispatcher, useClass: EmbeddedDispatcher }, SyncTicks],
  exports: [Dispatcher, SyncTicks],
})
export class EmbeddedModule {}
