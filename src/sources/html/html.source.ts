import { Injectable } from '@nestjs/common';
import { domainService, type Service } from '../../common/service-error.js';
import type { WorkKind } from '../../limits/hold.entity.js';
import { type ImageRequest, PageDownloader } from '../page-downloader.js';
import type { SearchPage, SearchRequest } from '../search.js';
import {
  type ChapterRequest,
  type FetchRequest,
  type Listing,
  type ListRequest,
  type LocalArchive,
  Source,
} from '../source.js';
import { Sources } from '../sources.js';
import { SPOOL } from '../spool.js';
import type { UpdatesPage, UpdatesRequest } from '../updates.js';
import { explainBarrier } from './fetching/barriers.js';
import { readLatestUpdates } from './latest-updates.js';
import { pageIdsOf } from './page-ids.js';
import { SiteProfiles } from './profiles/site-profiles.js';
import { readSearchResults } from './search-results.js';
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

  /** Until a page has shown which profile the site has, it may. */
  override offersUpdates(domain: string, choice: string): boolean {
    const profile = this.reader.profileOf(domain, choice);
    return !profile || profile.latest !== undefined;
  }

  override readUpdates(request: UpdatesRequest): Promise<UpdatesPage | null> {
    return readLatestUpdates(this.reader, request);
  }

  override offersSearch(domain: string, choice: string): boolean {
    const profile = this.reader.profileOf(domain, choice);
    return !profile || profile.search !== undefined;
  }

  override searchSeries(request: SearchRequest): Promise<SearchPage | null> {
    return readSearchResults(this.reader, request);
  }

  override async findSeriesOf(request: ChapterRequest): Promise<string | null> {
    return (await this.reader.findSeriesOf(request))?.href ?? null;
  }

  async fetch(request: ChapterRequest & Pick<FetchRequest, 'taskId'>): Promise<LocalArchive> {
    const { chapterUrl, images, site } = await this.reader.readChapter(request);
    const requests = images.map((image): ImageRequest => {
      const { headers, cookies } = site.extrasFor(image.url);
      const asked = { headers: { referer: chapterUrl.href, ...headers }, cookies };
      return { ...image, ...asked, service: site.service, explainRefusal: explainBarrier };
    });
    return this.downloader.download({
      pageCount: images.length,
      signal: request.signal,
      taskId: request.taskId,
      pageIds: pageIdsOf(images.map(({ url }) => url)),
      requestFor: (index) => requests[index] as ImageRequest,
    });
  }

  async countPages(request: ChapterRequest): Promise<number> {
    return (await this.reader.readChapter(request)).images.length;
  }
}
