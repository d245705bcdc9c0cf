import type { Notice } from '../../model/notice.js';
import { toIso } from '../../common/time/clock.js';
import { otherLanguageNotices } from '../languages.js';
import type { ListedChapter, Obstacle } from '../source.js';
import type { FeedEntry, Manga } from './mangadex-contracts.js';

const TAKEN_DOWN: Obstacle = { kind: 'unavailable', reason: 'was taken down from MangaDex' };

interface FeedContext {
  origin: string;
  language: string;
  now: number;
}

export function readFeed(
  { attributes: series }: Manga,
  feed: readonly FeedEntry[],
  { origin, language, now }: FeedContext,
): { chapters: ListedChapter[]; notices: Notice[] } {
  const placeOf = ({ numberField, volume }: ListedChapter): string =>
    `${numberField ?? ''} ${series.chapterNumbersResetOnNewVolume ? (volume ?? '') : ''}`;
  const all = feed.map((entry) => toListedChapter(entry, origin, now));
  const standing = new Set(all.filter(({ obstacle }) => obstacle !== TAKEN_DOWN).map(placeOf));

  const [chapters, notices]: [ListedChapter[], Notice[]] = [[], []];
  for (const chapter of all) {
    const { obstacle, numberField, title, url } = chapter;
    if (obstacle !== TAKEN_DOWN) chapters.push(chapter);
    else if (!numberField) {
      notices.push({ kind: obstacle.kind, message: `"${title ?? 'Untitled'}" ${obstacle.reason}.`, chapter_url: url });
    } else if (!standing.has(placeOf(chapter))) {
      // One removed upload stands for all of a chapter's, which would otherwise be reported as duplicates.
      standing.add(placeOf(chapter));
      chapters.push(chapter);
    }
  }
  if (chapters.every(({ obstacle }) => obstacle)) {
    notices.push(...otherLanguageNotices(language, series.availableTranslatedLanguages));
  }
  return { chapters, notices };
}

function toListedChapter(entry: FeedEntry, siteOrigin: string, now: number): ListedChapter {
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

function obstacleOf({ attributes }: FeedEntry, now: number): Obstacle | undefined {
  const { externalUrl, pages, publishAt, isUnavailable } = attributes;
  if (isUnavailable) return TAKEN_DOWN;
  // The one page that some external entries have is a notice, not the chapter.
  if (externalUrl && pages <= 1) return { kind: 'external', reason: `is hosted elsewhere, at ${externalUrl}` };
  if (pages === 0) return { kind: 'unreleased', reason: 'has no pages yet' };
  const isDelayed = !externalUrl && Date.parse(publishAt ?? '') > now;
  return isDelayed ? { kind: 'unreleased', reason: `is held back by its group until ${publishAt ?? ''}` } : undefined;
}

export function namesOf({ relationships }: Manga | FeedEntry, type: string): string[] {
  return relationships.flatMap((related) => (related.type === type ? (related.attributes?.name ?? []) : []));
}
