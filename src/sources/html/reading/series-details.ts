import { readPublicationStatus } from '../../publication-status.js';
import type { SeriesDetails } from '../../source.js';
import type { Field, Profile } from '../profiles/profile.js';
import { readEveryRule, readField } from './fields.js';
import type { HtmlPage } from './html-page.js';
import { imageUrlOf } from './image-url.js';
import { collapse } from './node-text.js';

/** Null if the page has no title. */
export function readSeriesDetails(page: HtmlPage, { series, pages }: Profile): SeriesDetails | null {
  const [title] = readField(page, series.title);
  if (!title) return null;
  const statuses = readEveryRule(page, series.status).map(readPublicationStatus);
  const [cover] = readField(page, series.cover, { read: (node) => imageUrlOf(page, node, pages.attributes)?.href });
  const names = (field: Field | undefined): string[] => readField(page, field).map(collapse);
  return {
    title: withoutSiteName(collapse(title), page),
    otherTitles: readField(page, series.other_titles).flatMap(splitTitles),
    description: readField(page, series.description).join('\n') || null,
    authors: names(series.authors),
    artists: names(series.artists),
    genres: names(series.genres),
    status: statuses.find((status) => status !== 'unknown') ?? 'unknown',
    year: Number(/\b(?:19|20)\d\d\b/.exec(readField(page, series.year)[0] ?? '')?.[0]) || null,
    coverUrl: page.resolve(cover)?.href ?? null,
  };
}

/** A title that was meant for sharing or search engines ends in the site's name. */
function withoutSiteName(title: string, page: HtmlPage): string {
  const [siteName] = readField(page, { selector: 'meta[property="og:site_name"]', attribute: 'content' });
  const start = siteName && title.endsWith(siteName) ? title.slice(0, -siteName.length) : '';
  return /^(.+?) [-–—|·»] $/.exec(start)?.[1] ?? title;
}

/** A comma may be part of a title, and half a title could adopt another series' folder, so commas do not split. */
function splitTitles(text: string): string[] {
  return text.split(/[;|•\n]| \/ /).map(collapse);
}
