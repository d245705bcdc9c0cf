import { Injectable } from '@nestjs/common';
import { readChapterNumber } from '../../common/numbers/chapter-number.js';
import { badReply, domainService, FinalError, ServiceError } from '../../common/service-error.js';
import { Clock } from '../../common/time/clock.js';
import { domainOf, slugOf } from '../../common/urls.js';
import type { ChapterRequest, Listing, ListRequest, SourceRequest } from '../source.js';
import { ChapterList } from './chapter-list.js';
import { loginError } from './fetching/barriers.js';
import { DisallowedError } from './fetching/robots.js';
import { SiteClient } from './fetching/site-client.js';
import type { Visit } from './fetching/site-requests.js';
import { isLockedStandIn, toListedChapters } from './listed-chapters.js';
import type { Profile } from './profiles/profile.js';
import { SiteProfiles } from './profiles/site-profiles.js';
import { hasQuery, type Query, withoutQuery, withQuery } from './queries.js';
import { lockedError, readChapterImages } from './reading/chapter-images.js';
import type { HtmlPage } from './reading/html-page.js';
import { readSeriesDetails } from './reading/series-details.js';
import { RecentValues } from './recent-values.js';
import { withinTimeLimit } from './time-limit.js';

/** WordPress's own login page and password form. A theme's login box is on every page, so it proves nothing. */
const LOGIN_PAGE = 'body.login, form.post-password-form';
const MAX_REMEMBERED_SITES = 1000;

export interface ChapterImages {
  /** The chapter's address after redirects, which image hosts want as the referrer. */
  chapterUrl: URL;
  imageUrls: URL[];
}

/** Reads series and chapter pages, each by the profile that fits it. */
@Injectable()
export class SiteReader {
  /** Only spares a request, by telling how to ask for a chapter. The page still decides how it is read. */
  private readonly lastRecognised = new RecentValues<Profile>(MAX_REMEMBERED_SITES);

  constructor(
    private readonly client: SiteClient,
    private readonly profiles: SiteProfiles,
    private readonly clock: Clock,
  ) {}

  async readSeries(request: ListRequest): Promise<Listing> {
    const { seriesUrl } = request;
    const [visit, assigned] = [visitFor(request), this.assignedProfile(request)];
    const page = await this.client.open(visit, { url: new URL(seriesUrl) });
    assertIsWantedPage(visit, page, new URL(seriesUrl), 'series');
    const profile = assigned ?? this.recognise(visit, page, 'series');

    const details = withinTimeLimit(visit.site, () => readSeriesDetails(page, profile));
    const rows = await new ChapterList(this.client, visit, profile).rowsOf(page);
    if (!details && (request.needsDetails || rows.length === 0)) {
      throw badReply(visit.site, `the profile "${profile.name}" finds no series title in the page.`);
    }
    const seriesNames = [details?.title ?? '', slugOf(seriesUrl)].filter(Boolean);
    const context = { profile, seriesUrl, seriesNames, now: this.clock.now() };
    return { details, chapters: withinTimeLimit(visit.site, () => toListedChapters(rows, context)) };
  }

  async readChapter(request: ChapterRequest): Promise<ChapterImages> {
    const [visit, assigned] = [visitFor(request), this.assignedProfile(request)];
    const url = new URL(request.chapterUrl);
    if (isLockedStandIn(url)) throw lockedError(visit.site);

    const expected = assigned ?? this.lastRecognised.get(visit.site.key);
    let page = await this.openChapter(visit, url, expected?.pages.query);
    const profile = assigned ?? this.recognise(visit, page, 'chapter');
    const { query } = profile.pages;
    if (profile !== expected && !hasQuery(page.url, query)) page = await this.openChapter(visit, url, query);

    assertIsSameChapter(visit, page.url, request);

    const imageUrls = withinTimeLimit(visit.site, () => readChapterImages(page, profile, visit.site));
    if (imageUrls.length === 1 && !hasQuery(page.url, query)) {
      throw new FinalError(`${visit.site.name} will not show all pages at once, so the one shown may not be all.`);
    }
    return { chapterUrl: withoutQuery(page.url, query), imageUrls };
  }

  /** Where the query is unwelcome, the plain address is asked for, as the site itself links to it. */
  private async openChapter(visit: Visit, url: URL, query: Query | undefined): Promise<HtmlPage> {
    const page = await this.client.open(visit, { url: withQuery(url, query) }).catch((error: unknown) => {
      if (!query || !mayBeAboutTheQuery(error)) throw error;
      return this.client.open(visit, { url: withoutQuery(url, query) });
    });
    assertIsWantedPage(visit, page, url, 'chapter');
    return page;
  }

  private assignedProfile({ seriesUrl, choice }: SourceRequest): Profile | undefined {
    return this.profiles.assignedTo(domainOf(seriesUrl), choice);
  }

  private recognise({ site }: Visit, page: HtmlPage, kind: 'series' | 'chapter'): Profile {
    const fits = ({ recognise }: Profile): boolean => page.has(recognise?.[kind]);
    const profile = withinTimeLimit(site, () => this.profiles.all().find(fits));
    if (!profile) {
      const remedy = 'Check the address, or add a profile for the site in SITE_PROFILES_PATH.';
      throw badReply(site, `no site profile recognises the page as a ${kind}. ${remedy}`);
    }
    this.lastRecognised.set(site.key, profile);
    return profile;
  }
}

function visitFor({ seriesUrl, signal }: SourceRequest): Visit {
  return { site: domainService(domainOf(seriesUrl)), signal };
}

/** A home page lists chapters and images too, but of every series. */
function assertIsWantedPage({ site }: Visit, page: HtmlPage, askedFor: URL, kind: 'series' | 'chapter'): void {
  if (withinTimeLimit(site, () => page.has(LOGIN_PAGE))) throw loginError(site);
  if (page.url.pathname === '/' && askedFor.pathname !== '/') {
    throw badReply(site, `it redirects to its home page, so the ${kind} has moved or gone.`);
  }
}

/** WordPress sends a visitor of a missing post to one with a similar slug, such as `chapter-10` for `chapter-1`. */
function assertIsSameChapter({ site }: Visit, reached: URL, { chapterUrl, seriesUrl }: ChapterRequest): void {
  const numberIn = (url: string): number | undefined =>
    readChapterNumber({ url, seriesNames: [slugOf(seriesUrl)] })?.value;
  const [wanted, shown] = [numberIn(chapterUrl), numberIn(reached.href)];
  if (wanted === undefined || shown === undefined || wanted === shown) return;
  throw new FinalError(`${site.name} redirects chapter ${wanted} to chapter ${shown}.`);
}

function mayBeAboutTheQuery(error: unknown): boolean {
  if (error instanceof DisallowedError) return true;
  return error instanceof ServiceError && [400, 403, 406].includes(error.failure.status ?? 0);
}
