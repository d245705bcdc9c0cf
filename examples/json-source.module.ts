import { Injectable, Module } from '@nestjs/common';
import {
  type Archive,
  type ChapterRequest,
  domainOf,
  domainService,
  type FetchRequest,
  HttpClient,
  type Listing,
  PageDownloader,
  perSecond,
  RequestRates,
  type Service,
  Settings,
  Source,
  type SourceRequest,
  Sources,
  SourcesModule,
} from 'scraper-worker';
import { z } from 'zod';

const seriesReply = z.object({ chapters: z.array(z.object({ number: z.string(), url: z.url() })) });
const chapterReply = z.object({ pages: z.array(z.url()) });

@Injectable()
class JsonSource extends Source {
  readonly name = 'json';

  constructor(
    private readonly http: HttpClient,
    private readonly rates: RequestRates,
    private readonly downloader: PageDownloader,
    private readonly settings: Settings,
    sources: Sources,
  ) {
    super();
    sources.add(this);
  }

  recognises(domain: string): boolean {
    return domain === 'json.example';
  }

  servicesFor(domain: string): Service[] {
    return [domainService(domain)];
  }

  async listChapters(request: SourceRequest): Promise<Listing> {
    const reply = await this.get(request, request.seriesUrl, seriesReply);
    const chapters = reply.chapters.map(({ number, url }) => ({
      url,
      numberField: number,
      title: null,
      releasedAt: null,
    }));
    return { details: null, chapters };
  }

  async fetch(request: FetchRequest): Promise<Archive> {
    const { pages } = await this.get(request, request.chapterUrl, chapterReply);
    const service = domainService(domainOf(request.seriesUrl));
    return this.downloader.download({
      pageCount: pages.length,
      signal: request.signal,
      taskId: request.taskId,
      pageIds: pages,
      requestFor: (index) => ({ service, url: new URL(pages[index] ?? '') }),
    });
  }

  async countPages(request: ChapterRequest): Promise<number> {
    return (await this.get(request, request.chapterUrl, chapterReply)).pages.length;
  }

  private async get<Reply>(
    { seriesUrl, signal }: SourceRequest,
    url: string,
    contract: z.ZodType<Reply>,
  ): Promise<Reply> {
    const { sourceRequestsPerSecond, fetchTimeoutMs: timeoutMs } = this.settings;
    const service = domainService(domainOf(seriesUrl));
    await this.rates.take(service.key, perSecond(sourceRequestsPerSecond), signal);
    return this.http.json({ service, url: new URL(url), reach: 'public', timeoutMs, signal }, contract);
  }
}

@Module({ imports: [SourcesModule], providers: [JsonSource] })
export class JsonSourceModule {}
