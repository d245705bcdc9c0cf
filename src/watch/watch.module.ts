import { Module } from '@nestjs/common';
import { FeedsModule } from '../sources/feeds/feeds.module.js';
import { SyncModule } from '../sync/index.js';
import { Tips } from './tips.js';
import { WatchReader } from './watch-reader.js';
import { Watcher } from './watcher.js';
import { Watches } from './watches.js';

@Module({
  imports: [SyncModule, FeedsModule],
  providers: [Tips, Watcher, Watches, WatchReader],
  exports: [Watches],
})
export class WatchModule {}
