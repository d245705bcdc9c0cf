import { BadRequestException, Injectable, NotFoundException } from '@nestjs/common';
import type { PageQuery } from '../common/api/paging.js';
import { distinct } from '../common/lists.js';
import { domainOf } from '../common/urls.js';
import { chapterQuotaService, domainService } from '../common/service-error.js';
import { Clock } from '../common/time/clock.js';
import { WorkSignals } from '../common/work/work-signals.js';
import { Database } from '../database/database.js';
import { sql } from '../database/sql.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { SourceDomain } from '../limits/domain.entities.js';
import { describeHold } from '../limits/hold-snapshot.js';
import { Holds } from '../limits/holds.js';
import { Sources } from '../sources/sources.js';
import { Series } from '../sync/series/series.entity.js';
import type { DomainChanges, DomainPage, DomainView } from './domain.dto.js';

@Injectable()
export class DomainsService {
  constructor(
    private readonly database: Database,
    private readonly limits: DomainLimits,
    private readonly holds: Holds,
    private readonly sources: Sources,
    private readonly clock: Clock,
    private readonly signals: WorkSignals,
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
    await this.database.write(async (tx) => {
      const now = this.clock.nowIso();
      const row = { createdAt: now, ...(await this.limits.of(tx, domain)), updatedAt: now };
      await tx.update(SourceDomain, await tx.upsert(SourceDomain, row), {
        delayBetweenChaptersMs: changes.delay_between_chapters_ms,
        maxConcurrentChapters: changes.max_concurrent_chapters,
        isActive: changes.is_active,
        notes: changes.notes,
        source: changes.source,
      });
    });
    this.signals.wakeAll();
    return this.view(domain);
  }

  /** The domain has the default limits again. */
  async remove(domain: string): Promise<DomainView> {
    await this.get(domain);
    await this.database.write((tx) => tx.removeWhere(SourceDomain, sql`domain = ${domain}`));
    this.signals.wakeAll();
    return this.view(domain);
  }

  private async inUseOrConfigured(): Promise<string[]> {
    const { read } = this.database;
    const rows = await read.rows<{ domain: string }>(sql`
      SELECT domain FROM source_domains UNION SELECT DISTINCT source_domain FROM manga_registry
      UNION SELECT domain FROM lanes UNION SELECT DISTINCT domain FROM scans`);
    const fallbacks = await read.rows<{ fallback_urls: string }>(
      sql`SELECT fallback_urls FROM manga_registry WHERE fallback_urls <> '[]'`,
    );
    const fallbackDomains = fallbacks.flatMap((row) => (JSON.parse(row.fallback_urls) as string[]).map(domainOf));
    return distinct([...rows.map(({ domain }) => domain), ...fallbackDomains]).sort();
  }

  private async view(domain: string): Promise<DomainView> {
    const { read } = this.database;
    const row = await read.findOne(SourceDomain, sql`domain = ${domain}`);
    const limits = row ?? this.limits.defaultsFor(domain);
    const holds = (await this.holds.snapshot(read)).on([domainService(domain), chapterQuotaService(domain)]);
    return {
      domain,
      delay_between_chapters_ms: limits.delayBetweenChaptersMs,
      max_concurrent_chapters: limits.maxConcurrentChapters,
      is_active: limits.isActive,
      notes: limits.notes,
      source: limits.source,
      is_configured: row !== null,
      series_count: await read.count(Series, sql`source_domain = ${domain}`),
      waiting_for: holds.map(describeHold).join(' ') || null,
      created_at: row?.createdAt ?? null,
      updated_at: row?.updatedAt ?? null,
    };
  }
}
