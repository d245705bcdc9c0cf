import { Module } from '@nestjs/common';
import { SyncModule } from '../sync/index.js';
import { WatchModule } from '../watch/watch.module.js';
import { DomainEditor } from './domain-editor.js';
import { DomainsController } from './domains.controller.js';
import { DomainsService } from './domains.service.js';
import { PauseController } from './pause.controller.js';

@Module({
  imports: [SyncModule, WatchModule],
  controllers: [DomainsController, PauseController],
  providers: [DomainEditor, DomainsService],
  exports: [DomainEditor],
})
export class DomainsModule {}
