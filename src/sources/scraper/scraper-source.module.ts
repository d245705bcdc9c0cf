import { Module } from '@nestjs/common';
import { SourcesModule } from '../sources.module.js';
import { ScraperSource } from './scraper.source.js';

@Module({ imports: [SourcesModule], providers: [ScraperSource] })
export class ScraperSourceModule {}
