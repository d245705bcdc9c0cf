import { Module } from '@nestjs/common';
import { SourcesModule } from '../sources.module.js';
import { MangaDexClient } from './mangadex.client.js';
import { MangaDexSource } from './mangadex.source.js';

@Module({ imports: [SourcesModule], providers: [MangaDexClient, MangaDexSource] })
export class MangaDexSourceModule {}
