import { Module } from '@nestjs/common';
import { Covers } from './covers.js';
import { Robots } from './html/fetching/robots.js';
import { SiteClient } from './html/fetching/site-client.js';
import { SiteRequests } from './html/fetching/site-requests.js';
import { HtmlSource } from './html/html.source.js';
import { SiteProfiles } from './html/profiles/site-profiles.js';
import { SiteReader } from './html/site-reader.js';
import { MangaDexClient } from './mangadex/mangadex.client.js';
import { MangaDexSource } from './mangadex/mangadex.source.js';
import { PageDownloader } from './page-downloader.js';
import { RemoteArchives } from './remote-archives.js';
import { ScraperClient } from './scraper/scraper.client.js';
import { ScraperSource } from './scraper/scraper.source.js';
import { Sources } from './sources.js';
import { Spool } from './spool.js';

const shared = [Covers, PageDownloader, RemoteArchives, ScraperClient, SiteProfiles, Sources, Spool];
const html = [HtmlSource, Robots, SiteClient, SiteReader, SiteRequests];

@Module({ providers: [...shared, ...html, MangaDexClient, MangaDexSource, ScraperSource], exports: shared })
export class SourcesModule {}
