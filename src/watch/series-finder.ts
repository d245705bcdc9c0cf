import { unescape } from 'node:querystring';
import { foldText } from '../chapter-numbers/fold-text.js';
import { CHAPTER_WORDS, EPISODE_WORDS, VOLUME_WORDS } from '../chapter-numbers/words.js';
import { ascending, distinct, groupBy } from '../common/lists.js';
import { parentOf, sameUrlKey } from '../common/urls.js';
import { UUID_PATTERN } from '../common/uuid.js';
import type { Update } from '../sources/updates.js';
import type { SeriesAddress } from '../sync/index.js';

const UUID = new RegExp(UUID_PATTERN, 'gi');
/** Some sites put a number before every slug, and change it now and then. */
const CHANGING_PREFIX = /^[a-z]?\d{5,}-/;
const COUNTING_WORD = new RegExp(
  `-(?:${[...CHAPTER_WORDS, ...EPISODE_WORDS, ...VOLUME_WORDS, 'season', 's', 'c', 'v'].map(toSlug).join('|')})-?\\d`,
  'gu',
);
const EXTRA_WORD = /-(?:chapter|prologue|epilogue|extra|special|side-story|omake|one-?shot)(?:-|$)/g;

/** Says which of a domain's series a link is about, be it the series' own or a chapter's. */
export class SeriesFinder {
  private readonly byAddress: Map<string, SeriesAddress[]>;
  private readonly byId: Map<string | undefined, SeriesAddress[]>;
  private readonly bySlug: Map<string, SeriesAddress[]>;
  private readonly byTitle: Map<string, SeriesAddress[]>;

  /** Such as `/manga/`. */
  private readonly folders: Set<string>;

  constructor(all: readonly SeriesAddress[]) {
    this.folders = new Set(all.map(({ url }) => parentOf(addressOf(url))).filter((folder) => folder !== '/'));
    this.byAddress = groupBy(all, ({ url }) => addressOf(url));
    this.byId = groupBy(all, ({ url }) => idsIn(url)[0]);
    // With a query, the path is every series'.
    this.bySlug = groupBy(all, ({ url }) => (url.includes('?') ? '' : (slugsIn(url).at(-1) ?? '')));
    this.byTitle = groupBy(all, ({ title }) => toSlug(title));
  }

  /** Several, if it is registered in several languages. The host is not looked at, since a feed may have its own. */
  find({ url, title }: Pick<Update, 'url' | 'title'>): SeriesAddress[] {
    // A number alone is as likely a chapter's, or a year.
    const named = slugsIn(url).filter((slug) => /\p{L}/u.test(slug));
    // Among the series' own pages, `tale-2` is a sequel.
    const isAmongSeries = this.folders.has(parentOf(addressOf(url)).replace(/^(\/[^/]+\/).+/, '$1'));
    const slugs = named.flatMap((slug) => seriesSlugsOf(slug, !isAmongSeries));
    // One language may be registered with its slug after the id, and another without.
    const exact = [firstIn(this.byAddress, withParents(addressOf(url))), firstIn(this.byId, idsIn(url))];
    if (exact.some(Boolean)) return distinct(exact.flatMap((found) => found ?? []));
    const withSlug = (slug: string): SeriesAddress[] | undefined =>
      firstIn(this.bySlug, [slug]) ?? (named.includes(slug) ? undefined : firstIn(this.byTitle, [slug]));
    return slugs.map(withSlug).find(Boolean) ?? firstIn(this.byTitle, seriesSlugsOf(toSlug(title ?? ''))) ?? [];
  }
}

function firstIn(
  index: ReadonlyMap<string | undefined, SeriesAddress[]>,
  keys: readonly string[],
): SeriesAddress[] | undefined {
  return keys.map((key) => (key ? index.get(key) : undefined)).find(Boolean);
}

/** The path and query. */
function addressOf(url: string): string {
  return sameUrlKey(url)
    .replace(/^[^/]*/, '')
    .toLowerCase();
}

/** The address, and what is left of it as its parts are taken off the end. */
function withParents(address: string): string[] {
  return [address, ...[...address.matchAll(/[/?&]/g)].map(({ index }) => address.slice(0, index)).reverse()];
}

function idsIn(url: string): string[] {
  return url.toLowerCase().match(UUID) ?? [];
}

function slugsIn(url: string): string[] {
  const parts = new URL(url).pathname.split('/').map((part) => unescape(part).replace(/\.(?:html?|php)$/, ''));
  return parts.map((part) => toSlug(part).replace(CHANGING_PREFIX, '')).filter(Boolean);
}

/**
 * What the series may be called in `tale-chapter-2` or `tale-2`, the longest first. Nothing but a chapter's own words is
 * taken off, so neither `tale-of-more-chapter-2` nor `tale-2-chapter-5` is one of `tale`.
 */
function seriesSlugsOf(slug: string, mayEndInNumber = true): string[] {
  const words = [...slug.matchAll(COUNTING_WORD), ...slug.matchAll(EXTRA_WORD)];
  const cuts = words.length > 0 || !mayEndInNumber ? words : [...slug.matchAll(/-(?=\d[\d-]*$)/g)];
  return [
    slug,
    ...ascending(cuts.map(({ index }) => index))
      .reverse()
      .map((index) => slug.slice(0, index)),
  ];
}

function toSlug(text: string): string {
  return foldText(text.slice(0, 300))
    .replace(/['’]/g, '')
    .replace(/[^\p{L}\p{M}\d]+/gu, '-')
    .replace(/^-|-$/g, '');
}
