import { badReply, ServiceError } from '../../common/service-error.js';
import { assertWithin, SERIES_CHAPTERS, type SizeLimit } from '../../common/size-limits.js';
import { DisallowedError } from './fetching/robots.js';
import type { PageRequest, SiteClient } from './fetching/site-client.js';
import type { Visit } from './fetching/site-requests.js';
import { listRequestsOf } from './list-requests.js';
import type { Profile } from './profiles/profile.js';
import { withQuery } from './queries.js';
import type { HtmlPage } from './reading/html-page.js';
import { type ChapterRow, type ListPage, readListPage } from './reading/list-page.js';
import { withinTimeLimit } from './time-limit.js';

const LIST_PAGES: SizeLimit = { max: 1000, description: 'the limit of 1,000 pages for a list' };
/** How a site says that it gives its list some other way. */
const UNKNOWN_REQUEST_STATUSES = [400, 404, 405];

/** Gathers one series' rows from wherever its site keeps them. It gives all of them or fails. */
export class ChapterList {
  constructor(
    private readonly client: SiteClient,
    private readonly visit: Visit,
    private readonly profile: Profile,
  ) {}

  async rowsOf(seriesPage: HtmlPage): Promise<ChapterRow[]> {
    const inPage = this.read(seriesPage);
    if (inPage.rows.length > 0) return this.withFurtherPages(inPage, { url: seriesPage.url });
    const requests = withinTimeLimit(this.visit.site, () => listRequestsOf(seriesPage, this.profile.chapters.requests));
    if (requests.length > 0) return this.askInTurn(requests);
    if (inPage.isEmptyList) return [];
    throw this.noListError();
  }

  private async askInTurn(requests: readonly PageRequest[]): Promise<ChapterRow[]> {
    const refusals: Error[] = [];
    let isEmptyList = false;
    for (const request of requests) {
      const reply = await this.open(request).catch((error: unknown) => {
        if (!leavesOtherWaysOpen(error)) throw error;
        refusals.push(error);
        return null;
      });
      if (reply?.rows.length) return this.withFurtherPages(reply, request);
      isEmptyList ||= reply?.isEmptyList ?? false;
    }
    const failure = refusals.find((error) => !UNKNOWN_REQUEST_STATUSES.includes(statusOf(error)));
    if (failure) throw failure;
    if (isEmptyList) return [];
    throw this.noListError();
  }

  private async withFurtherPages(first: ListPage, request: PageRequest): Promise<ChapterRow[]> {
    const parameter = first.lastPageNumber > 0 && this.profile.chapters.numbered_pages?.parameter;
    const pages = parameter ? this.numberedPages(first, request, parameter) : this.linkedPages(first, request);
    const rows: ChapterRow[] = [];
    let pageCount = 0;
    for await (const page of pages) {
      rows.push(...page.rows);
      assertWithin(SERIES_CHAPTERS, rows.length, 'The chapter list');
      assertWithin(LIST_PAGES, ++pageCount, 'The chapter list');
    }
    return rows;
  }

  private async *linkedPages(first: ListPage, request: PageRequest): AsyncIterable<ListPage> {
    const seen = new Set([request.url.href]);
    let page = first;
    yield page;
    while (page.nextUrl && !seen.has(page.nextUrl.href)) {
      seen.add(page.nextUrl.href);
      page = await this.open({ ...request, url: page.nextUrl });
      if (page.rows.length === 0 && !page.isEmptyList) throw this.brokenListError(seen.size);
      yield page;
    }
  }

  /** Links may show only the nearest pages, so it reads on until one is empty, absent or the last one again. */
  private async *numberedPages(first: ListPage, request: PageRequest, parameter: string): AsyncIterable<ListPage> {
    let lastLinked = first.lastPageNumber;
    let previousRows = '';
    for (let number = 1; ; number++) {
      const url = withQuery(request.url, { [parameter]: String(number) });
      const page = await this.open({ ...request, url }).catch((error: unknown) => {
        if (number > lastLinked && statusOf(error) === 404) return null;
        throw error;
      });
      const rows = JSON.stringify(page?.rows.map((row) => [row.url, row.title]));
      if (!page?.rows.length || rows === previousRows) {
        // A "next" link on the last page may name the empty page after it, but no link names one beyond that.
        if (number <= Math.max(first.lastPageNumber, lastLinked - 1)) throw this.brokenListError(number);
        return;
      }
      yield page;
      previousRows = rows;
      lastLinked = Math.max(lastLinked, page.lastPageNumber);
    }
  }

  private async open(request: PageRequest): Promise<ListPage> {
    return this.read(await this.client.open(this.visit, request));
  }

  private read(page: HtmlPage): ListPage {
    return withinTimeLimit(this.visit.site, () => readListPage(page, this.profile.chapters));
  }

  private noListError(): ServiceError {
    const cause = 'The series may have moved, or the site may have changed.';
    return badReply(this.visit.site, `the profile "${this.profile.name}" finds no chapter list. ${cause}`);
  }

  private brokenListError(pageNumber: number): ServiceError {
    return badReply(this.visit.site, `page ${pageNumber} of the chapter list has no new chapters.`);
  }
}

/** A site that is down, slow or asking for a pause gets no second request. */
function leavesOtherWaysOpen(error: unknown): error is Error {
  return error instanceof DisallowedError || (error instanceof ServiceError && error.failure.fault === 'failed');
}

function statusOf(error: unknown): number {
  return error instanceof ServiceError ? (error.failure.status ?? 0) : 0;
}
