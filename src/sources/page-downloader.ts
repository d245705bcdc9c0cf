import { basename } from 'node:path/posix';
import { Injectable } from '@nestjs/common';
import { HttpClient } from '../common/http/http-client.js';
import { blameFor } from '../common/http/http-errors.js';
import type { HttpReply, HttpRequest } from '../common/http/http-types.js';
import { inParallel } from '../common/in-parallel.js';
import { badReply, domainService, imageHostService, type Service, ServiceError } from '../common/service-error.js';
import { PAGE_BYTES } from '../common/size-limits.js';
import { messageOf } from '../common/text/text.js';
import { backoffMs } from '../common/time/backoff.js';
import { Clock, SECOND_MS, sleep } from '../common/time/clock.js';
import { domainOf } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import { InvalidImageError } from '../images/inspect-image.js';
import { NoChapterError, type PageWriter } from './page-writer.js';
import type { LocalArchive } from './source.js';
import { Spool } from './spool.js';

/** AVIF is not named, because hosts would convert to it, and the uploader and some readers do not take it. */
export const ACCEPT_IMAGES = { accept: 'image/jpeg, image/png, image/webp, image/gif, image/*;q=0.8, */*;q=0.5' };

const TRIES_PER_PAGE = 3;
/** More blanks than this are no spacers, but pages that did not come. */
const MAX_STRAYS = 2;
const MAX_PAUSE_MS = 5 * SECOND_MS;
/** What hosts redirect to, in place of an image that they no longer have or will not give. */
const NOTICE_NAME =
  /^(?:[a-z]+[-_])?(?:removed|deleted|404|not[-_]?found|no[-_]?image|(?:no)?hot[-_]?link\w*|blocked|forbidden|unavailable|error|loading|placeholder)\.\w+$/i;

export type ImageRequest = Omit<HttpRequest, 'timeoutMs' | 'signal' | 'limit'> & {
  /** The SHA-256 that the source states for the page. */
  checksum?: string;
  /** If this turns out to be a blank, it is a spacer or a counter, and no page is lacking. */
  mayBeStray?: boolean;
};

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
  /** The `FetchRequest`'s. With `pageIds`, it keeps good pages for the next attempt. */
  taskId?: string;
  /** What identifies each page. If any differs at the next attempt, the chapter has changed, and nothing is reused. */
  pageIds?: readonly string[];
  /** Called just before each try at a page. Both numbers count from 0. */
  requestFor(index: number, failedTries: number): ImageRequest | Promise<ImageRequest>;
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

  async download(download: PageDownload): Promise<LocalArchive> {
    const { pageCount, taskId, pageIds, signal } = download;
    const resumable = taskId !== undefined && pageIds ? { taskId, pageIds, signal } : undefined;
    try {
      return await this.spool.collect(pageCount, (pages) => this.downloadLacking(download, pages), resumable);
    } catch (error) {
      if (!(error instanceof NoChapterError)) throw error;
      const { service, url } = await download.requestFor(0, 0);
      throw badReply(service, `the chapter is incomplete, as ${error.message}.`).with(
        blameFor({ service, what: 'the images' }, url),
      );
    }
  }

  /** After a failure no page is started, but those on their way may arrive: a host may allow only a few at a time. */
  private async downloadLacking(download: PageDownload, pages: PageWriter): Promise<void> {
    const lacking = Array.from({ length: download.pageCount }, (_, index) => index).filter((one) => !pages.has(one));
    const failures: unknown[] = [];
    const pace = { limit: this.settings.maxConcurrentPages, signal: download.signal };
    await inParallel(lacking, pace, async (index, _, signal) => {
      for (let failedTries = 0; failures.length === 0; failedTries++) {
        try {
          await this.tryPage({ ...download, signal }, index, failedTries, pages);
          return;
        } catch (error) {
          // Only the source's failures are worth another try. A full disk, say, stops all pages at once.
          if (!(error instanceof ServiceError)) throw error;
          if (isThrottle(error) || failedTries + 1 === TRIES_PER_PAGE) failures.push(error);
          else await sleep(backoffMs(this.settings.retryDelayMs / 10, failedTries + 1, MAX_PAUSE_MS), signal);
        }
      }
    });
    if (failures.length > 0) throw failures.find(isThrottle) ?? failures[0];

    const strays = lacking.filter((index) => !pages.has(index)).length;
    if (strays > MAX_STRAYS || strays * 2 > download.pageCount) {
      throw new NoChapterError(`${strays} of its ${download.pageCount} images are blanks of a pixel or so`);
    }
  }

  private async tryPage(download: PageDownload, index: number, failedTries: number, pages: PageWriter): Promise<void> {
    const { checksum, mayBeStray, ...given } = await download.requestFor(index, failedTries);
    const request: HttpRequest = {
      reach: 'public',
      what: `image ${index + 1} of ${download.pageCount}`,
      ...given,
      service: hostServiceOf(given),
      headers: { ...ACCEPT_IMAGES, ...given.headers },
      timeoutMs: this.settings.fetchTimeoutMs,
      limit: PAGE_BYTES,
      signal: download.signal,
    };
    const outcome: PageOutcome = { url: request.url, succeeded: false, bytes: 0, durationMs: 0, headers: {} };
    const startedMs = this.clock.elapsedMs();
    try {
      await this.http.send(request, async ({ body, headers, url }) => {
        outcome.headers = headers;
        const unusable = (detail: string): ServiceError =>
          badReply(request.service, detail).with(blameFor(request, url));
        const name = basename(url.pathname);
        if (name !== basename(request.url.pathname) && NOTICE_NAME.test(name)) {
          throw unusable(`Page ${index + 1} leads to ${name}, which is a notice and no page.`);
        }
        const page = await pages
          .add(index, download.onPageEnded ? measured(body, outcome) : body, checksum)
          .catch((error: unknown) => {
            throw error instanceof InvalidImageError ? unusable(messageOf(error)) : error;
          });
        if (!page.isBlank || page.proof) return;
        await pages.remove(index);
        if (!mayBeStray) throw unusable(`Page ${index + 1} is a blank of a pixel or so.`);
      });
      outcome.succeeded = true;
    } finally {
      outcome.durationMs = Math.round(this.clock.elapsedMs() - startedMs);
      if (!download.signal.aborted) download.onPageEnded?.(outcome);
    }
  }
}

/** A dead image host is not its site, whose scans would end that outage again and again. */
function hostServiceOf({ service, url }: Pick<HttpRequest, 'service' | 'url'>): Service {
  const isElsewhere = service.key === domainService(service.name).key && domainOf(url) !== service.name;
  return isElsewhere ? imageHostService(service.name, url.hostname) : service;
}

function isThrottle(error: unknown): boolean {
  return error instanceof ServiceError && error.failure.fault === 'throttled';
}

async function* measured(chunks: AsyncIterable<Buffer>, outcome: PageOutcome): AsyncIterable<Buffer> {
  for await (const chunk of chunks) {
    outcome.bytes += chunk.length;
    yield chunk;
  }
}
