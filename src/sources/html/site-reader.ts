import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { unlessUnchanged, type Validators } from '../../common/http/validators.js';
import { badReply, domainService, FinalError, ServiceError } from '../../common/service-error.js';
import { Clock } from '../../common/time/clock.js';
import { domainOf, slugOf } from '../../common/urls.js';
import type { ChapterRequest, Listing, ListRequest, SeriesDetails, SourceRequest } from '../source.js';
import { ChapterList } from './chapter-list.js';
import { CHAPTER_PAGE, ChapterPages, lockedError, type ReaderPart } from './chapter-pages.js';
import { ParseBudget } from './fetching/parse-budget.js';
import { DisallowedError } from './fetching/robots.js';
import { type PageRequest, SiteClient } from './fetching/site-client.js';
import type { Visit } from './fetching/site-requests.js';
import { furtherRequestsOf } from './further-requests.js';
import { KnownList, type ReadRows } from './list-memo.js';
import { isLockedStandIn, toListing } from './listed-chapters.js';
import { ProfiledSite } from './profiled-site.js';
import type { Profile } from './profiles/profile.js';
import { SiteProfiles } from './profiles/site-profiles.js';
import { hasQuery, withoutQuery, withQuery } from './queries.js';
import type { HtmlPage } from './reading/html-page.js';
import { readSeriesDetails } from './reading/series-details.js';
import type { PageImage } from './reading/shown-images.js';
import { withinTimeLimit } from './time-limit.js';
import {
  assertIsSameChapter,
  assertIsWantedPage,
  assertListsChapter,
  type PageKind,
  seriesOfChapterPage,
} from './wanted-page.js';

const SERIES_PAGE = 'the series page';
const MAX_REMEMBERED_SITES = 1000;
const MAX_REMEMBERED_PARTS = 10_000;

export interface ChapterImages {
  /** The chapter's address after redirects, which image hosts want as the referrer. */
  chapterUrl: URL;
  images: PageImage[];
  site: ProfiledSite;
}

interface Opened {
  site: ProfiledSite;
  page: HtmlPage;
}

/** Reads series and chapter pages, each by the profile that fits it. */
@Injectable()
export class SiteReader {
  /** Profiles' names. They only spare a request, by telling how to ask. The page still decides how it is read. */
  private readonly lastRecognised = new LRUCache<string, string>({ max: MAX_REMEMBERED_SITES });
  /** The sites whose validators have hidden a change of any series. */
  private readonly misleading = new LRUCache<string, true>({ max: MAX_REMEMBERED_SITES });
  private readonly budget = new ParseBudget();
  private readonly readParts = new LRUCache<string, ReaderPart>({ max: MAX_REMEMBERED_PARTS });

  constructor(
    private readonly client: SiteClient,
    private readonly profiles: SiteProfiles,
    private readonly clock: Clock,
  ) {}

  readSeries(request: ListRequest): Promise<Listing> {
    return this.withinBudget(request, (reading) => this.seriesOf(reading));
  }

  readChapter(request: ChapterRequest): Promise<ChapterImages> {
    return this.withinBudget(request, (reading) => this.chapterOf(reading));
  }

  /** Undefined until one of the domain's pages has been recognised. */
  profileOf(domain: string, choice: string): Profile | undefined {
    return this.profiles.assignedTo(domain, choice) ?? this.profiles.named(this.lastRecognised.get(domain));
  }

  /** The site, through its profile. If that is not known, the series' page is opened to tell. */
  async siteOf(request: SourceRequest, likelyProfile?: string): Promise<ProfiledSite> {
    const profile = this.profileOf(domainOf(request.seriesUrl), request.choice) ?? this.profiles.named(likelyProfile);
    return profile
      ? this.through(profile, request)
      : (await this.open(request, new URL(request.seriesUrl), 'series')).site;
  }

  /** As `siteOf`, by a page that need not be a series'. Without `pageUrl`, that is the home page if the series has gone. */
  async siteAt(request: SourceRequest, pageUrl: string | null): Promise<ProfiledSite> {
    const domain = domainOf(request.seriesUrl);
    if (this.profileOf(domain, request.choice)) return this.siteOf(request);
    const ofSeries = pageUrl === null && (await this.siteOf(request).catch(unlessGone));
    if (ofSeries) return ofSeries;
    const visit = visitFor(request);
    const page = await this.client.open(visit, { url: new URL(pageUrl ?? '/', request.seriesUrl), what: 'a page' });
    const fits = ({ recognise }: Profile): boolean => page.has(recognise?.site) || page.has(recognise?.series);
    const profile = withinTimeLimit(visit.site, () => this.profiles.all().find(fits));
    if (!profile) {
      throw badReply(visit.site, "no site profile recognises it. Give one of its series' pages as its site_url.");
    }
    this.lastRecognised.set(domain, profile.name);
    return this.through(profile, request);
  }

  async findSeriesOf(request: ChapterRequest): Promise<URL | null> {
    const { site, page } = await this.open(request, new URL(request.chapterUrl), 'series');
    return seriesOfChapterPage(site, page, new URL(request.chapterUrl));
  }

  private async withinBudget<Request extends SourceRequest, Result>(
    request: Request,
    read: (reading: Request & Pick<Visit, 'makeRoom'>) => Promise<Result>,
  ): Promise<Result> {
    try {
      return await read({ ...request, makeRoom: (bytes) => this.budget.take(request, bytes, request.signal) });
    } finally {
      this.budget.release(request);
    }
  }

  private async seriesOf(request: ListRequest): Promise<Listing> {
    // Someone who has just saved a profile tries it at once.
    if (request.trace) await this.profiles.reload();
    const known = new KnownList(request);
    const profile =
      this.profileOf(domainOf(request.seriesUrl), request.choice) ?? this.profiles.named(known.profileName);
    const rows = known.rowsUnder(profile);
    if (known.distrustsValidators) this.misleading.set(domainOf(request.seriesUrl), true);
    const validators =
      rows.length > 0 && !this.misleading.has(domainOf(request.seriesUrl)) ? known.validators : undefined;
    const opened = await unlessUnchanged(
      validators,
      this.open(request, new URL(request.seriesUrl), 'series', validators),
    );
    if (!opened) {
      return this.toListing(request, this.through(profile as Profile, request), null, {
        rows,
        isPaged: false,
        validators,
      });
    }
    const seriesUrl = seriesOfChapterPage(opened.site, opened.page, new URL(request.seriesUrl));
    if (!seriesUrl) return this.list(request, opened);
    const ofSeries = { ...request, seriesUrl: seriesUrl.href };
    const listing = await this.list(ofSeries, await this.open(ofSeries, seriesUrl, 'series'));
    assertListsChapter(listing, opened.page.url.href, seriesUrl);
    return { ...listing, seriesUrl: seriesUrl.href };
  }

  private async chapterOf(request: ChapterRequest): Promise<ChapterImages> {
    const url = new URL(request.chapterUrl);
    if (isLockedStandIn(url)) throw lockedError(visitFor(request).site);
    const { site, page } = await this.open(request, url, 'chapter');
    assertIsSameChapter(site.service, page.url, request);

    const { query } = site.profile.pages;
    const images = await new ChapterPages(site, this.readParts).imagesOf(page);
    if (images.length === 1 && !hasQuery(page.url, query)) {
      throw new FinalError(`${site.service.name} will not show all pages at once, so the one shown may not be all.`);
    }
    return { chapterUrl: withoutQuery(page.url, query), images, site };
  }

  private async list(request: ListRequest, { site, page }: Opened): Promise<Listing> {
    const { profile } = site;
    const [further] = site.read(() => furtherRequestsOf(page, profile.series.request && [profile.series.request]));
    const described = further ? await site.open({ ...further, what: "the series' details" }) : page;
    site.note('series', described);
    const details = site.read(() => readSeriesDetails(described, profile));
    const read = await new ChapterList(site, new KnownList(request)).rowsOf(described);
    if (!details && (request.needsDetails || read.rows.length === 0)) {
      throw site.unusable(described, SERIES_PAGE, `the profile "${profile.name}" finds no series title in it.`);
    }
    return this.toListing(request, site, details, read);
  }

  private toListing(request: ListRequest, site: ProfiledSite, details: SeriesDetails | null, read: ReadRows): Listing {
    const [{ seriesUrl, language }, { profile }] = [request, site];
    const seriesNames = [details?.title ?? '', slugOf(seriesUrl)].filter(Boolean);
    const context = { profile, seriesUrl, seriesNames, language, now: this.clock.now() };
    const { isNewestFirst, ...listed } = site.read(() => toListing(read.rows, context));
    return { details, ...listed, memo: new KnownList(request).memoOf(profile, read, isNewestFirst) };
  }

  /** Asks as the site's last profile would, and again if the page turns out to need another that asks differently. */
  private async open(request: SourceRequest, url: URL, kind: PageKind, validators?: Validators): Promise<Opened> {
    const assigned = this.profiles.assignedTo(domainOf(request.seriesUrl), request.choice);
    const expected = this.profileOf(domainOf(request.seriesUrl), request.choice);
    const page = await this.ask(request, url, kind, expected, validators);
    const profile = assigned ?? this.recognise(request, page, kind);

    const lacksQuery = kind === 'chapter' && !hasQuery(page.url, profile.pages.query);
    const asksAgain = profile !== expected && (lacksQuery || Boolean(profile.headers ?? profile.cookies));
    const site = this.through(profile, request);
    return { site, page: site.adopt(asksAgain ? await this.ask(request, url, kind, profile) : page) };
  }

  /** Where the query is unwelcome, the plain address is asked for, as the site itself links to it. */
  private async ask(
    request: SourceRequest,
    url: URL,
    kind: PageKind,
    profile?: Profile,
    validators?: Validators,
  ): Promise<HtmlPage> {
    const visit = visitFor(request);
    const query = kind === 'chapter' ? profile?.pages.query : undefined;
    const asked: Omit<PageRequest, 'url'> = {
      what: kind === 'chapter' ? CHAPTER_PAGE : SERIES_PAGE,
      validators,
      ...(profile && this.through(profile, request).extrasFor(url)),
    };
    const page = await this.client.open(visit, { ...asked, url: withQuery(url, query) }).catch((error: unknown) => {
      if (!query || !mayBeAboutTheQuery(error)) throw error;
      return this.client.open(visit, { ...asked, url: withoutQuery(url, query) });
    });
    assertIsWantedPage(visit.site, page, url, kind);
    return page;
  }

  /** A page that was given as a series may be a chapter's. */
  private recognise(request: SourceRequest, page: HtmlPage, kind: PageKind): Profile {
    const { site } = visitFor(request);
    const fitting = (as: PageKind): Profile | undefined =>
      withinTimeLimit(site, () => this.profiles.all().find(({ recognise }) => page.has(recognise?.[as])));
    const profile = fitting(kind) ?? (kind === 'series' ? fitting('chapter') : undefined);
    if (!profile) {
      const remedy = `Check that the address is a ${kind}'s own page. If it is, add a profile for the site in SITE_PROFILES_PATH.`;
      throw badReply(site, `no site profile recognises the page as a ${kind}. ${remedy}`);
    }
    this.lastRecognised.set(domainOf(request.seriesUrl), profile.name);
    return profile;
  }

  private through(profile: Profile, request: SourceRequest): ProfiledSite {
    return new ProfiledSite(this.client, visitFor(request), profile, request.seriesUrl, request.trace);
  }
}

function visitFor({ seriesUrl, signal, makeRoom }: SourceRequest & Pick<Visit, 'makeRoom'>): Visit {
  return { site: domainService(domainOf(seriesUrl)), signal, makeRoom };
}

function mayBeAboutTheQuery(error: unknown): boolean {
  if (error instanceof DisallowedError) return true;
  return error instanceof ServiceError && [400, 403, 406].includes(error.failure.status ?? 0);
}

function unlessGone(error: unknown): null {
  if (error instanceof FinalError || (error instanceof ServiceError && error.failure.fault === 'failed')) return null;
  throw error;
}
