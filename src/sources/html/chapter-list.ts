import { completeList } from '../../common/complete-list.js';
import { badReply, type ServiceError } from '../../common/service-error.js';
import { assertWithin, SERIES_CHAPTERS, type SizeLimit } from '../../common/size-limits.js';
import type { PageRequest } from './fetching/site-client.js';
import { firstFruitful, furtherRequestsOf, holdsOnlySome, statusOf } from './further-requests.js';
import type { KnownList, ReadRows } from './list-memo.js';
import type { ProfiledSite } from './profiled-site.js';
import type { OffsetPages } from './profiles/profile.js';
import { withQuery } from './queries.js';
import type { HtmlPage } from './reading/html-page.js';
import { type ChapterRow, type ListPage, readListPage } from './reading/list-page.js';

const LIST_PAGES: SizeLimit = { max: 1000, description: 'the limit of 1,000 pages for a list' };

const NO_ROWS: ReadRows = { rows: [], isPaged: false };

/** Gathers one series' rows from wherever its site keeps them. It gives all of them or fails. */
export class ChapterList {
  constructor(
    private readonly site: ProfiledSite,
    private readonly known: KnownList,
  ) {}

  async rowsOf(seriesPage: HtmlPage): Promise<ReadRows> {
    const inPage = this.read(seriesPage);
    const rules = this.site.profile.chapters.requests?.filter(({ always }) => inPage.rows.length === 0 || always);
    const requests = this.site.read(() => furtherRequestsOf(seriesPage, rules));
    if (requests.length === 0) {
      if (this.site.read(() => holdsOnlySome(seriesPage, rules))) {
        const finding = 'finds nothing in the series page to ask for the whole chapter list with.';
        throw badReply(this.site.service, `the profile "${this.site.profile.name}" ${finding}`);
      }
      if (inPage.rows.length > 0) {
        const read = await this.withFurtherPages(inPage, requestOf(seriesPage));
        return read.isPaged || seriesPage.shownIn ? read : { ...read, validators: seriesPage.validators };
      }
      if (inPage.isEmptyList) return NO_ROWS;
      throw this.noListError([inPage]);
    }

    const replies: ListPage[] = [];
    const found = await firstFruitful(requests, async (request) => {
      const reply = await this.open(request);
      replies.push(reply);
      return reply.rows.length > 0 ? { reply, request } : null;
    });
    if (found) return this.withFurtherPages(found.reply, found.request);
    const seen = [inPage, ...replies];
    const isContradicted = seen.some(({ isUnread, rows }) => isUnread || rows.length > 0);
    if (replies.some(({ isEmptyList }) => isEmptyList) && !isContradicted) return NO_ROWS;
    throw this.noListError(seen);
  }

  private async withFurtherPages(first: ListPage, request: PageRequest): Promise<ReadRows> {
    const rows: ChapterRow[] = [];
    const known = this.known.rowsUnder(this.site.profile);
    let [pageCount, entryCount] = [0, 0];
    for await (const page of this.pagesFrom(first, request)) {
      rows.push(...page.rows);
      entryCount += page.entryCount;
      assertWithin(SERIES_CHAPTERS, rows.length, 'The chapter list');
      assertWithin(LIST_PAGES, ++pageCount, 'The chapter list');
      // A total that counts other entries than chapters says nothing about the rows.
      const total = entryCount === rows.length ? first.total : null;
      const hasMore = page.nextUrl !== null || pageCount < first.lastPageNumber || entryCount < (first.total ?? 0);
      const completed =
        hasMore && (total !== null || this.known.isNewestFirst) && completeList(rows, known, total, keyOf);
      if (completed) return { rows: completed, isPaged: true };
    }
    if (first.total !== null && entryCount < first.total) {
      throw badReply(this.site.service, `its chapter list ends after ${entryCount} of ${first.total} entries.`);
    }
    return { rows, isPaged: pageCount > 1 || first.lastPageNumber > 0 };
  }

  private pagesFrom(first: ListPage, request: PageRequest): AsyncIterable<ListPage> {
    const { offset, numbered_pages: numbered } = this.site.profile.chapters;
    if (offset) return this.offsetPages(first, request, offset);
    if (numbered && first.lastPageNumber > 0) return this.numberedPages(first, request, numbered.parameter);
    return this.linkedPages(first, request);
  }

  /** A site may give fewer entries than were asked for, so the offset follows what has come. */
  private async *offsetPages(first: ListPage, request: PageRequest, offset: OffsetPages): AsyncIterable<ListPage> {
    let [page, entryCount] = [first, 0];
    for (let number = 2; page.entryCount > 0; number++) {
      yield page;
      entryCount += page.entryCount;
      if (entryCount >= (first.total ?? Infinity)) return;
      const previous = page;
      const query = { [offset.parameter]: String((offset.first ?? 0) + entryCount) };
      page = await this.open({ ...request, url: withQuery(request.url, query) });
      const isRepeat = page.rows.length > 0 && contentOf(page) === contentOf(previous);
      if (isRepeat || (page.entryCount === 0 && !page.isEmptyList)) throw this.brokenListError(number);
    }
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
      const rows = page ? contentOf(page) : '';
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
    return this.read(await this.site.open({ ...request, what: 'the chapter list' }));
  }

  private read(page: HtmlPage): ListPage {
    this.site.note('chapters', page);
    return this.site.read(() => readListPage(page, this.site.profile.chapters));
  }

  private noListError(pages: readonly ListPage[]): ServiceError {
    const finding = pages.some(({ isUnread }) => isUnread)
      ? 'does not understand the entries of its chapter list. The preview shows what each selector matches.'
      : 'finds no chapter list. The series may have moved, or the site may have changed.';
    return badReply(this.site.service, `the profile "${this.site.profile.name}" ${finding}`);
  }

  private brokenListError(pageNumber: number): ServiceError {
    return badReply(this.site.service, `page ${pageNumber} of the chapter list has no new chapters.`);
  }
}

function requestOf({ url, shownIn }: HtmlPage): PageRequest {
  return { url, shownIn };
}

function contentOf({ rows }: ListPage): string {
  return rows.map(keyOf).join('\n');
}

function keyOf({ url, title }: ChapterRow): string {
  return JSON.stringify([url, title]);
}
