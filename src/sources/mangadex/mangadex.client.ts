import { Injectable, Logger } from '@nestjs/common';
import type { z } from 'zod';
import { HttpClient } from '../../common/http/http-client.js';
import type { Refusal } from '../../common/http/http-types.js';
import { badReply, chapterQuotaService, domainService, ServiceError } from '../../common/service-error.js';
import { assertWithin, SERIES_CHAPTERS } from '../../common/size-limits.js';
import { messageOf } from '../../common/text/text.js';
import { Clock, DAY_MS, MINUTE_MS, SECOND_MS, toIso } from '../../common/time/clock.js';
import { joinUrl } from '../../common/urls.js';
import { Settings } from '../../config/settings.js';
import { inChunks } from '../../database/sql.js';
import { perSecond, type Rate, RequestRates } from '../../limits/request-rates.js';
import type { PageOutcome } from '../page-downloader.js';
import {
  chapterContract,
  type Feed,
  feedContract,
  type FeedEntry,
  type ImageServer,
  imageServerContract,
  type Manga,
  mangaContract,
  mangaListContract,
} from './mangadex-contracts.js';

// MangaDex's published limits. The spans are a little longer, as requests do not arrive as evenly as they leave.
const MAX_REQUESTS_PER_SECOND = 5;
const SPAN_MARGIN = 1.1;
const IMAGE_SERVER_RATE: Rate = { count: 40, perMs: MINUTE_MS + SECOND_MS };
export const FEED_PAGE_SIZE = 500;
/** Leaves room in one page for what is new. */
const ENTRIES_READ_AGAIN = 400;
const LATEST_PAGE_SIZE = 100;
const SEARCH_PAGE_SIZE = 30;
const IDS_PER_REQUEST = 100;
const FEED_WINDOW = 10_000;
const EVERY_RATING = ['safe', 'suggestive', 'erotica', 'pornographic'].map((rating): Parameter => [
  'contentRating[]',
  rating,
]);
const MAX_REPORTS_IN_FLIGHT = 50;

export interface MangaDexCall {
  domain: string;
  signal: AbortSignal;
}

@Injectable()
export class MangaDexClient {
  private readonly logger = new Logger(MangaDexClient.name);
  private readonly rate: Rate;
  private reportsInFlight = 0;

  constructor(
    private readonly http: HttpClient,
    private readonly rates: RequestRates,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {
    const { count, perMs } = perSecond(Math.min(settings.sourceRequestsPerSecond, MAX_REQUESTS_PER_SECOND));
    this.rate = { count, perMs: perMs * SPAN_MARGIN };
  }

  /** The origin that stands in for all of MangaDex's own, if the operator has set one. */
  get configuredOrigin(): string | undefined {
    return this.settings.mangadexApiUrl && new URL(this.settings.mangadexApiUrl).origin;
  }

  async manga(call: MangaDexCall, id: string): Promise<Manga> {
    const includes = ['author', 'artist', 'cover_art'].map((type): Parameter => ['includes[]', type]);
    return (await this.get(call, `/manga/${id}`, includes, mangaContract)).data;
  }

  async mangaIdOf(call: MangaDexCall, chapterId: string): Promise<string> {
    const { relationships } = (await this.get(call, `/chapter/${chapterId}`, [], chapterContract)).data;
    const id = relationships.find(({ type }) => type === 'manga')?.id;
    if (!id) throw badReply(domainService(call.domain), 'it names no series for the chapter.');
    return id;
  }

  /** The best first. It goes by their other titles too. */
  search(call: MangaDexCall, title: string): Promise<Manga[]> {
    return this.findManga(call, [
      ['title', title],
      ['order[relevance]', 'desc'],
      ['limit', `${SEARCH_PAGE_SIZE}`],
    ]);
  }

  async membersOf(call: MangaDexCall, listId: string): Promise<Manga[]> {
    const { relationships } = (await this.get(call, `/list/${listId}`, [], chapterContract)).data;
    const ids = relationships.flatMap(({ type, id }) => (type === 'manga' && id ? [id] : []));
    const members: Manga[] = [];
    for (const some of inChunks(ids, IDS_PER_REQUEST)) {
      const query = some.map((id): Parameter => ['ids[]', id]);
      members.push(...(await this.findManga(call, [...query, ['limit', `${IDS_PER_REQUEST}`]])));
    }
    return members;
  }

  /** Oldest upload first, so that uploads during the paging move nothing. */
  async feed(call: MangaDexCall, id: string, language: string): Promise<FeedEntry[]> {
    const entries = new Map<string, FeedEntry>();
    let [offset, since] = [0, ''];
    for (;;) {
      const { data, total } = await this.get(
        call,
        `/manga/${id}/feed`,
        feedQuery(language, offset, since),
        feedContract,
      );
      assertWithin(SERIES_CHAPTERS, total, 'The chapter list');
      const known = entries.size;
      for (const entry of data) entries.set(entry.id, entry);
      offset += data.length;
      if (offset >= total) return [...entries.values()];
      if (entries.size === known) throw badReply(domainService(call.domain), 'its chapter list ends too early.');
      // The API pages no further, so the rest is asked for by time.
      if (offset + FEED_PAGE_SIZE > FEED_WINDOW) [offset, since] = [0, data.at(-1)?.attributes.createdAt ?? ''];
    }
  }

  /** The feed, by one request for its end. Null if that does not join on to what is known, or is not all the rest. */
  async feedAfter(call: MangaDexCall, id: string, language: string, known: FeedEntry[]): Promise<FeedEntry[] | null> {
    const offset = Math.max(known.length - ENTRIES_READ_AGAIN, 0);
    if (offset + FEED_PAGE_SIZE > FEED_WINDOW) return null;
    const { data, total } = await this.get(call, `/manga/${id}/feed`, feedQuery(language, offset, ''), feedContract);
    const joinsOn = data.length > 0 && data[0]?.id === known[offset]?.id;
    return joinsOn && offset + data.length === total ? [...known.slice(0, offset), ...data] : null;
  }

  /** The chapters of all series that have become readable since then, newest first. */
  latest(call: MangaDexCall, languages: readonly string[], sinceMs: number, offset: number): Promise<Feed> {
    const query: Parameter[] = [
      ['limit', `${LATEST_PAGE_SIZE}`],
      ['offset', `${offset}`],
      // A group may hold a chapter back for weeks after its upload.
      ['publishAtSince', toApiTime(sinceMs)],
      ['includeFuturePublishAt', '0'],
      ['order[publishAt]', 'desc'],
      ...languages.map((language): Parameter => ['translatedLanguage[]', language]),
      ...EVERY_RATING,
    ];
    return this.get(call, '/chapter', query, feedContract);
  }

  /** When the quota is used up this throws, rather than waits, so that the chapter gives its slot back. */
  async imageServer(call: MangaDexCall, chapterId: string): Promise<ImageServer> {
    const retryAfterMs = await this.rates.tryTake('mangadex:at-home', IMAGE_SERVER_RATE);
    if (retryAfterMs > 0) {
      const summary = `allows ${IMAGE_SERVER_RATE.count} chapters a minute`;
      throw new ServiceError({ service: chapterQuotaService(call.domain), fault: 'throttled', summary, retryAfterMs });
    }
    return this.get(call, `/at-home/server/${chapterId}`, [], imageServerContract);
  }

  /** Where covers are, and the pages that the image servers hold copies of. */
  get uploadsOrigin(): string {
    return this.configuredOrigin ?? 'https://uploads.mangadex.org';
  }

  coverUrl(mangaId: string, fileName: string): string {
    return `${this.uploadsOrigin}/covers/${mangaId}/${encodeURIComponent(fileName)}`;
  }

  /** MangaDex asks to hear how its volunteers' servers did. Nothing waits for this. */
  report(domain: string, { url, succeeded, headers, bytes, durationMs }: PageOutcome): void {
    const isOwnServer = url.href.includes('mangadex.org') || url.href.startsWith(`${this.uploadsOrigin}/data/`);
    if (isOwnServer || this.reportsInFlight >= MAX_REPORTS_IN_FLIGHT) return;
    const cached = String(headers['x-cache']).startsWith('HIT');
    this.reportsInFlight++;
    void this.http
      .notify({
        service: domainService(domain),
        url: new URL('/report', this.configuredOrigin ?? 'https://api.mangadex.network'),
        reach: 'source',
        method: 'POST',
        json: { url: url.href, success: succeeded, cached, bytes, duration: durationMs },
        timeoutMs: this.settings.fetchTimeoutMs,
      })
      .catch((error: unknown) => this.logger.debug(`An image report was not taken. ${messageOf(error)}`))
      .finally(() => this.reportsInFlight--);
  }

  private async findManga(call: MangaDexCall, query: Parameter[]): Promise<Manga[]> {
    return (await this.get(call, '/manga', [...query, ['includes[]', 'cover_art'], ...EVERY_RATING], mangaListContract))
      .data;
  }

  private async get<Reply>(
    call: MangaDexCall,
    path: string,
    query: Parameter[],
    contract: z.ZodType<Reply>,
  ): Promise<Reply> {
    await this.rates.take('mangadex', this.rate, call.signal);
    const request = {
      service: domainService(call.domain),
      url: joinUrl(this.settings.mangadexApiUrl ?? 'https://api.mangadex.org', path, new URLSearchParams(query)),
      reach: 'source' as const,
      timeoutMs: this.settings.fetchTimeoutMs,
      signal: call.signal,
      explainRefusal: (refusal: Refusal, error: ServiceError) => this.explainRefusal(refusal, error),
    };
    return this.http.json(request, contract);
  }

  /** A 403 is a temporary ban, which every further request prolongs. */
  private explainRefusal({ status, headers }: Refusal, error: ServiceError): ServiceError {
    if (status === 403) {
      return error.with({ fault: 'throttled', retryAfterMs: error.failure.retryAfterMs ?? 10 * MINUTE_MS });
    }
    const untilResetMs = Number(headers['x-ratelimit-retry-after']) * SECOND_MS - this.clock.now();
    return status === 429 && untilResetMs > 0 ? error.with({ retryAfterMs: Math.min(untilResetMs, DAY_MS) }) : error;
  }
}

type Parameter = [name: string, value: string];

function feedQuery(language: string, offset: number, since: string): Parameter[] {
  const query: Parameter[] = [
    ['limit', `${FEED_PAGE_SIZE}`],
    ['offset', `${offset}`],
    ['order[createdAt]', 'asc'],
    ['translatedLanguage[]', language],
    ['includes[]', 'scanlation_group'],
    ['includeUnavailable', '1'],
    ...EVERY_RATING,
  ];
  if (since) query.push(['createdAtSince', toApiTime(Date.parse(since))]);
  return query;
}

function toApiTime(timeMs: number): string {
  return toIso(timeMs).slice(0, 19);
}
