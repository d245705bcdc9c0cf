import { Module } from '@nestjs/common';
import { HtmlSourceModule } from './html/html-source.module.js';
import { MangaDexSourceModule } from './mangadex/mangadex-source.module.js';
import { ScraperSourceModule } from './scraper/scraper-source.module.js';

/** A source that is named here serves both the server and the `sync` command. */
@Module({ imports: [HtmlSourceModule, MangaDexSourceModule, ScraperSourceModule] })
export class AllSourcesModule {}
