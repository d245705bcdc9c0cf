import { Module } from '@nestjs/common';
import { SourcesModule } from '../sources.module.js';
import { Robots } from './fetching/robots.js';
import { SiteClient } from './fetching/site-client.js';
import { SiteRequests } from './fetching/site-requests.js';
import { HtmlSource } from './html.source.js';
import { SiteReader } from './site-reader.js';

@Module({
  imports: [SourcesModule],
  providers: [HtmlSource, Robots, SiteClient, SiteReader, SiteRequests],
  exports: [SiteClient],
})
export class HtmlSourceModule {}
