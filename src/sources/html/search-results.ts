import { readChapterNumber } from '../../chapter-numbers/chapter-number.js';
import { domainOf, slugOf } from '../../common/urls.js';
import type { FoundSeries, SearchPage, SearchRequest } from '../search.js';
import type { Profile, SearchRules } from './profiles/profile.js';
import { readField, readLinks } from './reading/fields.js';
import type { HtmlPage, Selected } from './reading/html-page.js';
import { imageUrlOf } from './reading/image-url.js';
import { DEFAULT_LINK } from './reading/list-page.js';
import { collapse } from './reading/node-text.js';
import { readSeriesDetails } from './reading/series-details.js';
import { siteAddress } from './reading/template.js';
import type { SiteReader } from './site-reader.js';

const RESULTS = 'the search results';

/** Reads the results that a profile's `search` section describes. */
export async function readSearchResults(reader: SiteReader, request: SearchRequest): Promise<SearchPage | null> {
  const site = await reader.siteAt(request, request.siteUrl);
  const { profile } = site;
  const rules = profile.search;
  if (!rules) return null;
  const url = request.page
    ? new URL(request.page)
    : siteAddress(rules.url, request.seriesUrl, { title: encodeURIComponent(request.title) });
  const page = await site.open({ url, what: RESULTS });
  return site.read(() => {
    const rows = page.select(rules.row);
    const only = page.url.pathname === url.pathname ? null : asOnlyResult(page, profile, rows.length > 0);
    if (only) return { series: [only], next: null };
    const isOnSite = (link: string | URL): boolean => [url, page.url].map(domainOf).includes(domainOf(link));
    const series = rows.flatMap((row) => readResult(page, row, rules, profile));
    const [next] = readLinks(page, rules.next_page);
    // Advertisements are dressed as results.
    return { series: series.filter((one) => isOnSite(one.url)), next: next && isOnSite(next) ? next.href : null };
  });
}

/** Some sites go straight to the series if they find only one. */
function asOnlyResult(page: HtmlPage, profile: Profile, hasResults: boolean): FoundSeries | null {
  // Others go to a results page such as `/search/words/`, which has the theme's scripts as a series' page does.
  const isSeries = page.select(profile.chapters.row).length > 0 || (!hasResults && page.has(profile.recognise?.series));
  const { title, otherTitles, coverUrl } = (isSeries ? readSeriesDetails(page, profile) : null) ?? {};
  return title ? { url: page.url.href, title, otherTitles, coverUrl } : null;
}

function readResult(page: HtmlPage, within: Selected, rules: SearchRules, { pages }: Profile): FoundSeries[] {
  const [url] = readLinks(page, rules.link ?? DEFAULT_LINK, within);
  const title = collapse(readField(page, rules.title, { within })[0] ?? '');
  if (!url || !title) return [];
  const [cover] = readField(page, rules.cover, {
    within,
    read: (node) => imageUrlOf(page, node, pages.attributes)?.href,
  });
  const [chapter] = readField(page, rules.chapter, { within });
  const latestChapter = readChapterNumber({ title: chapter, seriesNames: [title, slugOf(url.href)] })?.value;
  return [{ url: url.href, title, coverUrl: page.resolve(cover)?.href, latestChapter }];
}
