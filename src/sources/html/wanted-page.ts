import { readChapterNumber } from '../../chapter-numbers/chapter-number.js';
import { badReply, FinalError, type Service } from '../../common/service-error.js';
import { domainOf, sameUrlKey, slugOf } from '../../common/urls.js';
import type { ChapterRequest, Listing } from '../source.js';
import { loginError } from './fetching/barriers.js';
import { furtherRequestsOf } from './further-requests.js';
import type { ProfiledSite } from './profiled-site.js';
import type { Profile } from './profiles/profile.js';
import { readChapterImages } from './reading/chapter-images.js';
import { readLinks } from './reading/fields.js';
import type { HtmlPage } from './reading/html-page.js';
import { readListPage } from './reading/list-page.js';
import { withinTimeLimit } from './time-limit.js';

/** WordPress's own login page and password form. A theme's login box is on every page, so it proves nothing. */
const LOGIN_PAGE = 'body.login, form.post-password-form';

export type PageKind = 'series' | 'chapter';

/** A home page lists chapters and images too, but of every series. */
export function assertIsWantedPage(site: Service, page: HtmlPage, askedFor: URL, kind: PageKind): void {
  if (withinTimeLimit(site, () => page.has(LOGIN_PAGE))) throw loginError(site);
  if (page.url.pathname === '/' && askedFor.pathname !== '/') {
    throw badReply(site, `it redirects to its home page, so the ${kind} has moved or gone.`);
  }
}

/** WordPress sends a visitor of a missing post to one with a similar slug, such as `chapter-10` for `chapter-1`. */
export function assertIsSameChapter(site: Service, reached: URL, { chapterUrl, seriesUrl }: ChapterRequest): void {
  const numberIn = (url: string): number | undefined =>
    readChapterNumber({ url, seriesNames: [slugOf(seriesUrl)] })?.value;
  const [wanted, shown] = [numberIn(chapterUrl), numberIn(reached.href)];
  if (wanted === undefined || shown === undefined || wanted === shown) return;
  throw new FinalError(`${site.name} redirects chapter ${wanted} to chapter ${shown}.`);
}

/**
 * For a page that was given as a series: its series' address if it is a chapter's page, and null if it is not.
 * @throws FinalError if it is a chapter's, and cannot be trusted to name the series that was meant.
 */
export function seriesOfChapterPage(site: ProfiledSite, page: HtmlPage, askedFor: URL): URL | null {
  const { profile, service } = site;
  const [link] = site.read(() => readLinks(page, profile.pages.series_link));
  const leadsOn = link && domainOf(link) === domainOf(page.url) && link.pathname !== '/' && !isSame(link, page.url);
  if (!site.read(() => isChapterPage(page, profile, Boolean(leadsOn)))) return null;

  if (slugOf(page.url.href) !== slugOf(askedFor.href)) {
    throw new FinalError(`${service.name} redirects the series to a chapter, ${page.url.href}. Check the address.`);
  }
  if (!leadsOn) throw new FinalError("The address is a chapter's, and names no series. Give the series' own page.");
  return link;
}

/** A series page may show a sample of its pages, and a chapter page may list all chapters, itself among them. */
function isChapterPage(
  page: HtmlPage,
  { series, chapters, pages, recognise }: Profile,
  hasSeriesLink: boolean,
): boolean {
  if (page.select(chapters.row).length > 0 && !(hasSeriesLink && page.select(pages.images ?? []).length > 0)) {
    return false;
  }
  const { rows } = readListPage(page, chapters);
  if (rows.length > 0) return hasSeriesLink && rows.some(({ url }) => url && isSame(url, page.url));
  if (!hasSeriesLink) return !series.request && page.has(recognise?.chapter) && !page.has(recognise?.series);
  return readChapterImages(page, pages).kind !== 'none' || furtherRequestsOf(page, pages.requests).length > 0;
}

/** A link may lead to another series, such as one that the page recommends. The right one lists the chapter. */
export function assertListsChapter({ chapters }: Listing, chapterUrl: string, seriesUrl: URL): void {
  const given = sameUrlKey(chapterUrl);
  const isGiven = (key: string): boolean =>
    given === key || ['/', '?', '&'].some((sign) => given.startsWith(key + sign));
  if (chapters.some(({ url }) => isGiven(sameUrlKey(url)))) return;
  throw new FinalError(
    `The address seems to be a chapter of ${seriesUrl.href}, which does not list it. Give the series' own page.`,
  );
}

function isSame(one: URL, other: URL): boolean {
  return sameUrlKey(one.href) === sameUrlKey(other.href);
}
