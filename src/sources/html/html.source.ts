import { Injectable } from '@nestjs/common';
import { domainService, type Service } from '../../common/service-error.js';
import { domainOf } from '../../common/urls.js';
import type { WorkKind } from '../../limits/hold.entity.js';
import { PageDownloader } from '../page-downloader.js';
import { type ChapterRequest, type Listing, type ListRequest, type LocalArchive, Source } from '../source.js';
import { Sources } from '../sources.js';
import { SPOOL } from '../spool.js';
import { explainBarrier } from './fetching/barriers.js';
import { SiteProfiles } from './profiles/site-profiles.js';
import { SiteReader } from './site-reader.js';

/** Any site that a profile describes. Only its pages can tell, so this takes every domain that no other source wants. */
@Injectable()
export class HtmlSource extends Source {
  readonly name = 'html';
  override readonly precedence = -1;

  constructor(
    private readonly reader: SiteReader,
    private readonly profiles: SiteProfiles,
    private readonly downloader: PageDownloader,
    sources: Sources,
  ) {
    super();
    sources.add(this);
  }

  recognises(): boolean {
    return true;
  }

  override choices(): string[] {
    return this.profiles.names();
  }

  servicesFor(domain: string, work: WorkKind): Service[] {
    return work === 'scan' ? [domainService(domain)] : [domainService(domain), SPOOL];
  }

  listChapters(request: ListRequest): Promise<Listing> {
    return this.reader.readSeries(request);
  }

  async fetch(request: ChapterRequest): Promise<LocalArchive> {
    const { chapterUrl, imageUrls } = await this.reader.readChapter(request);
    const shared = {
      service: domainService(domainOf(request.seriesUrl)),
      headers: { referer: chapterUrl.href },
      explainRefusal: explainBarrier,
    };
    return this.downloader.download({
      pageCount: imageUrls.length,
      signal: request.signal,
      requestFor: (index) => ({ ...shared, url: imageUrls[index] as URL }),
    });
  }

  async countPages(request: ChapterRequest): Promise<number> {
    return (await this.reader.readChapter(request)).imageUrls.length;
  }
}
