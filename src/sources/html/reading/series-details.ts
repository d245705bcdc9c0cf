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
    title: collapse(title),
    otherTitles: readField(page, series.other_titles).flatMap(splitTitles),
    description: readField(page, series.description).join('\n') || null,
    authors: names(series.authors),
    artists: names(series.artists),
    genres: names(series.genres),
    status: statuses.find((status) => status !== 'unknown') ?? 'unknown',
    coverUrl: page.resolve(cover)?.href ?? null,
  };
}

/** A comma may be part of a title, and half a title could claim another series' folder, so commas do not split. */
function splitTitles(text: string): string[] {
  return text.split(/[;|•\n]| \/ /).map(collapse);
}
