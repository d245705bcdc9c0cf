import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { HttpClient } from '../../common/http/http-client.js';
import { GATEWAY_STATUSES } from '../../common/http/http-errors.js';
import type { HttpRequest } from '../../common/http/http-types.js';
import { domainService, type Service, ServiceError } from '../../common/service-error.js';
import { domainOf, joinUrl } from '../../common/urls.js';
import { Settings } from '../../config/settings.js';
import type { Rotation } from '../../limits/rotation.js';
import { Rotations } from '../../limits/rotations.js';
import { type BatchState, batchStateContract } from '../../model/batch-state.js';

export const SCRAPER: Service = { key: 'scraper', name: 'the scraper' };

const LIST_PAGE_SIZE = 200;

const httpUrl = z.url({ protocol: /^https?$/ });
const optionalText = z.string().nullish().catch(null);
const names = z.array(z.string()).catch([]);
const metadata = z.object({
  title: optionalText,
  cover: optionalText,
  description: optionalText,
  status: optionalText,
  authors: names,
  artists: names,
  genres: names,
});
const listEntry = z.object({
  title: optionalText,
  url: httpUrl,
  date: optionalText,
  weight: z.number().nullish().catch(null),
});
const listPage = z.discriminatedUnion('status', [
  z.object({
    status: z.literal('ready'),
    total: z.number().optional(),
    hasMore: z.boolean(),
    data: z.array(listEntry),
  }),
  z.object({ status: z.enum(['loading', 'not_cached']) }),
]);
const zipReply = z.object({ data: z.object({ publicUrl: httpUrl, totalImages: z.number().optional() }) });
const batchStart = z.object({ data: z.object({ jobId: z.union([z.string().min(1), z.number()]) }) });
const batchStatus = z.object({
  data: batchStateContract.extend({ result: z.object({ publicUrl: httpUrl }).nullish().catch(null) }),
});

export type ScraperMetadata = z.infer<typeof metadata>;
export type ScraperListPage = z.infer<typeof listPage>;

/** One host of the scraper, asked about one series. */
export interface ScraperCall {
  host: string;
  seriesUrl: string;
  signal?: AbortSignal;
}

export interface ZipOrder {
  images: string[];
  mangaId: string;
  seriesTitle: string;
  chapterNumber: number;
  chapterUrl: string;
}

export interface BatchOrder {
  mangaId: string;
  startChapter: number | null;
  endChapter: number | null;
}

@Injectable()
export class ScraperClient {
  readonly hosts: Rotation;

  constructor(
    private readonly http: HttpClient,
    private readonly settings: Settings,
    rotations: Rotations,
  ) {
    this.hosts = rotations.add(SCRAPER, 'hosts', settings.scraperUrls);
  }

  get isConfigured(): boolean {
    return this.settings.scraperUrls.length > 0;
  }

  async metadata(call: ScraperCall): Promise<ScraperMetadata> {
    const url = joinUrl(call.host, '/manga/detail', { url: call.seriesUrl });
    return (await this.askAboutSite(call, { url }, z.object({ metadata }))).metadata;
  }

  /** `refresh` throws the scraper's cached list away. */
  listPage(call: ScraperCall, page: number, refresh: boolean): Promise<ScraperListPage> {
    const query = {
      url: call.seriesUrl,
      page: `${page}`,
      limit: `${LIST_PAGE_SIZE}`,
      ...(refresh && { refresh: 'true' }),
    };
    return this.askAboutSite(call, { url: joinUrl(call.host, '/manga/chapter/list', query) }, listPage);
  }

  async images(call: ScraperCall, chapterUrl: string): Promise<string[]> {
    const url = joinUrl(call.host, '/manga/chapter/detail', { url: chapterUrl });
    return (await this.askAboutSite(call, { url }, z.object({ images: z.array(z.string().min(1)) }))).images;
  }

  async makeZip(call: ScraperCall, order: ZipOrder): Promise<z.infer<typeof zipReply>['data']> {
    const json = {
      imageDataArray: order.images.map((url, index) => ({ index: index + 1, download_url: url })),
      manga_id: order.mangaId,
      chapterNumber: String(order.chapterNumber),
      seriesTitle: order.seriesTitle,
      chapterUrl: order.chapterUrl,
    };
    const url = joinUrl(call.host, '/uploads/chapter');
    const request = { url, method: 'POST', json, timeoutMs: this.settings.uploadTimeoutMs } as const;
    return (await this.askAboutSite(call, request, zipReply)).data;
  }

  /** Gives the scraper's id for the batch. Only the same host knows it. */
  async startBatch(call: ScraperCall, { mangaId, startChapter, endChapter }: BatchOrder): Promise<string> {
    const range = { startChapter: startChapter ?? undefined, endChapter: endChapter ?? undefined };
    const json = { mangaUrl: call.seriesUrl, mangaId, ...range, async: true };
    const url = joinUrl(call.host, '/manga/batch-download');
    return String((await this.ask(call, { url, method: 'POST', json }, batchStart)).data.jobId);
  }

  async pollBatch(call: ScraperCall, batchId: string): Promise<BatchState & { zipUrl: string | null }> {
    const url = joinUrl(call.host, `/manga/batch-download/status/${encodeURIComponent(batchId)}`);
    const { result, ...state } = (await this.ask(call, { url }, batchStatus)).data;
    return { ...state, zipUrl: result?.publicUrl ?? null };
  }

  /** A timeout or a gateway error may well be the site's, and one dead site must not take the scraper down. */
  private async askAboutSite<Reply>(call: ScraperCall, request: Asked, contract: z.ZodType<Reply>): Promise<Reply> {
    try {
      return await this.ask(call, request, contract);
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      const { fault, status = 0 } = error.failure;
      const isRelayed = fault === 'timeout' || (fault === 'unavailable' && GATEWAY_STATUSES.includes(status));
      const site = domainService(domainOf(call.seriesUrl));
      if (isRelayed) throw error.with({ service: site, relayedBy: SCRAPER });
      throw status === 500 ? error.with({ suspect: site }) : error;
    }
  }

  private ask<Reply>({ signal }: ScraperCall, request: Asked, contract: z.ZodType<Reply>): Promise<Reply> {
    return this.http.json({ service: SCRAPER, timeoutMs: this.settings.scrapeTimeoutMs, signal, ...request }, contract);
  }
}

type Asked = Partial<HttpRequest> & { url: URL };
