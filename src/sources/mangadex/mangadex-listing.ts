import { DAY_MS, toIso } from '../../common/time/clock.js';
import { type PublicationStatus, readPublicationStatus } from '../publication-status.js';
import type { ListedChapter, Obstacle, SeriesDetails } from '../source.js';
import type { FeedEntry, Manga } from './mangadex-contracts.js';

/** With no final chapter named, a translation that has been quiet for this long is taken to have ended. */
const QUIET_TRANSLATION_MS = 90 * DAY_MS;

export function toListedChapter(entry: FeedEntry, siteOrigin: string, now: number): ListedChapter {
  const { title, chapter, volume, translatedLanguage, publishAt, readableAt, createdAt } = entry.attributes;
  const times = [publishAt, readableAt, createdAt].map((time) => Date.parse(time ?? ''));
  const released = times.find((time) => time <= now);
  return {
    url: `${siteOrigin}/chapter/${entry.id}`,
    title: title ?? null,
    numberField: chapter,
    volume,
    groups: namesOf(entry, 'scanlation_group'),
    language: translatedLanguage,
    releasedAt: released === undefined ? null : toIso(released),
    obstacle: obstacleOf(entry, now),
  };
}

function obstacleOf({ attributes: { externalUrl, pages, publishAt } }: FeedEntry, now: number): Obstacle | undefined {
  // The one page that some external entries have is a notice, not the chapter.
  if (externalUrl && pages <= 1) return { kind: 'external', reason: `is hosted elsewhere, at ${externalUrl}` };
  if (pages === 0) return { kind: 'unreleased', reason: 'has no pages yet' };
  const isDelayed = !externalUrl && Date.parse(publishAt ?? '') > now;
  return isDelayed ? { kind: 'unreleased', reason: `is held back by its group until ${publishAt ?? ''}` } : undefined;
}

export function toDetails(manga: Manga, language: string): Omit<SeriesDetails, 'status' | 'coverUrl'> {
  const { title, altTitles, description, tags, year, originalLanguage } = manga.attributes;
  const genres = tags.filter((tag) => tag.attributes.group === 'genre');
  return {
    title: pick(title, language),
    otherTitles: [title, ...altTitles].flatMap((titles) => Object.values(titles)),
    description: pick(description, language),
    authors: namesOf(manga, 'author'),
    artists: namesOf(manga, 'artist'),
    genres: genres.flatMap((tag) => pick(tag.attributes.name, 'en') ?? []),
    year,
    readsRightToLeft: originalLanguage === 'ja',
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

function namesOf({ relationships }: Manga | FeedEntry, type: string): string[] {
  return relationships.flatMap((related) => (related.type === type ? (related.attributes?.name ?? []) : []));
}
