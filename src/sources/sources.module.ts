import { Module } from '@nestjs/common';
import { Covers } from './covers.js';
import { SiteProfiles } from './html/profiles/site-profiles.js';
import { PageDownloader } from './page-downloader.js';
import { RemoteArchives } from './remote-archives.js';
import { ScraperClient } from './scraper/scraper.client.js';
import { Sources } from './sources.js';
import { Spool } from './spool.js';

const shared = [Covers, PageDownloader, RemoteArchives, ScraperClient, SiteProfiles, Sources, Spool];

/** What sources and their users share. The sources themselves are listed in `AllSourcesModule`. */
@Module({ providers: shared, exports: shared })
export class SourcesModule {}
