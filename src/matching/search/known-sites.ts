import { Injectable } from '@nestjs/common';
import { distinct } from '../../common/lists.js';
import { domainOf } from '../../common/urls.js';
import { Database } from '../../database/database.js';
import { AUTO_SOURCE, DomainLimits, type Limits } from '../../limits/domain-limits.js';
import { domainRepository } from '../../limits/domain.repository.js';
import { MANGADEX_DOMAIN } from '../../sources/mangadex/mangadex.source.js';
import type { SearchRequest } from '../../sources/search.js';
import type { Source } from '../../sources/source.js';
import { Sources } from '../../sources/sources.js';
import { SyncService } from '../../sync/index.js';

export const MANGADEX_URL = `https://${MANGADEX_DOMAIN}`;

/** A site that can be searched, and how. */
export interface Site extends Pick<SearchRequest, 'siteUrl' | 'seriesUrl' | 'choice'> {
  domain: string;
  source: Source;
}

export function whyNotSearched(domain: string): string {
  return `${domain} cannot be searched. It needs a site_url or a registered series, and a site profile that can search.`;
}

@Injectable()
export class KnownSites {
  constructor(
    private readonly database: Database,
    private readonly limits: DomainLimits,
    private readonly sources: Sources,
    private readonly sync: SyncService,
  ) {}

  /** The best first: MangaDex, whose series have ids and many titles, and then by how many series each has here. */
  async searchable(): Promise<Site[]> {
    const { read } = this.database;
    const used = (await this.sync.series.sites(read)).sort((a, b) => b.count - a.count);
    const urls = [...used.map(({ url }) => url), ...(await this.sync.series.fallbackUrls(read))];
    const seriesUrls = new Map(
      urls
        .filter((url) => URL.canParse(url))
        .reverse()
        .map((url) => [domainOf(url), url]),
    );
    const named = (await domainRepository.all(read)).filter(({ siteUrl }) => siteUrl).map(({ domain }) => domain);
    const limitsOf = await this.limits.ofAll(read);
    const domains = distinct([MANGADEX_DOMAIN, ...used.map(({ domain }) => domain), ...seriesUrls.keys(), ...named]);
    return domains.flatMap((domain) => this.siteOf(limitsOf(domain), seriesUrls.get(domain)) ?? []);
  }

  private siteOf(limits: Limits, knownUrl: string | undefined): Site | null {
    const { domain } = limits;
    const siteUrl = limits.siteUrl ?? (domain === MANGADEX_DOMAIN ? MANGADEX_URL : null);
    const place = { domain, siteUrl, seriesUrl: knownUrl ?? siteUrl ?? '' };
    const own = this.sources.find(limits);
    if (own?.offersSearch(domain, limits.source)) return { ...place, source: own, choice: limits.source };
    // The scraper has no search, and the operator may want no request of ours to go to its sites.
    const source = own?.fetchesRemotely && siteUrl !== null && this.sources.findSearcher(domain);
    return source ? { ...place, source, choice: AUTO_SOURCE } : null;
  }
}
