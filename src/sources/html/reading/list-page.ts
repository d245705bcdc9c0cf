import { readChapterNumber } from '../../../chapter-numbers/chapter-number.js';
import { readDivisions } from '../../../chapter-numbers/divisions.js';
import { assertWithin, SERIES_CHAPTERS } from '../../../common/size-limits.js';
import type { ChapterListRules, Field } from '../profiles/profile.js';
import { readEveryRule, readField, readLinks } from './fields.js';
import type { HtmlPage, PageNode, Selected } from './html-page.js';
import { isJsonPath, JsonNode } from './json-path.js';
import { collapse } from './node-text.js';

/** The row's first link, or the row itself if it is one. */
export const DEFAULT_LINK: Field = ['a', { attribute: 'href' }];
export const DEFAULT_TITLE: Field = ['a', {}];

export interface ChapterRow {
  /** Null only for a locked row. */
  url: URL | null;
  title: string | null;
  number: string | null;
  volume: string | null;
  language: string | null;
  groups: string[];
  /** Texts that may be its date, the likeliest first. */
  dates: string[];
  isLocked: boolean;
}

/** What one page or fragment of a chapter list says. */
export interface ListPage {
  rows: ChapterRow[];
  /** With those that are no chapters, as the site counts them. */
  entryCount: number;
  /** The entries of the whole list, if the site says. */
  total: number | null;
  /** It has no rows, and shows that there are none to be had. */
  isEmptyList: boolean;
  /** It has no rows, but links or entries that should have been some. */
  isUnread: boolean;
  nextUrl: URL | null;
  /** The highest page number that it links to; 0 if none. */
  lastPageNumber: number;
}

export function readListPage(page: HtmlPage, rules: ChapterListRules): ListPage {
  const entries = page.select(rules.row);
  assertWithin(SERIES_CHAPTERS, entries.length, 'The chapter list');
  const isLocked = lockTest(page, rules);
  const headings = headingsOf(page, rules);
  const read = entries.map((entry) => ({
    row: readRow(page, entry, rules, isLocked(entry), headings.get(entry)),
    isWanted: rules.only === undefined || page.has(rules.only, entry),
  }));
  // A template for the site's own scripts is no chapter.
  const real = read.filter(({ row }) => !row.title?.includes('{{') || row.url);
  const rows = withLinklessLocked(real.filter(({ isWanted }) => isWanted).map(({ row }) => row));
  const isUnread =
    rows.length === 0 && (real.some(({ row, isWanted }) => isWanted || statesChapter(row)) || holdsLinks(page, rules));

  const wholeNumbers = (field?: Field): number[] => readField(page, field).map(Number).filter(Number.isInteger);
  return {
    rows,
    entryCount: entries.length,
    total: wholeNumbers(rules.total)[0] ?? null,
    isEmptyList: rows.length === 0 && !isUnread && (page.has(rules.empty) || page.hasEmptyList(rules.row)),
    isUnread,
    nextUrl: readLinks(page, rules.next_page)[0] ?? null,
    lastPageNumber: wholeNumbers(rules.numbered_pages?.numbers).reduce((highest, one) => Math.max(highest, one), 0),
  };
}

function readRow(
  page: HtmlPage,
  within: Selected,
  rules: ChapterListRules,
  isLocked: boolean,
  heading?: string,
): ChapterRow {
  const first = (field: Field | undefined): string | null => readField(page, field, { within })[0] ?? null;
  const title = first(rules.title ?? DEFAULT_TITLE);
  return {
    url: readLinks(page, rules.link ?? DEFAULT_LINK, within)[0] ?? null,
    title: title && collapse(title),
    number: first(rules.number),
    volume: first(rules.volume) ?? heading ?? null,
    language: first(rules.language),
    groups: readField(page, rules.groups, { within }),
    dates: readEveryRule(page, rules.date, { within }),
    isLocked,
  };
}

/** For each element, the last heading before it that names a season or volume. */
function headingsOf(page: HtmlPage, { heading }: ChapterListRules): Map<Selected, string> {
  const headings = new Set(page.find(heading ?? []));
  const above = new Map<Selected, string>();
  let current: string | undefined;
  for (const within of headings.size > 0 ? page.find('*') : []) {
    const text = headings.has(within) ? collapse(readField(page, {}, { within })[0] ?? '') : undefined;
    const { season, volume } =
      text === undefined ? { season: null, volume: null } : readDivisions({ volume: text, title: null, url: '' }, '');
    if (text !== undefined) current = (season ?? volume) === null ? undefined : text;
    if (current) above.set(within, current);
  }
  return above;
}

/** Sites mark paid chapters in endless ways, but most take the link away. If no row has one, the profile is at fault. */
function withLinklessLocked(rows: readonly ChapterRow[]): ChapterRow[] {
  const hasLinks = rows.some(({ url }) => url);
  return rows.flatMap((row) => {
    if (row.url || row.isLocked) return [row];
    return hasLinks && statesChapter(row) ? [{ ...row, isLocked: true }] : [];
  });
}

function statesChapter({ number, title }: Pick<ChapterRow, 'number' | 'title'>): boolean {
  return readChapterNumber({ field: number, title, titleIsName: true }) !== null;
}

/** Whether the list's container names a chapter, or leads anywhere but home or back to the series. */
function holdsLinks(page: HtmlPage, { empty }: ChapterListRules): boolean {
  const entries = page.find(empty ?? []).flatMap((container) => page.find('a, li', container));
  return entries.some((within) => {
    const [{ href = '' }, title = null] = [within.attribs, readField(page, {}, { within })[0]];
    if (`${href}${title ?? ''}`.includes('{{')) return false;
    const url = page.resolve(href);
    if (!url) return statesChapter({ number: null, title });
    return url.href !== `${url.origin}/` && url.href !== page.address.href;
  });
}

/** A row is locked if it is a lock, or holds one. */
function lockTest(page: HtmlPage, { locked }: ChapterListRules): (row: Selected) => boolean {
  if (locked !== undefined && isJsonPath(locked)) return (row) => page.has(locked, row);
  const holders = new Set<PageNode>();
  for (const lock of page.find(locked ?? [])) {
    for (let node: PageNode | null = lock; node && !holders.has(node); node = node.parent) holders.add(node);
  }
  return (row) => !(row instanceof JsonNode) && holders.has(row);
}
