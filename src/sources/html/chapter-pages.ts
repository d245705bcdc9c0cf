import type { LRUCache } from 'lru-cache';
import { distinct } from '../../common/lists.js';
import { FinalError, type Service, subjectOf } from '../../common/service-error.js';
import { assertWithin, CHAPTER_PAGES } from '../../common/size-limits.js';
import { firstFruitful, furtherRequestsOf, holdsOnlySome } from './further-requests.js';
import type { ProfiledSite } from './profiled-site.js';
import type { PagedReader } from './profiles/profile.js';
import { type ChapterReading, readChapterImages } from './reading/chapter-images.js';
import { readField, readLinks } from './reading/fields.js';
import type { HtmlPage } from './reading/html-page.js';
import { type PageImage, pagerOf } from './reading/shown-images.js';
import { fillTemplate, partOfAddress } from './reading/template.js';

export const CHAPTER_PAGE = 'the chapter page';

/** One page of a reader that shows a chapter in parts. */
export interface ReaderPart {
  /** Where it came from, after redirects. */
  url: URL;
  images: PageImage[];
  nextUrl: URL | null;
}

/** Gathers one chapter's images from wherever its site keeps them. It gives all of them or fails. */
export class ChapterPages {
  /** `readParts` outlives an attempt, so that a reader which is left at a 429 is not read from its start again. */
  constructor(
    private readonly site: ProfiledSite,
    private readonly readParts: LRUCache<string, ReaderPart>,
  ) {}

  async imagesOf(chapterPage: HtmlPage): Promise<PageImage[]> {
    const { requests: rules } = this.site.profile.pages;
    const reading = this.read(chapterPage);
    const isLacking = reading.kind === 'none' || reading.kind === 'incomplete';
    const asked = rules?.filter(({ always }) => isLacking || (always && reading.kind === 'images'));
    // Each timed step starts a thread, so none is made for a rule that the profile lacks.
    const requests = asked ? this.site.read(() => furtherRequestsOf(chapterPage, asked)) : [];
    if (requests.length > 0) {
      const replied = await firstFruitful(requests, async (request) => {
        const reply = await this.site.open({ ...request, what: "the chapter's list of images" });
        const replyReading = this.read(reply);
        return replyReading.kind === 'none' ? null : this.imagesIn(reply, replyReading);
      });
      return replied ?? this.imagesIn(chapterPage, isLacking ? reading : { kind: 'none' });
    }
    const images = this.imagesIn(chapterPage, reading);
    if (rules && this.site.read(() => holdsOnlySome(chapterPage, rules))) {
      throw this.incomplete(chapterPage, 'the page has nothing to ask for the rest of its images with');
    }
    const paged = this.site.read(() => pagerOf(chapterPage, this.site.profile.pages));
    const isWhole = !paged || (reading.kind === 'images' && reading.isListed && images.length > 1);
    return isWhole ? images : this.withOtherParts(chapterPage, images, paged);
  }

  private async withOtherParts(first: HtmlPage, shown: PageImage[], paged: PagedReader): Promise<PageImage[]> {
    const { others, count } = this.site.read(() => partsOf(first, paged));
    assertWithin(CHAPTER_PAGES, count ?? 0, 'The chapter');
    let nextUrl = others[0] ?? (count === 1 ? null : this.partIn(first, shown).nextUrl);
    if (!nextUrl && count === null && (paged.count || shown.length === 1)) {
      throw this.incomplete(first, 'the number of its pages cannot be read');
    }
    const visited = [first.url.href];
    const images = [...shown];
    let previous = shown;
    while (nextUrl && !visited.includes(nextUrl.href)) {
      if (count === null && !isWithin(nextUrl, first.url)) {
        if (visited.length === 1) throw this.incomplete(first, 'its next link leaves the chapter, and it has no count');
        break;
      }
      const part = await this.openPart(nextUrl, visited.length + 1);
      // A part may preload the next one's image.
      const fresh = part.images.filter((image) => !isAmong(image, previous));
      // A pager's first link may be another address of the page at hand.
      const isFirstAgain = paged.links !== undefined && visited.length === 1 && fresh.length === 0;
      if (!isFirstAgain) {
        // A reader may keep its pager while it shows everything.
        if (shown.length >= (count ?? Infinity) && part.images.every((image) => isAmong(image, shown))) break;
        if (visited.includes(part.url.href)) throw this.incomplete(first, 'one of its pages leads to an earlier one');
        images.push(...(fresh.length > 0 || part.images.length < previous.length ? fresh : part.images));
      }
      visited.push(nextUrl.href);
      assertWithin(CHAPTER_PAGES, images.length, 'The chapter');
      previous = part.images;
      if (others.length > 0) nextUrl = others[visited.length - 1] ?? null;
      else nextUrl = visited.length < (count ?? Infinity) ? part.nextUrl : null;
    }
    for (const url of visited) this.readParts.delete(url);
    if (images.length < (count ?? 0)) {
      throw this.incomplete(first, `it ends after ${images.length} of ${count ?? 0} pages`);
    }
    return images;
  }

  private async openPart(url: URL, number: number): Promise<ReaderPart> {
    const known = this.readParts.get(url.href);
    if (known) return known;
    const page = await this.site.open({ url, what: `page ${number} of the chapter` });
    const part = this.partIn(page, this.imagesIn(page, this.read(page)));
    this.readParts.set(url.href, part);
    return part;
  }

  private partIn(page: HtmlPage, images: PageImage[]): ReaderPart {
    const nextUrl = this.site.read(() => readLinks(page, this.site.profile.pages.paged?.next)[0] ?? null);
    return { url: page.url, images, nextUrl };
  }

  private read(page: HtmlPage): ChapterReading {
    this.site.note('pages', page);
    return this.site.read(() => readChapterImages(page, this.site.profile.pages));
  }

  private imagesIn(page: HtmlPage, reading: ChapterReading): PageImage[] {
    const host = subjectOf({ service: this.site.service, asked: { host: page.url.hostname, what: CHAPTER_PAGE } });
    switch (reading.kind) {
      case 'images':
        return reading.images;
      case 'locked':
        throw lockedError(this.site.service);
      case 'encrypted':
        throw new FinalError(`The chapter is protected: ${host} sends its pages encrypted, which is not supported.`);
      case 'incomplete':
        throw this.incomplete(page, reading.reason);
      case 'none':
        throw this.site.unusable(page, CHAPTER_PAGE, `the profile "${this.site.profile.name}" finds no images in it.`);
    }
  }

  private incomplete(page: HtmlPage, reason: string): Error {
    const detail = `the chapter is incomplete, as ${reason}. It was read with the profile "${this.site.profile.name}".`;
    return this.site.unusable(page, CHAPTER_PAGE, detail);
  }
}

export function lockedError(site: Service): FinalError {
  return new FinalError(`The chapter is locked: ${site.name} asks for a login or payment.`);
}

/** The addresses of a reader's other parts, and how many it has in all. Either may be unknown. */
function partsOf(
  page: HtmlPage,
  { links, count: countField, url }: PagedReader,
): { others: URL[]; count: number | null } {
  // Readers have a pager at the top and another at the bottom.
  const linked = distinct(readLinks(page, links).flatMap((link) => link?.href ?? []));
  if (linked.length > 0) {
    const isThisPage = (href: string, index: number): boolean =>
      href === page.url.href || (index === 0 && /[/=]1\/?$/.test(href));
    const others = linked.filter((href, index) => !isThisPage(href, index)).map((href) => new URL(href));
    return { others, count: linked.length };
  }

  const counts = readField(page, countField).map(Number).filter(Number.isInteger);
  const count = counts.length > 0 ? counts.reduce((highest, one) => Math.max(highest, one)) : null;
  const urlOf = (number: number): URL | null =>
    page.resolve(
      fillTemplate(url ?? '', (name) => (name === 'page' ? `${number}` : partOfAddress(page.address, name))) ?? '',
    );
  const numbers = Array.from({ length: Math.min(count ?? 0, CHAPTER_PAGES.max) }, (_, index) => index + 1);
  return { others: numbers.slice(1).flatMap((number) => urlOf(number) ?? []), count };
}

/** Below the chapter's address, or at it with more in the query. The last page's "next" is the next chapter. */
function isWithin(url: URL, chapter: URL): boolean {
  const isBelow = `${url.pathname}/`.startsWith(chapter.pathname.replace(/\/?$/, '/'));
  const keepsQuery = [...chapter.searchParams].every(([name, value]) => url.searchParams.get(name) === value);
  return url.host === chapter.host && isBelow && keepsQuery;
}

function isAmong({ url }: PageImage, images: readonly PageImage[]): boolean {
  return images.some((image) => image.url.href === url.href);
}
