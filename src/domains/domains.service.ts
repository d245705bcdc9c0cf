import { BadRequestException, Injectable, NotFoundException } from '@nestjs/common';
import type { PageQuery } from '../api/paging.js';
import { distinct } from '../common/lists.js';
import { chapterQuotaService, domainService, imageHostService } from '../common/service-error.js';
import { domainOf } from '../common/urls.js';
import { Database } from '../database/database.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { domainRepository } from '../limits/domain.repository.js';
import { describeHold } from '../limits/hold-snapshot.js';
import { Holds } from '../limits/holds.js';
import { Sources } from '../sources/sources.js';
import { SyncService } from '../sync/index.js';
import { stateOf } from '../watch/watch.entities.js';
import { Watches } from '../watch/watches.js';
import type { DomainChanges, DomainPage, DomainView } from './domain.dto.js';

@Injectable()
export class DomainsService {
  constructor(
    private readonly database: Database,
    private readonly limits: DomainLimits,
    private readonly holds: Holds,
    private readonly sources: Sources,
    private readonly sync: SyncService,
    private readonly watches: Watches,
  ) {}

  async list(query: PageQuery): Promise<DomainPage> {
    const names = await this.inUseOrConfigured();
    const domains = await Promise.all(query.cut(names).map((domain) => this.view(domain)));
    return { domains, sources: this.sources.choices(), ...query.describe(names.length) };
  }

  async get(domain: string): Promise<DomainView> {
    if (!(await this.inUseOrConfigured()).includes(domain)) throw new NotFoundException('Domain not found');
    return this.view(domain);
  }

  async put(domain: string, changes: DomainChanges): Promise<DomainView> {
    const choices = this.sources.choices();
    if (changes.source !== undefined && !choices.includes(changes.source)) {
      throw new BadRequestException(`source must be one of ${choices.join(', ')}.`);
    }
    if (changes.site_url && domainOf(changes.site_url) !== domain) {
      throw new BadRequestException(`site_url must be an address on ${domain}.`);
    }
    await this.limits.set(domain, {
      delayBetweenChaptersMs: changes.delay_between_chapters_ms,
      maxConcurrentChapters: changes.max_concurrent_chapters,
      isActive: changes.is_active,
      notes: changes.notes,
      source: changes.source,
      siteUrl: changes.site_url,
    });
    await this.watches.set(domain, {
      mode: changes.watch,
      url: changes.watch_url,
      intervalMs: changes.watch_interval_ms,
    });
    return this.view(domain);
  }

  /** The domain has the default limits again. */
  async remove(domain: string): Promise<DomainView> {
    await this.get(domain);
    await this.limits.reset(domain);
    await this.watches.reset(domain);
    return this.view(domain);
  }

  private async inUseOrConfigured(): Promise<string[]> {
    const { read } = this.database;
    const configured = (await domainRepository.all(read)).map(({ domain }) => domain);
    return distinct([...configured, ...(await this.sync.domainsInUse(read))]).sort();
  }

  private async view(domain: string): Promise<DomainView> {
    const { read } = this.database;
    const row = await domainRepository.find(read, domain);
    const limits = row ?? this.limits.defaultsFor(domain);
    const holds = (await this.holds.snapshot(read)).on([
      domainService(domain),
      chapterQuotaService(domain),
      imageHostService(domain),
    ]);
    const watch = await this.watches.of(domain);
    const prospect = await this.watches.prospectOf(watch, limits);
    return {
      domain,
      delay_between_chapters_ms: limits.delayBetweenChaptersMs,
      max_concurrent_chapters: limits.maxConcurrentChapters,
      is_active: limits.isActive,
      notes: limits.notes,
      source: limits.source,
      site_url: limits.siteUrl ?? null,
      is_configured: row !== null,
      series_count: await this.sync.series.count(read, { sourceDomain: domain }),
      waiting_for: holds.map(describeHold).join(' ') || null,
      watch: watch.mode,
      watch_url: watch.url,
      watch_interval_ms: watch.intervalMs,
      watch_state: stateOf(watch),
      watch_read_at: watch.readAt,
      watch_misses: watch.misses,
      watch_error: watch.error,
      can_watch: prospect.isPossible,
      watch_spared_scans_per_day: prospect.sparedScansPerDay,
      watch_reads_per_day: prospect.readsPerDay,
      created_at: row?.createdAt ?? null,
      updated_at: row?.updatedAt ?? null,
    };
  }
}
