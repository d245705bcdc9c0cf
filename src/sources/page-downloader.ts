import { Injectable } from '@nestjs/common';
import { HttpClient } from '../common/http/http-client.js';
import type { HttpReply, HttpRequest } from '../common/http/http-types.js';
import { InvalidImageError } from '../common/images/inspect-image.js';
import { badReply } from '../common/service-error.js';
import { PAGE_BYTES } from '../common/size-limits.js';
import { Clock } from '../common/time/clock.js';
import { inParallel } from '../common/work/in-parallel.js';
import { Settings } from '../config/settings.js';
import type { PageWriter } from './page-writer.js';
import type { LocalArchive } from './source.js';
import { Spool } from './spool.js';

export type ImageRequest = Omit<HttpRequest, 'timeoutMs' | 'signal' | 'limit'>;

export interface PageOutcome {
  url: URL;
  succeeded: boolean;
  bytes: number;
  durationMs: number;
  headers: HttpReply['headers'];
}

export interface PageDownload {
  pageCount: number;
  signal: AbortSignal;
  /** Called just before each page is fetched. */
  requestFor(index: number): ImageRequest | Promise<ImageRequest>;
  onPageEnded?(outcome: PageOutcome): void;
}

/** How a built-in source turns image URLs into an archive. They are taken to be a stranger's unless `reach` is set. */
@Injectable()
export class PageDownloader {
  constructor(
    private readonly http: HttpClient,
    private readonly spool: Spool,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  download(download: PageDownload): Promise<LocalArchive> {
    const indexes = Array.from({ length: download.pageCount }, (_, index) => index);
    const pace = { limit: this.settings.maxConcurrentPages, signal: download.signal };
    return this.spool.collect(download.pageCount, (pages) =>
      inParallel(indexes, pace, (index, _, signal) => this.downloadPage({ ...download, signal }, index, pages)),
    );
  }

  private async downloadPage(download: PageDownload, index: number, pages: PageWriter): Promise<void> {
    const request = await download.requestFor(index);
    const limits = { timeoutMs: this.settings.fetchTimeoutMs, limit: PAGE_BYTES, signal: download.signal };
    const outcome: PageOutcome = { url: request.url, succeeded: false, bytes: 0, durationMs: 0, headers: {} };
    const startedMs = this.clock.elapsedMs();
    try {
      await this.http.send({ reach: 'public', ...request, ...limits }, ({ body, headers }) => {
        outcome.headers = headers;
        return pages.add(index, measured(body, outcome));
      });
      outcome.succeeded = true;
    } catch (error) {
      throw error instanceof InvalidImageError ? badReply(request.service, error.message) : error;
    } finally {
      outcome.durationMs = Math.round(this.clock.elapsedMs() - startedMs);
      if (!download.signal.aborted) download.onPageEnded?.(outcome);
    }
  }
}

async function* measured(chunks: AsyncIterable<Buffer>, outcome: PageOutcome): AsyncIterable<Buffer> {
  for await (const chunk of chunks) {
    outcome.bytes += chunk.length;
    yield chunk;
  }
}
