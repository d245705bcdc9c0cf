import { Injectable } from '@nestjs/common';
import { messageOf, oneLine } from '../../common/text/text.js';
import { SECOND_MS } from '../../common/time/clock.js';
import type { FoundSeries } from '../../sources/search.js';
import { bestFirst } from '../names/rank.js';
import { queriesFor, readName } from '../names/read-name.js';
import { KnownSites, type Site, whyNotSearched } from './known-sites.js';
import { ResultViews } from './result-views.js';
import type { SearchFailure, SearchQuery, SearchResults } from './search.dto.js';
import { SiteAsker } from './site-asker.js';

/** Somebody is waiting, so a slow site is left out. */
const TIME_LIMIT_MS = 8 * SECOND_MS;
const MAX_RESULTS = 100;

/** Asks all known sites at once for one title. */
@Injectable()
export class SeriesSearch {
  constructor(
    private readonly sites: KnownSites,
    private readonly asker: SiteAsker,
    private readonly views: ResultViews,
  ) {}

  async search({ title, source_domain: only }: SearchQuery, untilLeft: AbortSignal): Promise<SearchResults> {
    const sites = (await this.sites.searchable()).filter(({ domain }) => domain === (only ?? domain));
    const failures: SearchFailure[] = [];
    const answers = await Promise.all(
      sites.map(async (site) => {
        const timeLimit = AbortSignal.timeout(TIME_LIMIT_MS);
        try {
          return await this.ask(site, title, AbortSignal.any([untilLeft, timeLimit]));
        } catch (error) {
          const tooSlow = `${site.domain} did not answer within ${TIME_LIMIT_MS / SECOND_MS} seconds.`;
          failures.push({
            source_domain: site.domain,
            error: timeLimit.aborted ? tooSlow : oneLine(messageOf(error), 500),
          });
          return [];
        }
      }),
    );
    if (only && !answers[0]) failures.push({ source_domain: only, error: whyNotSearched(only) });
    const found = new Map(answers.flatMap((series) => series ?? []).map((series) => [series.url, series]));
    const best = bestFirst([...found.values()], [readName(title)]).slice(0, MAX_RESULTS);
    return { results: await this.views.of(best), failures };
  }

  private async ask(site: Site, title: string, signal: AbortSignal): Promise<FoundSeries[] | null> {
    for (const query of new Set([title, ...queriesFor(readName(title))])) {
      const page = await this.asker.search(site, query, signal);
      if (page?.series.length !== 0) return page?.series ?? null;
    }
    return [];
  }
}
