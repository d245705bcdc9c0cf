import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import { isGzipped } from '../../common/files/gzip.js';
import { unlessUnchanged, type Validators, validatorsOf } from '../../common/http/validators.js';
import { trendOf } from '../../common/lists.js';
import { badReply, domainService } from '../../common/service-error.js';
import { assertWithin, DOCUMENT_BYTES, type SizeLimit } from '../../common/size-limits.js';
import { decodeMarkup } from '../../common/text/decode-text.js';
import { messageOf } from '../../common/text/text.js';
import { Clock } from '../../common/time/clock.js';
import { domainOf, parseHttpUrl } from '../../common/urls.js';
import { SiteClient } from '../html/fetching/site-client.js';
import type { Visit } from '../html/fetching/site-requests.js';
import { withQuery } from '../html/queries.js';
import { unchangedSince, type Update, type UpdatesPage, type UpdatesRequest } from '../updates.js';
import type { Sitemap, SitemapEntry } from './parse-sitemap.js';
import { isPrecise, newestOf, partsToRead, recentEntries, type SitemapState } from './sitemap-changes.js';

const ACCEPT = 'application/rss+xml, application/atom+xml, application/xml, text/xml, */*;q=0.8';
const INDEX_PARTS: SizeLimit = {
  max: 20,
  description: 'the limit of 20 parts that may hold something new. Give the one with the chapters',
};

interface State extends SitemapState {
  validators?: Validators;
  /** Of the parts of an index that were read last. */
  ofParts?: Record<string, Validators | undefined>;
}

interface Document {
  text: string;
  url: URL;
  validators?: Validators;
}

/** Reads a domain's `watch_url`: a feed, a sitemap, or an index of sitemaps. */
@Injectable()
export class FeedReader {
  constructor(
    private readonly client: SiteClient,
    private readonly clock: Clock,
  ) {}

  async read(watchUrl: string, request: UpdatesRequest): Promise<UpdatesPage> {
    const visit = { site: domainService(domainOf(request.seriesUrl)), signal: request.signal };
    const state = (request.state ?? {}) as State;
    const validators = request.page ? undefined : state.validators;
    const document = await unlessUnchanged(validators, this.download(visit, request.page ?? watchUrl, validators));
    if (!document) return unchangedSince(state);
    const sitemap = await sitemapIn(visit, document);
    return sitemap ? this.readSitemap(visit, sitemap, document, state) : readFeed(visit, document);
  }

  private async readSitemap(
    visit: Visit,
    { isIndex, entries }: Sitemap,
    { url, validators }: Document,
    state: State,
  ): Promise<UpdatesPage> {
    if (entries.length === 0) throw badReply(visit.site, 'its sitemap is empty.');
    const { pages, ofParts } = isIndex
      ? await this.readParts(visit, partsToRead(entries, state), url, state)
      : { pages: entries, ofParts: undefined };
    const updates = recentEntries(pages, state).flatMap(({ loc, lastmod }) => toUpdate(url, loc, lastmod));
    const next: State = {
      // An entry that is dated ahead must not hide those that come before then.
      newestMs: Math.min(Math.max(newestOf(pages), state.newestMs ?? 0), this.clock.now()),
      parts: isIndex ? Object.fromEntries(entries.map(({ loc, lastmod = '' }) => [loc, lastmod])) : undefined,
      ofParts,
      // An index without times stays the same while its parts change.
      validators: isIndex && entries.some(({ lastmod }) => !isPrecise(lastmod)) ? undefined : validators,
    };
    return { updates, next: null, state: next, isWindow: true };
  }

  private async readParts(
    visit: Visit,
    links: readonly string[],
    base: URL,
    state: State,
  ): Promise<Pick<State, 'ofParts'> & { pages: SitemapEntry[] }> {
    assertWithin(INDEX_PARTS, links.length, "The sitemap's index");
    const parts: SitemapEntry[][] = [];
    const ofParts = new Map<string, Validators | undefined>();
    for (const link of links) {
      const validators = state.ofParts?.[link];
      const document = await unlessUnchanged(validators, this.download(visit, link, validators, base));
      ofParts.set(link, document ? document.validators : validators);
      if (!document) continue;
      const part = await sitemapIn(visit, document);
      if (!part || part.isIndex) throw badReply(visit.site, `${link} is no sitemap of pages.`);
      parts.push(part.entries);
    }
    return { pages: parts.flat(), ofParts: Object.fromEntries(ofParts) };
  }

  private async download(visit: Visit, link: string, validators?: Validators, base?: URL): Promise<Document> {
    const url = parseHttpUrl(link, base);
    if (!url) throw badReply(visit.site, `${link} is no address.`);
    const reply = await this.client.download(visit, { url, what: 'the feed', headers: { accept: ACCEPT }, validators });
    // A sitemap.xml.gz is sent as the file that it is.
    const bytes = isGzipped(reply.bytes)
      ? await promisify(gunzip)(reply.bytes, { maxOutputLength: DOCUMENT_BYTES.max })
      : reply.bytes;
    return { text: decodeMarkup(bytes), url: reply.url, validators: validatorsOf(reply.headers) };
  }
}

// The parsers are slow to load, and most servers have no `watch_url`.

async function sitemapIn({ site }: Visit, { text }: Document): Promise<Sitemap | null> {
  const { parseSitemap } = await import('./parse-sitemap.js');
  return parseSitemap(text).catch((error: unknown) => {
    throw badReply(site, `its sitemap cannot be read: ${messageOf(error)}.`);
  });
}

async function readFeed({ site }: Visit, { text, url, validators }: Document): Promise<UpdatesPage> {
  const { entries, nextLink } = await import('./parse-feed.js')
    .then(({ parseFeed }) => parseFeed(text))
    .catch((error: unknown) => {
      throw badReply(site, `${url.href} is no whole RSS or Atom feed, and no sitemap (${messageOf(error)}).`);
    });
  // By most of its steps, since an old post may be pinned at the top.
  const isOldestFirst = trendOf(entries.map(({ time }) => Date.parse(time ?? ''))) > 0;
  const updates = (isOldestFirst ? entries.toReversed() : entries).flatMap(({ link, id = '', time = '', title }) =>
    toUpdate(url, link, `${id} ${time} ${title ?? ''}`, title),
  );
  return {
    updates,
    next: parseHttpUrl(nextLink ?? laterPageOf(url), url)?.href ?? null,
    state: { validators } satisfies State,
  };
}

/** WordPress names no next page, but has one. Another site gives the same page again, which ends the list. */
function laterPageOf(url: URL): string {
  return withQuery(url, { paged: `${(Number(url.searchParams.get('paged')) || 1) + 1}` }).href;
}

function toUpdate(base: URL, link: string | undefined, mark?: string, title?: string): Update[] {
  const url = link && parseHttpUrl(link, base);
  return url ? [{ url: url.href, mark, title }] : [];
}
