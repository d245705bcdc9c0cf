import { Injectable, Module } from '@nestjs/common';
import { z } from 'zod';
import { HttpClient } from '../src/common/http/http-client.js';
import { domainService, type Service } from '../src/common/service-error.js';
import { domainOf } from '../src/common/urls.js';
import { Settings } from '../src/config/settings.js';
import { perSecond, RequestRates } from '../src/limits/request-rates.js';
import { PageDownloader } from '../src/sources/page-downloader.js';
import {
  type Archive,
  type ChapterRequest,
  type FetchRequest,
  type Listing,
  Source,
  type SourceRequest,
} from '../src/sources/source.js';
import { Sources } from '../src/sources/sources.js';
import { SourcesModule } from '../src/sources/sources.module.js';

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
