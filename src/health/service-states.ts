import { Injectable } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { isDomainKey, type Service } from '../common/service-error.js';
import { toIso } from '../common/time/clock.js';
import { domainOf } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { Events } from '../events/events.js';
import { outboxRepository } from '../events/outbox.repository.js';
import { batchJobRepository } from '../jobs/batch-job.repository.js';
import { Library, publishingServices } from '../library/library.js';
import { DATABASE, DatabaseWatch } from '../limits/database-watch.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { describeInactive } from '../limits/hold-snapshot.js';
import type { Hold } from '../limits/hold.entity.js';
import { Holds } from '../limits/holds.js';
import { Rotations } from '../limits/rotations.js';
import { BACKUPS, UnstoredOutages } from '../limits/unstored-outages.js';
import { ZIP_STORE } from '../sources/remote-archives.js';
import { SCRAPER, ScraperClient } from '../sources/scraper/scraper.client.js';
import { SyncService } from '../sync/index.js';

const STATES = {
  pause: 'paused',
  throttle: 'throttled',
  outage: 'down',
  doubt: 'up',
  reopening: 'up',
  strained: 'up',
} as const;
/** Listeners whose ids are not these belong to subscriptions, which are not for everyone to see. */
const SHOWN_LISTENERS = ['cache-purge', 'komga', 'kavita', 'novu'];

export class ServiceState {
  @ApiProperty() key!: string;
  @ApiProperty() name!: string;
  @ApiProperty({ enum: ['up', 'down', 'throttled', 'paused'] }) state!: (typeof STATES)[keyof typeof STATES];
  @ApiPropertyOptional() reason?: string;
  @ApiPropertyOptional({ description: "The service's own words, or a remedy." }) detail?: string;
  @ApiPropertyOptional({ format: 'date-time' }) since?: string;
  @ApiPropertyOptional({ format: 'date-time', description: 'When a throttle ends.' }) until?: string;
  @ApiPropertyOptional({ type: [String], description: 'The state of each key, by position.' }) keys?: string[];
  @ApiPropertyOptional({ type: [String], description: 'The state of each host, by position.' }) hosts?: string[];
}

/** How everything that the work depends on is doing. */
@Injectable()
export class ServiceStates {
  constructor(
    private readonly database: Database,
    private readonly holds: Holds,
    private readonly rotations: Rotations,
    private readonly scraper: ScraperClient,
    private readonly events: Events,
    private readonly library: Library,
    private readonly unstored: UnstoredOutages,
    private readonly databaseWatch: DatabaseWatch,
    private readonly limits: DomainLimits,
    private readonly sync: SyncService,
    private readonly settings: Settings,
  ) {}

  /** Every configured service, and the domains that are on hold or paused. */
  async list(): Promise<{ services: ServiceState[]; domains: ServiceState[] }> {
    const holds = await this.holds.snapshot(this.database.read);
    const all = [SCRAPER, ...publishingServices(this.library)];
    const needed = all.filter((service) => this.scraper.isConfigured || ![SCRAPER, ZIP_STORE].includes(service));
    const services = needed.map((service) => this.stateOf(service, holds.on([service])[0]));
    const heldDomains = holds.all.filter((hold) => isDomainKey(hold.key) && holds.isInForce(hold));
    return {
      services: [...services, ...(await this.listeners()), ...this.ownStorage()],
      domains: [...heldDomains.map((hold) => this.stateOf(hold, hold)), ...(await this.pausedDomains())],
    };
  }

  /** These can be told without the database. */
  ownStorage(): ServiceState[] {
    this.databaseWatch.checkFile();
    return [DATABASE, ...(this.settings.databaseUrl ? [] : [BACKUPS])].map((service) => {
      const outage = this.unstored.of(service);
      const { reason, detail, since } = outage ?? {};
      return { ...service, state: outage ? 'down' : 'up', reason, detail, since };
    });
  }

  /** Only those that work waits for. */
  private async pausedDomains(): Promise<ServiceState[]> {
    const { read } = this.database;
    const paused: ServiceState[] = [];
    const inactive = await this.limits.inactive(read);
    const batches =
      inactive.length > 0 ? (await batchJobRepository.open(read)).filter(({ status }) => status === 'pending') : [];
    for (const domain of inactive) {
      if (batches.some(({ mangaUrl }) => domainOf(mangaUrl) === domain) || (await this.sync.hasWorkOn(read, domain))) {
        paused.push({ key: `paused:${domain}`, name: domain, state: 'paused', reason: describeInactive(domain) });
      }
    }
    return paused;
  }

  private async listeners(): Promise<ServiceState[]> {
    const states = await outboxRepository.states(this.database.read);
    const listeners = (await this.events.listeners(this.database.read)).filter(({ id }) =>
      SHOWN_LISTENERS.includes(id),
    );
    return listeners.map(({ id }) => {
      const error = states.find(({ listenerId }) => listenerId === id)?.lastError;
      const trouble = error ? { state: 'down' as const, reason: 'The last call failed.', detail: error } : {};
      return { ...this.stateOf({ key: id, name: id }), ...trouble };
    });
  }

  private stateOf({ key, name }: Service, hold?: Hold): ServiceState {
    const rotation = this.rotations.all.find(({ service, values }) => service.key === key && values.length > 1);
    const members = rotation && { [rotation.kind]: rotation.states() };
    if (!hold) return { key, name, state: 'up', ...members };
    return {
      key,
      name,
      state: STATES[hold.kind],
      reason: hold.reason,
      detail: hold.detail ?? undefined,
      since: hold.since,
      until: hold.kind === 'throttle' ? toIso(hold.until) : undefined,
      ...members,
    };
  }
}
