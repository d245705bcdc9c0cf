import { Injectable } from '@nestjs/common';
import { completeList } from '../../common/complete-list.js';
import { badReply, domainService, type Service, ServiceError } from '../../common/service-error.js';
import { assertWithin, CHAPTER_PAGES, SERIES_CHAPTERS } from '../../common/size-limits.js';
import { digestOf } from '../../common/text/digest.js';
import { backoffMs } from '../../common/time/backoff.js';
import { Clock, MINUTE_MS, SECOND_MS, sleep } from '../../common/time/clock.js';
import { countOfDominant } from '../../images/page-checks.js';
import { isRelativeDate, readDate } from '../dates/read-date.js';
import { readPublicationStatus } from '../publication-status.js';
import {
  type ChapterRequest,
  type FetchRequest,
  type ListedChapter,
  type Listing,
  type ListRequest,
  type RemoteArchive,
  type SeriesDetails,
  Source,
} from '../source.js';
import { Sources } from '../sources.js';
import { SCRAPER, type ScraperCall, ScraperClient, type ScraperListPage } from './scraper.client.js';

const MAX_LOADING_MS = 2 * MINUTE_MS;

/** The site's own scraper service, which reads any domain and keeps the ZIPs that it makes. */
@Injectable()
export class ScraperSource extends Source {
  readonly name = 'scraper';
  override readonly makesBatches = true;
  override readonly fetchesRemotely = true;
  override readonly precedence = 1;

  constructor(
    private readonly scraper: ScraperClient,
    private readonly clock: Clock,
    sources: Sources,
  ) {
    super();
    if (scraper.isConfigured) sources.add(this);
  }

  recognises(): boolean {
    return true;
  }

  servicesFor(domain: string): Service[] {
    return [SCRAPER, domainService(domain)];
  }

  listChapters({ seriesUrl, signal, needsDetails, memo, isRoutine }: ListRequest): Promise<Listing> {
    const known = isRoutine ? memo : undefined;
    // Each host has its own cache, so one list's pages all come from one host.
    return this.scraper.hosts.use(async (host) => {
      const call = { host, seriesUrl, signal };
      const { newestFirst, isLong } = await this.readList(call, known?.list as ListedChapter[] | undefined);
      const stamp = digestOf(newestFirst.map(keyOf).join('\n'));
      // New entries are judged by what the source calls the series.
      const isUnchanged = !needsDetails && stamp === known?.stamp;
      return {
        chapters: newestFirst.toReversed(),
        details: isUnchanged ? null : await this.readDetails(call, needsDetails),
        memo: { stamp, list: isLong ? newestFirst.map(withoutRelativeDate) : undefined },
      };
    });
  }

  fetch({ seriesUrl, signal, ...chapter }: FetchRequest): Promise<RemoteArchive> {
    return this.scraper.hosts.use(async (host) => {
      const call = { host, seriesUrl, signal };
      const images = await this.scraper.images(call, chapter.chapterUrl);
      if (images.length === 0) throw badReply(SCRAPER, 'it found no images in the chapter.');
      assertWithin(CHAPTER_PAGES, images.length, 'The chapter');
      const repeats = countOfDominant(images);
      if (repeats > 0) throw badReply(SCRAPER, `one address stands for ${repeats} of the ${images.length} pages.`);
      const { publicUrl, totalImages = images.length } = await this.scraper.makeZip(call, { ...chapter, images });
      if (totalImages !== images.length) {
        throw badReply(SCRAPER, `its ZIP has ${totalImages} of ${images.length} pages.`);
      }
      return { url: publicUrl, pageCount: images.length };
    });
  }

  async countPages({ seriesUrl, chapterUrl, signal }: ChapterRequest): Promise<number> {
    return (await this.scraper.hosts.use((host) => this.scraper.images({ host, seriesUrl, signal }, chapterUrl)))
      .length;
  }

  private async readList(call: ScraperCall, known: readonly ListedChapter[] = []): Promise<ReadList> {
    const giveUpAtMs = this.clock.elapsedMs() + MAX_LOADING_MS;
    const newestFirst: ListedChapter[] = [];
    const seen = new Set<string>();
    for (let page = 1; ; page++) {
      const { data, hasMore, total = 0 } = await this.readyPage(call, page, giveUpAtMs);
      if (data.length > 0 && data.every(({ url }) => seen.has(url))) {
        if (total > 0 ? seen.size >= total : !hasMore) return { newestFirst, isLong: true };
        throw badReply(SCRAPER, `page ${page} of the list only repeats what came before, so the rest cannot be had.`);
      }
      for (const { url } of data) seen.add(url);
      assertWithin(SERIES_CHAPTERS, Math.max(total, newestFirst.length + data.length), 'The chapter list');
      for (const { url, title = null, date, weight } of data) {
        const releasedAt = readDate(date ?? '', this.clock.now());
        newestFirst.push({ url, title, weight, releasedAt, isDateRelative: isRelativeDate(date ?? '') });
      }
      if (!hasMore && newestFirst.length < total) {
        throw badReply(SCRAPER, `its list ends after ${newestFirst.length} of ${total} chapters.`);
      }
      if (!hasMore) return { newestFirst, isLong: page > 1 };
      const completed = total > 0 && completeList(newestFirst, known, total, keyOf);
      if (completed) return { newestFirst: completed, isLong: true };
      if (data.length === 0) throw badReply(SCRAPER, `page ${page} of the list is empty, yet says that more follow.`);
    }
  }

  private async readyPage(call: ScraperCall, page: number, giveUpAtMs: number): Promise<ReadyPage> {
    for (let asked = 1; ; asked++) {
      const reply = await this.scraper.listPage(call, page, page === 1 && asked === 1);
      if (reply.status === 'ready') return reply;
      if (this.clock.elapsedMs() > giveUpAtMs) {
        throw new ServiceError({
          service: SCRAPER,
          fault: 'failed',
          summary: 'was still loading the list after two minutes',
        });
      }
      await sleep(backoffMs(250, asked, 5 * SECOND_MS), call.signal);
    }
  }

  private async readDetails(call: ScraperCall, needed: boolean): Promise<SeriesDetails | null> {
    try {
      const { title = null, description = null, cover = null, status, ...people } = await this.scraper.metadata(call);
      return { ...people, title, otherTitles: [], description, coverUrl: cover, status: readPublicationStatus(status) };
    } catch (error) {
      // The list is what matters, and this call answers 404 whenever the page cannot be scraped just now.
      if (!needed && error instanceof ServiceError && error.failure.fault !== 'throttled') return null;
      throw error;
    }
  }
}

interface ReadList {
  newestFirst: ListedChapter[];
  /** It takes more than one request. */
  isLong: boolean;
}

function keyOf({ url, title }: ListedChapter): string {
  return `${url} ${title ?? ''}`;
}

/** A scan has recorded its first reading, and any later one would only make the memo differ. */
function withoutRelativeDate({ isDateRelative, ...chapter }: ListedChapter): ListedChapter {
  return isDateRelative ? { ...chapter, releasedAt: null } : chapter;
}

type ReadyPage = Extract<ScraperListPage, { status: 'ready' }>;
