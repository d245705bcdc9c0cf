import { Injectable, NotFoundException } from '@nestjs/common';
import type { PageQuery } from '../api/paging.js';
import { distinct } from '../common/lists.js';
import { chapterQuotaService, domainService, imageHostService } from '../common/service-error.js';
import { Database } from '../database/database.js';
import { THE_SERVICE } from '../history/author.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { domainRepository } from '../limits/domain.repository.js';
import { describeHold } from '../limits/hold-snapshot.js';
import { Holds } from '../limits/holds.js';
import { Sources } from '../sources/sources.js';
import { SyncService } from '../sync/index.js';
import { stateOf } from '../watch/watch.entities.js';
import { Watches } from '../watch/watches.js';
import { DomainEditor } from './domain-editor.js';
import { settingsOf } from './domain-settings.js';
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
    private readonly editor: DomainEditor,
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

  async put(domain: string, changes: DomainChanges, author = THE_SERVICE): Promise<DomainView> {
    await this.editor.change(domain, changes, author);
    return this.view(domain);
  }

  /** The domain has the default limits again. */
  async remove(domain: string, author = THE_SERVICE): Promise<DomainView> {
    await this.get(domain);
    await this.editor.reset(domain, author);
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
      ...settingsOf(limits, watch),
      is_configured: row !== null,
      series_count: await this.sync.series.count(read, { sourceDomain: domain }),
      waiting_for: holds.map(describeHold).join(' ') || null,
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
