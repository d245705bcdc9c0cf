import { Module } from '@nestjs/common';
import { SyncModule } from '../sync/index.js';
import { WatchModule } from '../watch/watch.module.js';
import { DomainsController } from './domains.controller.js';
import { DomainsService } from './domains.service.js';
import { PauseController } from './pause.controller.js';

@Module({
  imports: [SyncModule, WatchModule],
  controllers: [DomainsController, PauseController],
  providers: [DomainsService],
})
export class DomainsModule {}
