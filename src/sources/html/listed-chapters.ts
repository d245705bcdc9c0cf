import { readChapterNumber } from '../../chapter-numbers/chapter-number.js';
import { normaliseLanguage } from '../../common/language.js';
import { distinct, groupBy, trendOf } from '../../common/lists.js';
import { oneLine } from '../../common/text/text.js';
import { inferDateOrder } from '../dates/numeric-date.js';
import { isRelativeDate, readDate } from '../dates/read-date.js';
import { otherLanguageNotices } from '../languages.js';
import type { ListedChapter, Listing, Obstacle } from '../source.js';
import type { Profile } from './profiles/profile.js';
import { withoutQuery } from './queries.js';
import type { ChapterRow } from './reading/list-page.js';

const LOCKED: Obstacle = { kind: 'locked', reason: 'is locked behind a login or payment' };
const LOCKED_FRAGMENT = '#locked-';
/** Enough rows to see which way a list runs. */
const ORDER_SAMPLE = 200;

export interface ListContext {
  profile: Profile;
  seriesUrl: string;
  seriesNames: string[];
  language: string;
  now: number;
}

/** A site with one language is taken as it is. Among several, mixing them would be wrong, so only the wanted one counts. */
export function toListing(
  rows: readonly ChapterRow[],
  context: ListContext,
): Pick<Listing, 'chapters' | 'notices'> & { isNewestFirst: boolean } {
  const languageOf = ({ language }: ChapterRow): string | null => language && normaliseLanguage(language);
  const languages = distinct(rows.flatMap((row) => languageOf(row) ?? []));
  const wanted = rows.filter((row) => languages.length < 2 || languageOf(row) === context.language);
  const notices = wanted.length === 0 ? otherLanguageNotices(context.language, languages) : [];
  return { ...toListedChapters(wanted, context), notices };
}

/** Turns rows, as the site orders them, into chapters: oldest first, each with a URL of its own. */
function toListedChapters(
  rows: readonly ChapterRow[],
  context: ListContext,
): { chapters: ListedChapter[]; isNewestFirst: boolean } {
  const { chapters: rules, pages } = context.profile;
  const dateOrder = rules.date_order ?? inferDateOrder(rows.flatMap(({ dates }) => dates));
  const chapters = rows.map(({ url, title, number, volume, language, groups, dates, isLocked }): ListedChapter => {
    const times = dates.map((date) => readDate(date, context.now, dateOrder));
    return {
      url: url ? withoutQuery(url, pages.query).href : context.seriesUrl,
      title,
      numberField: number,
      volume,
      language: language && normaliseLanguage(language),
      groups,
      releasedAt: times.find(Boolean) ?? null,
      ...(isRelativeDate(dates[times.findIndex(Boolean)] ?? '') && { isDateRelative: true }),
      ...(isLocked && { obstacle: LOCKED }),
    };
  });
  const isOldestFirst = rules.order ? rules.order === 'oldest_first' : runsForward(chapters, context.seriesNames);
  return {
    chapters: withOwnUrls(isOldestFirst ? chapters : chapters.reverse(), context.seriesUrl),
    isNewestFirst: !isOldestFirst,
  };
}

/** True for the URL given to a locked chapter that had no link. */
export function isLockedStandIn(url: URL): boolean {
  return url.hash.startsWith(LOCKED_FRAGMENT);
}

/** Goes by the numbers, else by the dates. Where neither tells, lists are newest first. */
function runsForward(chapters: readonly ListedChapter[], seriesNames: string[]): boolean {
  const sample = chapters.slice(0, ORDER_SAMPLE);
  const numbers = sample.map(
    ({ numberField, title, url }) => readChapterNumber({ field: numberField, title, url, seriesNames })?.value ?? NaN,
  );
  const times = sample.map(({ releasedAt }) => Date.parse(releasedAt ?? ''));
  return (trendOf(numbers) || trendOf(times)) > 0;
}

/** Locked rows may have no link, or all lead to one shop page. Their titles tell them apart from scan to scan. */
function withOwnUrls(chapters: readonly ListedChapter[], seriesUrl: string): ListedChapter[] {
  const sharers = groupBy(chapters, ({ url }) => url);
  const timesUsed = new Map<string, number>();
  const named = chapters.map((chapter) => {
    const isShared =
      chapter.url === seriesUrl || sharers.get(chapter.url)?.some(({ title }) => title !== chapter.title);
    if (!chapter.obstacle || !isShared) return chapter;
    const label = encodeURIComponent(oneLine(chapter.title ?? '', 100));
    const count = (timesUsed.get(label) ?? 0) + 1;
    timesUsed.set(label, count);
    return { ...chapter, url: new URL(`${LOCKED_FRAGMENT}${label}${count > 1 ? `/${count}` : ''}`, seriesUrl).href };
  });
  return [...groupBy(named, ({ url }) => url).values()].map(([first]) => first);
}
