import { assertWithin, SERIES_CHAPTERS } from '../../../common/size-limits.js';
import type { ChapterListRules, Field } from '../profiles/profile.js';
import { hrefOf, readEveryRule, readField } from './fields.js';
import type { HtmlPage, PageNode } from './html-page.js';
import { collapse } from './node-text.js';

/** The row's first link, or the row itself if it is one. */
const DEFAULT_LINK: Field = ['a', { attribute: 'href' }];
const DEFAULT_TITLE: Field = ['a', {}];

export interface ChapterRow {
  /** Null only for a locked row. */
  url: URL | null;
  title: string | null;
  number: string | null;
  /** Texts that may be its date, the likeliest first. */
  dates: string[];
  isLocked: boolean;
}

/** What one page or fragment of a chapter list says. */
export interface ListPage {
  rows: ChapterRow[];
  /** It has no rows, and shows that there are none to be had. */
  isEmptyList: boolean;
  nextUrl: URL | null;
  /** The highest page number that it links to; 0 if none. */
  lastPageNumber: number;
}

export function readListPage(page: HtmlPage, rules: ChapterListRules): ListPage {
  const elements = page.find(rules.row);
  assertWithin(SERIES_CHAPTERS, elements.length, 'The chapter list');
  const locked = lockedNodes(page, rules);
  const rows = elements.map((element) => readRow(page, element, rules, locked.has(element)));
  const [nextLink] = readField(page, rules.next_page, { read: hrefOf });
  const pageNumbers = readField(page, rules.numbered_pages?.numbers).map(Number).filter(Number.isInteger);
  // A template for the site's own scripts is no chapter, but real rows whose links cannot be read are no empty list.
  const hasRealRows = rows.some(({ title }) => !title?.includes('{{'));
  return {
    rows: rows.filter(({ url, isLocked }) => url !== null || isLocked),
    isEmptyList: !hasRealRows && page.has(rules.empty),
    nextUrl: page.resolve(nextLink),
    lastPageNumber: pageNumbers.reduce((highest, number) => Math.max(highest, number), 0),
  };
}

function readRow(page: HtmlPage, within: PageNode, rules: ChapterListRules, isLocked: boolean): ChapterRow {
  const [link] = readField(page, rules.link ?? DEFAULT_LINK, { within, read: hrefOf });
  const [title] = readField(page, rules.title ?? DEFAULT_TITLE, { within });
  const [number] = readField(page, rules.number, { within });
  return {
    url: page.resolve(link),
    title: title ? collapse(title) : null,
    number: number ?? null,
    dates: readEveryRule(page, rules.date, { within }),
    isLocked,
  };
}

/** Every lock, and everything that holds one. */
function lockedNodes(page: HtmlPage, rules: ChapterListRules): Set<PageNode> {
  const nodes = new Set<PageNode>();
  for (const lock of page.find(rules.locked ?? [])) {
    for (let node: PageNode | null = lock; node && !nodes.has(node); node = node.parent) nodes.add(node);
  }
  return nodes;
}
