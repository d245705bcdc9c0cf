import { groupBy } from '../../common/lists.js';
import { DAY_MS } from '../../common/time/clock.js';
import type { SitemapEntry } from './parse-sitemap.js';

/** A date may have no time, and its zone is the site's. */
const TIME_MARGIN_MS = 2 * DAY_MS;
const NO_CHAPTERS =
  /(?:^|[-_/])(?:taxonomies|categor(?:y|ies)|tags?|genres?|users?|authors?|artists?|attachment)(?:[-_.\d]|$)/i;

/** What a sitemap showed when it was last read. */
export interface SitemapState {
  newestMs?: number;
  /** Of an index: each part's `lastmod`, or an empty text. */
  parts?: Record<string, string>;
}

/** The parts of an index in which something may be new. With no dates, that is the last of each numbered row. */
export function partsToRead(
  index: readonly SitemapEntry[],
  { parts: before, newestMs = -Infinity }: SitemapState,
): string[] {
  const parts = index.filter(({ loc }) => !NO_CHAPTERS.test(URL.parse(loc)?.pathname ?? loc));
  const newestPartMs = newestOf(parts);
  const sinceMs = (before ? newestMs : newestPartMs) - TIME_MARGIN_MS;
  // A part of the latest day keeps its date through that day's releases.
  const mayHaveChanged = (loc: string, lastmod: string): boolean =>
    lastmod !== before?.[loc] || (!isPrecise(lastmod) && Date.parse(lastmod) === newestPartMs);
  const dated = parts.filter(
    ({ loc, lastmod }) => lastmod && mayHaveChanged(loc, lastmod) && !(Date.parse(lastmod) < sinceMs),
  );
  const rows = groupBy(
    parts.filter(({ lastmod }) => !lastmod),
    ({ loc }) => loc.replace(/\d+/g, ''),
  );
  const undated = [...rows.values()].flatMap((row) => {
    const inOrder = row.toSorted((a, b) => a.loc.localeCompare(b.loc, 'en', { numeric: true }));
    // The part that was the last may have been filled before a new one began.
    const lastKnown = before ? inOrder.findLastIndex(({ loc }) => loc in before) : -1;
    return inOrder.slice(before ? Math.max(lastKnown, 0) : -1);
  });
  return [...dated, ...undated].map(({ loc }) => loc);
}

/** All but the entries that are dated well before the newest one that was known. */
export function recentEntries(
  entries: readonly SitemapEntry[],
  { newestMs = newestOf(entries) }: SitemapState,
): SitemapEntry[] {
  return entries.filter(({ lastmod = '' }) => !(Date.parse(lastmod) < newestMs - TIME_MARGIN_MS));
}

export function isPrecise(lastmod = ''): boolean {
  return lastmod.includes(':');
}

export function newestOf(entries: readonly SitemapEntry[]): number {
  return entries.reduce((newest, { lastmod = '' }) => Math.max(newest, Date.parse(lastmod) || 0), 0);
}
