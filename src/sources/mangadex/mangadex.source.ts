import { Injectable } from '@nestjs/common';
import { badReply, chapterQuotaService, domainService, FinalError, type Service } from '../../common/service-error.js';
import { Clock, MINUTE_MS } from '../../common/time/clock.js';
import { domainOf } from '../../common/urls.js';
import { checksumIn } from '../../images/page-checks.js';
import type { WorkKind } from '../../limits/hold.entity.js';
import { type ImageRequest, PageDownloader } from '../page-downloader.js';
import type { FoundSeries, SearchPage, SearchRequest } from '../search.js';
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
import type { Update, UpdatesPage, UpdatesRequest } from '../updates.js';
import type { FeedEntry, ImageServer, Manga } from './mangadex-contracts.js';
import { statusOf, toDetails } from './mangadex-details.js';
import { readFeed } from './mangadex-listing.js';
import { FEED_PAGE_SIZE, MangaDexClient } from './mangadex.client.js';

const SERIES_PATH = /^\/(?:title|manga)\/([\da-f-]{36})(?:\/|$)/i;
const LIST_PATH = /^\/list\/([\da-f-]{36})(?:\/|$)/i;
const CHAPTER_PATH = /^\/chapter\/([\da-f-]{36})(?:\/|$)/i;
/** An image server's address is good for about 15 minutes. */
const IMAGE_SERVER_LIFE_MS = 10 * MINUTE_MS;
/** A chapter may be indexed late, so each window of updates begins this long before the last one ended. */
const WINDOW_OVERLAP_MS = 30 * MINUTE_MS;

export const MANGADEX_DOMAIN = 'mangadex.org';

@Injectable()
export class MangaDexSource extends Source {
  readonly name = 'mangadex';

  constructor(
    private readonly mangadex: MangaDexClient,
    private readonly downloader: PageDownloader,
    private readonly clock: Clock,
    sources: Sources,
  ) {
    super();
    sources.add(this);
  }

  recognises(domain: string): boolean {
    return domain === MANGADEX_DOMAIN;
  }

  override trusts(url: URL): boolean {
    return url.origin === this.mangadex.configuredOrigin;
  }

  servicesFor(domain: string, work: WorkKind): Service[] {
    return work === 'scan' ? [domainService(domain)] : [chapterQuotaService(domain), domainService(domain), SPOOL];
  }

  async listChapters({ seriesUrl, language, signal, memo, isRoutine }: ListRequest): Promise<Listing> {
    const call = { domain: domainOf(seriesUrl), signal };
    const origin = originOf(seriesUrl);
    const ledTo = (await this.findSeriesOf({ seriesUrl, chapterUrl: seriesUrl, signal })) ?? undefined;
    const id = idIn(ledTo ?? seriesUrl, SERIES_PATH, 'series, such as https://mangadex.org/title/<id>');
    const manga = await this.mangadex.manga(call, id);
    const known = isRoutine ? (memo?.list as FeedEntry[] | undefined) : undefined;
    const feed =
      (known && (await this.mangadex.feedAfter(call, id, language, known))) ??
      (await this.mangadex.feed(call, id, language));

    const now = this.clock.now();
    const { chapters, notices } = readFeed(manga, feed, { origin, language, now });
    const coverUrl = this.coverOf(manga);
    return {
      details: { ...toDetails(manga, language), status: statusOf(manga, chapters, now), coverUrl },
      chapters,
      notices,
      seriesUrl: ledTo,
      titlesAreNames: true,
      numbersRestart: manga.attributes.chapterNumbersResetOnNewVolume,
      memo: feed.length > FEED_PAGE_SIZE ? { list: feed } : undefined,
    };
  }

  override offersSearch(): boolean {
    return true;
  }

  override async searchSeries(request: SearchRequest): Promise<SearchPage> {
    const call = { domain: domainOf(request.seriesUrl), signal: request.signal };
    const found = await this.mangadex.search(call, request.title);
    return { series: found.map((manga) => this.toFound(manga, request)), next: null };
  }

  override async lookUpSeries(request: Omit<ListRequest, 'needsDetails'>): Promise<FoundSeries> {
    const { seriesUrl, signal } = request;
    const ledTo = await this.findSeriesOf({ seriesUrl, chapterUrl: seriesUrl, signal });
    const id = idIn(ledTo ?? seriesUrl, SERIES_PATH, 'series');
    return this.toFound(await this.mangadex.manga({ domain: domainOf(seriesUrl), signal }, id), request);
  }

  override async readPublicList(request: Omit<ListRequest, 'needsDetails'>): Promise<FoundSeries[] | null> {
    const id = LIST_PATH.exec(new URL(request.seriesUrl).pathname)?.[1]?.toLowerCase();
    if (!id) return null;
    const members = await this.mangadex.membersOf({ domain: domainOf(request.seriesUrl), signal: request.signal }, id);
    return members.map((manga) => this.toFound(manga, request));
  }

  override offersUpdates(): boolean {
    return true;
  }

  override async readUpdates({
    seriesUrl,
    languages,
    page = '0',
    state,
    signal,
  }: UpdatesRequest): Promise<UpdatesPage> {
    const [now, offset] = [this.clock.now(), Number(page)];
    const sinceMs = Math.min(typeof state === 'number' ? state : now, now) - WINDOW_OVERLAP_MS;
    const { data, total } = await this.mangadex.latest(
      { domain: domainOf(seriesUrl), signal },
      languages,
      sinceMs,
      offset,
    );
    const updates = data.flatMap(({ id, attributes, relationships }): Update[] => {
      const series = relationships.find(({ type }) => type === 'manga')?.id;
      // An entry gets its pages a little after it was made.
      const mark = `${id} ${attributes.pages}`;
      return series
        ? [{ url: `${originOf(seriesUrl)}/title/${series}`, mark, language: attributes.translatedLanguage }]
        : [];
    });
    const hasMore = data.length > 0 && offset + data.length < total;
    return { updates, next: hasMore ? `${offset + data.length}` : null, state: now, isWindow: true };
  }

  override async findSeriesOf({ chapterUrl, signal }: Omit<ChapterRequest, 'choice'>): Promise<string | null> {
    const id = CHAPTER_PATH.exec(new URL(chapterUrl).pathname)?.[1]?.toLowerCase();
    if (!id) return null;
    return `${originOf(chapterUrl)}/title/${await this.mangadex.mangaIdOf({ domain: domainOf(chapterUrl), signal }, id)}`;
  }

  async fetch(request: ChapterRequest & Pick<FetchRequest, 'taskId'>): Promise<LocalArchive> {
    const domain = domainOf(request.seriesUrl);
    let [server, askedAtMs] = [this.imageServer(request), this.clock.elapsedMs()];
    const { hash, data: fileNames } = (await server).chapter;

    const serverUrl = async (): Promise<string> => {
      if (this.clock.elapsedMs() - askedAtMs > IMAGE_SERVER_LIFE_MS) {
        [server, askedAtMs] = [this.imageServer(request), this.clock.elapsedMs()];
      }
      return (await server).baseUrl;
    };
    const requestFor = async (index: number, failedTries: number): Promise<ImageRequest> => {
      const name = fileNames[index] ?? '';
      // Only the second try goes to the origin. The base may have a path, so it is joined as text.
      const base = failedTries === 1 ? this.mangadex.uploadsOrigin : await serverUrl();
      const url = new URL(`${base}/data/${hash}/${name}`);
      const reach = this.trusts(url) ? 'source' : 'public';
      return { service: domainService(domain), url, reach, checksum: checksumIn(name) };
    };
    return this.downloader.download({
      pageCount: fileNames.length,
      signal: request.signal,
      taskId: request.taskId,
      pageIds: fileNames.map((name) => `${hash}/${name}`),
      requestFor,
      onPageEnded: (outcome) => this.mangadex.report(domain, outcome),
    });
  }

  async countPages(request: ChapterRequest): Promise<number> {
    return (await this.imageServer(request)).chapter.data.length;
  }

  private toFound(manga: Manga, { seriesUrl, language }: Pick<ListRequest, 'seriesUrl' | 'language'>): FoundSeries {
    const { title, otherTitles, year } = toDetails(manga, language);
    const { lastChapter, links, availableTranslatedLanguages } = manga.attributes;
    const cover = this.coverOf(manga);
    return {
      url: `${originOf(seriesUrl)}/title/${manga.id}`,
      title: title ?? manga.id,
      otherTitles,
      year,
      // A cover may have several megabytes, and this is its thumbnail.
      coverUrl: cover && `${cover}.256.jpg`,
      // MangaDex names only the final chapter of a series that has ended.
      latestChapter: Number.parseFloat(lastChapter ?? '') || null,
      malId: links.mal,
      lacksLanguage: !availableTranslatedLanguages.includes(language),
    };
  }

  private coverOf({ id, relationships }: Manga): string | null {
    const fileName = relationships.find(({ type }) => type === 'cover_art')?.attributes?.fileName;
    return fileName ? this.mangadex.coverUrl(id, fileName) : null;
  }

  private async imageServer({ seriesUrl, chapterUrl, signal }: ChapterRequest): Promise<ImageServer> {
    const domain = domainOf(seriesUrl);
    const server = await this.mangadex.imageServer({ domain, signal }, idIn(chapterUrl, CHAPTER_PATH, 'chapter'));
    if (server.chapter.data.length === 0) throw badReply(domainService(domain), 'it has no pages for the chapter.');
    return server;
  }
}

function originOf(url: string): string {
  const { protocol, host } = new URL(url);
  return `${protocol}//${host.replace(/^www\./, '')}`;
}

function idIn(url: string, path: RegExp, what: string): string {
  const id = path.exec(new URL(url).pathname)?.[1];
  if (!id) throw new FinalError(`${url} is not the address of a MangaDex ${what}.`);
  return id.toLowerCase();
}
