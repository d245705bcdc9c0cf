import { Module } from '@nestjs/common';
import { Covers } from './covers.js';
import { MangaDexClient } from './mangadex/mangadex.client.js';
import { MangaDexSource } from './mangadex/mangadex.source.js';
import { PageDownloader } from './page-downloader.js';
import { RemoteArchives } from './remote-archives.js';
import { ScraperClient } from './scraper/scraper.client.js';
import { ScraperSource } from './scraper/scraper.source.js';
import { Sources } from './sources.js';
import { Spool } from './spool.js';

const shared = [Covers, PageDownloader, RemoteArchives, ScraperClient, Sources, Spool];

@Module({ providers: [...shared, MangaDexClient, MangaDexSource, ScraperSource], exports: shared })
export class SourcesModule {}
