import type { Service } from '../common/service-error.js';
import type { WorkKind } from '../limits/hold.entity.js';
import type { ChapterIdentity } from '../model/chapter.js';
import type { Notice } from '../model/notice.js';
import type { PublicationStatus } from './publication-status.js';
import type { FoundSeries, SearchPage, SearchRequest } from './search.js';
import type { UpdatesPage, UpdatesRequest } from './updates.js';

export interface SeriesDetails {
  title: string | null;
  /** Other names, by which an existing folder may be called. */
  otherTitles: string[];
  description: string | null;
  authors: string[];
  artists: string[];
  genres: string[];
  status: PublicationStatus;
  coverUrl: string | null;
  year?: number | null;
  readsRightToLeft?: boolean;
  ageRating?: AgeRating;
}

export type AgeRating = 'everyone' | 'teen' | 'mature' | 'adult';

/** Why a listed chapter cannot be had. */
export interface Obstacle {
  kind: 'external' | 'locked' | 'unreleased' | 'unavailable';
  /** Completes a sentence about the chapter: "is for paying readers only". */
  reason: string;
}

export interface ListedChapter {
  /** Identifies the entry, and is what `fetch` is given. */
  url: string;
  title: string | null;
  /** The source's own number field, if it has one. Numbers are read by the scan, not by sources. */
  numberField?: string | null;
  volume?: string | null;
  groups?: string[];
  language?: string | null;
  /** ISO 8601 in UTC. A date with no time is given as noon, so that no time zone moves the day. */
  releasedAt: string | null;
  /** It was worked out from an age such as "3 hours ago", so its first reading is the best. */
  isDateRelative?: boolean;
  weight?: number | null;
  obstacle?: Obstacle;
}

export interface Listing {
  /** Null if they could not be had this time. */
  details: SeriesDetails | null;
  /** Every page of the list, oldest first. */
  chapters: ListedChapter[];
  /** Titles are only names ("100 Nights"), so a bare number in one is not the chapter's. */
  titlesAreNames?: boolean;
  /** Numbers start again with each volume. */
  numbersRestart?: boolean;
  /** Set if the address was a chapter's: the series that it belongs to, and that was listed. */
  seriesUrl?: string;
  /** What the source has to say beyond single chapters. */
  notices?: Notice[];
  /** Given back at the series' next scan. */
  memo?: ListMemo;
}

/** What a source keeps between scans, so as to read less. Each part is stored as JSON, when it has changed. */
export interface ListMemo {
  list?: unknown;
  /** For what is small, and may change though the list has not. */
  stamp?: unknown;
}

export interface SourceRequest {
  seriesUrl: string;
  /** The domain's `source` setting: `auto`, or a name that this source answers to. */
  choice: string;
  signal: AbortSignal;
  /** A preview gives one, for a source that reads by a profile to fill in. */
  trace?: ProfileTrace;
}

/** How a site profile fared, for someone who is mending it. */
export interface ProfileTrace {
  profile: string | null;
  matches: SelectorMatch[];
}

export interface SelectorMatch {
  /** As the profile names it: `chapters.row`. */
  field: string;
  selector: string;
  /** The page or reply that it was tried on. */
  url: string;
  count: number;
  /** The first value that it gave. */
  sample: string | null;
}

export interface ListRequest extends SourceRequest {
  language: string;
  /** The series has no title yet, so a listing without details is of no use. */
  needsDetails: boolean;
  /** The last listing's. */
  memo?: ListMemo;
  /** All was read less than a day ago, so what has not changed may come from `memo`, and `details` may be null. */
  isRoutine?: boolean;
  /** A person or a hint has asked for this scan, so a site's word that nothing has changed is not to be taken. */
  expectsNews?: boolean;
}

export interface ChapterRequest extends SourceRequest {
  chapterUrl: string;
}

export interface FetchRequest extends ChapterRequest, ChapterIdentity {
  seriesTitle: string;
  /** The same for every attempt at this chapter. Hand it to `PageDownloader`, which then keeps good pages. */
  taskId?: string;
}

/** Checked pages in this process's spool. */
export interface LocalArchive {
  token: string;
  pageCount: number;
}

/** A ZIP that another service keeps. */
export interface RemoteArchive {
  url: string;
  pageCount: number;
}

export type Archive = LocalArchive | RemoteArchive;

/** The archive has gone or is damaged, so the next attempt needs a new one. */
export class UnusableArchiveError extends Error {}

/**
 * Where chapters come from. An adapter signs up with `Sources.add` in its constructor.
 * Methods throw `ServiceError` for a service's failure, and `FinalError` when trying again cannot help.
 */
export abstract class Source {
  abstract readonly name: string;
  /** Among the sources that recognise a domain, the highest is chosen. */
  readonly precedence: number = 0;
  /** True if the scraper's batch calls fetch from it. */
  readonly makesBatches: boolean = false;

  /** True if another service does its fetching, which a pause then cannot stop. */
  readonly fetchesRemotely: boolean = false;

  abstract recognises(domain: string): boolean;

  /** The values of a domain's `source` setting that choose this source. */
  choices(): string[] {
    return [this.name];
  }

  /** What this kind of work passes through, in order. A hold on any of them makes it wait. */
  abstract servicesFor(domain: string, work: WorkKind): Service[];

  /** Never a partial list, and never an empty one in place of a failure. */
  abstract listChapters(request: ListRequest): Promise<Listing>;

  /** All of a chapter's pages, or an error and nothing left behind but what is kept under `taskId`. */
  abstract fetch(request: FetchRequest): Promise<Archive>;

  /** How many pages `fetch` would get, without downloading them. */
  abstract countPages(request: ChapterRequest): Promise<number>;

  /** Whether `readUpdates` is worth trying on the domain. */
  offersUpdates(_domain: string, _choice: string): boolean {
    return false;
  }

  /** One page of the latest updates of all the site's series. Null if it has no such list. */
  readUpdates(_request: UpdatesRequest): Promise<UpdatesPage | null> {
    return Promise.resolve(null);
  }

  /** Whether `searchSeries` is worth trying on the domain. */
  offersSearch(_domain: string, _choice: string): boolean {
    return false;
  }

  /** One page of the series that the site finds for a title. Null if it has no search. */
  searchSeries(_request: SearchRequest): Promise<SearchPage | null> {
    return Promise.resolve(null);
  }

  /** The series at an address, which may be a chapter's. Override it if there is a cheaper way than a listing. */
  async lookUpSeries(request: Omit<ListRequest, 'needsDetails'>): Promise<FoundSeries | null> {
    const { details, seriesUrl: url = request.seriesUrl } = await this.listChapters({ ...request, needsDetails: true });
    if (!details?.title) return null;
    return { url, title: details.title, otherTitles: details.otherTitles, coverUrl: details.coverUrl };
  }

  /** The series of a reader's public list, whose address is `seriesUrl`. Null if that is no list's. */
  readPublicList(_request: Omit<ListRequest, 'needsDetails'>): Promise<FoundSeries[] | null> {
    return Promise.resolve(null);
  }

  /** The series of a chapter whose address does not name it. `seriesUrl` is any series of the site. */
  findSeriesOf(_request: ChapterRequest): Promise<string | null> {
    return Promise.resolve(null);
  }

  /** True for an origin that the operator configured, which may therefore be a private address. */
  trusts(_url: URL): boolean {
    return false;
  }
}
