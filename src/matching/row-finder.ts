import { Injectable } from '@nestjs/common';
import { distinct } from '../common/lists.js';
import { domainOf, sameUrlKey } from '../common/urls.js';
import type { FoundSeries } from '../sources/search.js';
import { isAnswered, isOwnSite, judge } from './judge.js';
import type { Clues, Verdict } from './match.entities.js';
import { hasName } from './names/rank.js';
import { queriesFor, readName } from './names/read-name.js';
import type { Site } from './search/known-sites.js';
import { SiteAsker } from './search/site-asker.js';
import type { SiteVisits } from './site-visits.js';

const MAX_QUERIES = 4;
const MAX_RESULT_PAGES = 3;
const MAX_ADDRESSES = 3;

export interface Finding extends Verdict {
  /** What went wrong at the sites that gave no answer. */
  problems: string[];
}

/** Finds one row's series: at its addresses if it has any, and else by its names, on one site after another. */
@Injectable()
export class RowFinder {
  constructor(private readonly asker: SiteAsker) {}

  async find(clues: Clues, sites: readonly Site[], visits: SiteVisits): Promise<Finding> {
    const problems: string[] = [];
    const verdict =
      (await this.byAddress(clues, visits, problems)) ?? (await this.byName(clues, sites, visits, problems));
    return { ...verdict, problems: distinct(problems) };
  }

  private async byAddress(clues: Clues, visits: SiteVisits, problems: string[]): Promise<Verdict | null> {
    const found = new Map<string, FoundSeries>();
    const verdict = (candidates: FoundSeries[], doubt = clues.caution): Verdict => ({
      confidence: doubt === undefined ? 'sure' : 'likely',
      candidates,
      note: doubt ?? null,
    });
    for (const url of (clues.urls ?? []).slice(0, MAX_ADDRESSES)) {
      const { answer, problem } = await visits.ask(`pages ${domainOf(url)}`, () =>
        this.asker.lookUpSeries(url, visits.signal),
      );
      if (problem) problems.push(problem);
      if (!answer) continue;
      found.set(sameUrlKey(answer.url), answer);
      // Two series of one site are two works, as in a folder that goes on with the sequel.
      const isAlone = [...found.values()].filter((one) => domainOf(one.url) === domainOf(answer.url)).length === 1;
      if (isAlone && hasName(answer, clues.names.map(readName))) return verdict([answer]);
    }
    if (found.size === 0) return null;
    return verdict([...found.values()], found.size > 1 ? 'Its addresses lead to several series.' : undefined);
  }

  private async byName(clues: Clues, sites: readonly Site[], visits: SiteVisits, problems: string[]): Promise<Verdict> {
    const names = [...clues.names, ...(clues.otherNames ?? [])];
    const ofEach = names.map(readName).map(queriesFor);
    // One name's second tries must not use up the turn of the next name.
    const firstTries = ofEach.slice(0, MAX_QUERIES - 1).flatMap(([first]) => first ?? []);
    const queries = distinct([...firstTries, ...ofEach.flat()]).slice(0, MAX_QUERIES);
    const answers: FoundSeries[][] = [];
    for (const site of inOrderFor(clues, sites)) {
      const { answer = [], problem } = await visits.ask(`search ${site.domain}`, () =>
        this.search(site, queries, clues, visits.signal),
      );
      if (problem) problems.push(problem);
      answers.push(answer);
      if (isAnswered(clues, answer)) break;
    }
    return judge(clues, answers);
  }

  private async search(site: Site, queries: string[], clues: Clues, signal: AbortSignal): Promise<FoundSeries[]> {
    const names = clues.names.map(readName);
    const found = new Map<string, FoundSeries>();
    const hasFound = (): boolean => [...found.values()].some((series) => hasName(series, names));
    for (const query of queries) {
      let next: string | undefined;
      // It reads on after a hit too, since a namesake may be on the next page.
      for (let count = 0; count < MAX_RESULT_PAGES; count++) {
        const page = await this.asker.search(site, query, signal, next);
        if (!page) return [];
        for (const series of page.series) found.set(sameUrlKey(series.url), series);
        next = page.next ?? undefined;
        if (!next) break;
      }
      if (hasFound()) break;
    }
    return [...found.values()];
  }
}

function inOrderFor(clues: Clues, sites: readonly Site[]): Site[] {
  return distinct([...sites.filter(({ domain }) => isOwnSite(domain, clues)), ...sites]);
}
