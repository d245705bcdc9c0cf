import {
  BadRequestException,
  ConflictException,
  Injectable,
  NotFoundException,
  ServiceUnavailableException,
} from '@nestjs/common';
import { FinalError } from '../common/service-error.js';
import { messageOf } from '../common/text/text.js';
import { domainOf, parentOf } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { Admission } from '../limits/admission.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { failureOf, ServiceWatch } from '../limits/service-watch.js';
import { Sources } from '../sources/sources.js';
import { type Series, SyncService } from '../sync/index.js';
import { SeriesFinder } from '../watch/series-finder.js';
import type { SourceHint } from './inbound.dto.js';

@Injectable()
export class SourceHints {
  constructor(
    private readonly database: Database,
    private readonly sync: SyncService,
    private readonly sources: Sources,
    private readonly limits: DomainLimits,
    private readonly admission: Admission,
    private readonly serviceWatch: ServiceWatch,
    private readonly settings: Settings,
  ) {}

  /** A URL may be registered in several languages, and each of them is scanned. */
  async scanNow({ manga_id: mangaId, manga_url: url }: SourceHint): Promise<void> {
    if (!mangaId && !url) throw new BadRequestException('manga_url or manga_id must be given.');
    const found = mangaId ? [await this.sync.series.get(this.database.read, mangaId)] : await this.seriesAt(url ?? '');
    if (found.length === 0) throw new NotFoundException('Manga not found');
    if (found.every(({ blocked }) => blocked)) throw new ConflictException('Manga is blocked.');
    await this.sync.withEachSeries(
      found.map((series) => series.mangaId),
      (tx, series) => this.sync.scanSeries(tx, series, 'single'),
    );
  }

  /** The URL is a series' or a chapter's. */
  private async seriesAt(url: string): Promise<Series[]> {
    const { read } = this.database;
    const exact = await this.sync.identity.atUrl(read, url);
    if (exact.length > 0) return exact;
    const addresses = await this.sync.series.addressesOn(read, domainOf(url));
    const finder = new SeriesFinder(addresses);
    let named = finder.find({ url });
    const [any] = addresses;
    // What lies among the series' pages is another series, or a chapter of one.
    if (named.length === 0 && any && !url.startsWith(parentOf(any.url))) {
      const seriesUrl = await this.askSource(any.url, url);
      if (seriesUrl) named = finder.find({ url: seriesUrl });
    }
    return this.sync.series.byMangaIds(
      read,
      named.map(({ mangaId }) => mangaId),
    );
  }

  /** @throws ServiceUnavailableException if it cannot be asked now, so that the sender tries again. */
  private async askSource(seriesUrl: string, chapterUrl: string): Promise<string | null> {
    const limits = await this.limits.of(this.database.read, domainOf(seriesUrl));
    const source = this.sources.find(limits);
    if (!source || source.fetchesRemotely) return null;
    const services = source.servicesFor(limits.domain, 'scan');
    const verdict = await this.admission.verdictOn(this.database.read, { work: 'scan', services, limits });
    if (!verdict.isAdmitted) throw new ServiceUnavailableException(verdict.reasons.join(' '));
    const request = {
      seriesUrl,
      chapterUrl,
      choice: limits.source,
      signal: AbortSignal.timeout(this.settings.fetchTimeoutMs),
    };
    try {
      return await this.serviceWatch.call(services, { subject: chapterUrl, probing: [] }, () =>
        source.findSeriesOf(request),
      );
    } catch (error) {
      if (error instanceof FinalError || failureOf(error)?.fault === 'failed') return null;
      throw new ServiceUnavailableException(`The chapter's series could not be asked for. ${messageOf(error)}`);
    }
  }
}
