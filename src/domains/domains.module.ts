import { Module } from '@nestjs/common';
import { SourcesModule } from '../sources/sources.module.js';
import { DomainsController } from './domains.controller.js';
import { DomainsService } from './domains.service.js';
import { PauseController } from './pause.controller.js';

@Module({ imports: [SourcesModule], controllers: [DomainsController, PauseController], providers: [DomainsService] })
export class DomainsModule {}
