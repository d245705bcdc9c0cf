import { DAY_MS } from '../../common/time/clock.js';
import { type PublicationStatus, readPublicationStatus } from '../publication-status.js';
import type { AgeRating, ListedChapter, SeriesDetails } from '../source.js';
import type { Manga } from './mangadex-contracts.js';
import { namesOf } from './mangadex-listing.js';
import { withoutMarkdown } from './without-markdown.js';

/** With no final chapter named, a translation that has been quiet for this long is taken to have ended. */
const QUIET_TRANSLATION_MS = 90 * DAY_MS;
const AGE_RATINGS = new Map<unknown, AgeRating>([
  ['safe', 'everyone'],
  ['suggestive', 'teen'],
  ['erotica', 'mature'],
  ['pornographic', 'adult'],
]);

export function toDetails(manga: Manga, language: string): Omit<SeriesDetails, 'status' | 'coverUrl'> {
  const { title, altTitles, description, tags, year, originalLanguage, contentRating } = manga.attributes;
  const genres = tags.filter((tag) => tag.attributes.group === 'genre');
  const isLongStrip = tags.some((tag) => tag.attributes.name.en === 'Long Strip');
  return {
    title: pick(title, language),
    otherTitles: [title, ...altTitles].flatMap((titles) => Object.values(titles)),
    description: withoutMarkdown(pick(description, language) ?? ''),
    authors: namesOf(manga, 'author'),
    artists: namesOf(manga, 'artist'),
    genres: genres.flatMap((tag) => pick(tag.attributes.name, 'en') ?? []),
    year,
    readsRightToLeft: originalLanguage === 'ja' && !isLongStrip,
    ageRating: AGE_RATINGS.get(contentRating),
  };
}

/** MangaDex's status is the original's. The series is finished here only once the translation is, too. */
export function statusOf({ attributes }: Manga, chapters: readonly ListedChapter[], now: number): PublicationStatus {
  const status = readPublicationStatus(attributes.status);
  if (status !== 'completed') return status;
  const finalNumber = Number.parseFloat(attributes.lastChapter ?? '');
  const hasEnded = Number.isNaN(finalNumber)
    ? chapters.every(({ releasedAt }) => now - Date.parse(releasedAt ?? '') > QUIET_TRANSLATION_MS)
    : chapters.some(({ numberField }) => Number.parseFloat(numberField ?? '') >= finalNumber);
  return hasEnded && chapters.length > 0 ? 'completed' : 'ongoing';
}

function pick(translations: Record<string, string>, language: string): string | null {
  return translations[language] ?? translations.en ?? Object.values(translations)[0] ?? null;
}
