import { Injectable } from '@nestjs/common';
import { domainService, ServiceError } from '../../common/service-error.js';
import { oneLine } from '../../common/text/text.js';
import { domainOf, normaliseSeriesUrl } from '../../common/urls.js';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import { Admission } from '../../limits/admission.js';
import { DomainLimits } from '../../limits/domain-limits.js';
import { ServiceWatch } from '../../limits/service-watch.js';
import type { FoundSeries, SearchPage } from '../../sources/search.js';
import type { ListRequest, Source } from '../../sources/source.js';
import { Sources } from '../../sources/sources.js';
import type { Site } from './known-sites.js';

/** The site was not asked, since it is switched off or on hold. */
export class NotAskedError extends Error {
  constructor(
    message: string,
    /** Set if the site has only asked us to slow down. */
    readonly throttledUntil: number | null,
  ) {
    super(message);
  }
}

/** Puts single questions to sites, where their switch and their holds allow. */
@Injectable()
export class SiteAsker {
  constructor(
    private readonly database: Database,
    private readonly admission: Admission,
    private readonly limits: DomainLimits,
    private readonly serviceWatch: ServiceWatch,
    private readonly sources: Sources,
    private readonly settings: Settings,
  ) {}

  /** Null if the site turns out to have no search. */
  async search(site: Site, title: string, signal: AbortSignal, page?: string): Promise<SearchPage | null> {
    const { source, domain, ...place } = site;
    const language = this.settings.defaultLanguage;
    const found = await this.ask(domain, () => source.searchSeries({ ...place, title, language, page, signal }));
    return found && { ...found, series: found.series.flatMap(tidy) };
  }

  async lookUpSeries(url: string, signal: AbortSignal): Promise<FoundSeries | null> {
    const found = await this.askAt(url, signal, (source, request) => source.lookUpSeries(request));
    return found && (tidy(found)[0] ?? null);
  }

  /** Null if the address is no list's. */
  async readPublicList(url: string, signal: AbortSignal): Promise<FoundSeries[] | null> {
    return (await this.askAt(url, signal, (source, request) => source.readPublicList(request)))?.flatMap(tidy) ?? null;
  }

  private async askAt<Answer>(
    seriesUrl: string,
    signal: AbortSignal,
    question: (source: Source, request: Omit<ListRequest, 'needsDetails'>) => Promise<Answer>,
  ): Promise<Answer> {
    const limits = await this.limits.of(this.database.read, domainOf(seriesUrl));
    const request = { seriesUrl, choice: limits.source, language: this.settings.defaultLanguage, signal };
    return this.ask(limits.domain, () => question(this.sources.for(limits), request));
  }

  private async ask<Answer>(domain: string, question: () => Promise<Answer>): Promise<Answer> {
    await this.assertAdmitted(domain);
    try {
      return await question();
    } catch (error) {
      // A broken search is no outage of the site, but a request to slow down holds for all of it.
      if (error instanceof ServiceError && error.failure.fault === 'throttled') {
        await this.serviceWatch.noteFailure(error.failure, { subject: `search:${domain}`, probing: [] });
        await this.assertAdmitted(domain);
      }
      throw error;
    }
  }

  private async assertAdmitted(domain: string): Promise<void> {
    const { read } = this.database;
    const [limits, services] = [await this.limits.of(read, domain), [domainService(domain)]];
    const admission = await this.admission.snapshot(read);
    const verdict = admission.verdictOn({ work: 'scan', services, limits, mayProbe: true });
    if (verdict.isAdmitted) return;
    const isThrottled = admission.holds.on(services).every(({ kind }) => kind === 'throttle');
    throw new NotAskedError(verdict.reasons.join(' '), isThrottled ? verdict.until : null);
  }
}

function tidy(series: FoundSeries): FoundSeries[] {
  const [url, title] = [normaliseSeriesUrl(series.url), oneLine(series.title, 500)];
  const otherTitles = series.otherTitles?.slice(0, 100).map((other) => oneLine(other, 500));
  return url && title ? [{ ...series, url, title, otherTitles }] : [];
}
