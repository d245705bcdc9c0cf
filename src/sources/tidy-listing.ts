import { distinct, lowest } from '../common/lists.js';
import { assertWithin, SERIES_CHAPTERS } from '../common/size-limits.js';
import { oneLine } from '../common/text/text.js';
import { parseHttpUrl } from '../common/urls.js';
import type { ListedChapter, Listing, SeriesDetails } from './source.js';

const MAX_NAMES = 50;
const MAX_DESCRIPTION_LENGTH = 10_000;
const MEANS_EMPTY = /^(?:updating|atualizando|unknown|n\/a|-+)$/i;

/** Whatever a source sent, what is stored is bounded, free of control characters, and has each URL once. */
export function tidyListing(listing: Listing): Listing {
  assertWithin(SERIES_CHAPTERS, listing.chapters.length, 'The chapter list');
  const byUrl = new Map(listing.chapters.map((chapter) => [chapter.url, tidyChapter(chapter)]));
  const chapters = [...byUrl.values()];
  const details = listing.details && {
    ...tidyDetails(listing.details),
    year: listing.details.year ?? firstYearOf(chapters),
  };
  const notices = listing.notices?.map((notice) => ({ ...notice, message: oneLine(notice.message, 1000) }));
  return { ...listing, details, chapters, notices };
}

/** series.json must have a year, and this is nearer the truth than 0. */
function firstYearOf(chapters: readonly ListedChapter[]): number | null {
  const years = chapters.map(({ releasedAt }) => new Date(releasedAt ?? NaN).getUTCFullYear()).filter(Boolean);
  return lowest(years, (year) => [year]) ?? null;
}

function tidyChapter(chapter: ListedChapter): ListedChapter {
  return {
    ...chapter,
    title: line(chapter.title),
    numberField: line(chapter.numberField),
    volume: line(chapter.volume),
    groups: names(chapter.groups ?? []),
  };
}

function tidyDetails(details: SeriesDetails): SeriesDetails {
  const paragraphs = (details.description ?? '').slice(0, MAX_DESCRIPTION_LENGTH).split('\n');
  const description = paragraphs.map((paragraph) => oneLine(paragraph, MAX_DESCRIPTION_LENGTH)).join('\n');
  return {
    ...details,
    title: line(details.title),
    otherTitles: names(details.otherTitles),
    description: description.trim() || null,
    authors: names(details.authors),
    artists: names(details.artists),
    genres: names(details.genres),
    coverUrl: parseHttpUrl(details.coverUrl ?? '')?.href ?? null,
  };
}

function line(text: string | null | undefined): string | null {
  return oneLine(text ?? '', 500) || null;
}

function names(texts: readonly string[]): string[] {
  const lines = texts.slice(0, MAX_NAMES).map((text) => oneLine(text, 200));
  return distinct(lines.filter((name) => name && !MEANS_EMPTY.test(name)));
}
