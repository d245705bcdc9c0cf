import { Injectable } from '@nestjs/common';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { Clock, SECOND_MS } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import type { ProductEvent } from '../events/event.js';
import { Events } from '../events/events.js';
import { DATABASE, DatabaseWatch } from '../limits/database-watch.js';
import { SyncService } from '../sync/index.js';
import { stateOf } from '../watch/watch.entities.js';
import { Watches } from '../watch/watches.js';
import { domainFigures } from './domain-figures.js';
import { QueueCounts } from './queue-counts.js';
import { type ServiceState, ServiceStates } from './service-states.js';

const PREFIX = 'scraper_worker_';

/** Counters and histograms are of this process. Gauges are read from the database, and so are of the whole fleet. */
@Injectable()
export class Metrics {
  readonly registry = new Registry();
  private hasProcessMetrics = false;

  private readonly chapters = new Counter(
    this.named('chapters_total', 'Chapters that ended, by outcome.', ['outcome']),
  );
  private readonly failedRounds = new Counter(
    this.named('failed_rounds_total', 'Rounds of a series that failed.', ['type']),
  );
  private readonly stages = new Histogram({
    ...this.named('stage_duration_seconds', 'Time that a stage took, when it succeeded.', ['stage']),
    buckets: [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120],
  });
  private readonly latency = new Histogram({
    ...this.named(
      'discovery_to_publication_seconds',
      'Time from the scan that found a chapter to its publication.',
      [],
    ),
    buckets: [1, 5, 15, 60, 300, 900, 3600, 4 * 3600, 24 * 3600],
  });
  private readonly freshness = new Histogram({
    ...this.named(
      'release_to_library_seconds',
      "Time from a new chapter's release to its publication, where the source gives the time.",
      [],
    ),
    buckets: [60, 300, 900, 3600, 3 * 3600, 6 * 3600, 24 * 3600],
  });
  private readonly watchStates = new Gauge(this.named('domains_watched', 'Domains whose updates are read.', ['state']));
  private readonly depth = new Gauge(this.named('queue_depth', 'Work that has not ended.', ['queue']));
  private readonly age = new Gauge(
    this.named('queue_oldest_age_seconds', 'How long the oldest work has waited.', ['queue']),
  );
  private readonly failedChapters = new Gauge(
    this.named('failed_chapters', 'Chapters that have run out of attempts.', []),
  );
  private readonly series = new Gauge(this.named('series', 'Series, by status.', ['status']));
  private readonly attention = new Gauge(
    this.named('series_needing_attention', 'Series with a failure, a review or lacking chapters.', []),
  );
  private readonly openReviews = new Gauge(this.named('open_reviews', 'Questions that wait for an answer.', []));
  private readonly serviceUp = new Gauge(
    this.named('service_up', '0 while a service is down, throttled or paused.', ['service']),
  );
  private readonly domainsHeld = new Gauge(this.named('domains_held', 'Domains that are on hold.', ['state']));
  private readonly domainUp = new Gauge(
    this.named('domain_up', '0 while a domain or its image host is down.', ['domain']),
  );
  private readonly domainThrottled = new Gauge(
    this.named('domain_throttled', '1 while a domain has asked for a wait.', ['domain']),
  );
  private readonly domainSeries = new Gauge(this.named('domain_series', 'Series, by their first source.', ['domain']));
  private readonly domainFailedScans = new Gauge(
    this.named('domain_failed_scans', 'Series whose latest scan failed, by their first source.', ['domain']),
  );

  constructor(
    private readonly counts: QueueCounts,
    private readonly states: ServiceStates,
    private readonly clock: Clock,
    private readonly databaseWatch: DatabaseWatch,
    private readonly watches: Watches,
    private readonly database: Database,
    private readonly sync: SyncService,
    events: Events,
  ) {
    // Prometheus sees no increase in a counter's first sample, so each starts at zero.
    for (const type of ['scan_failed', 'sync_failed']) this.failedRounds.inc({ type }, 0);
    for (const outcome of ['completed', 'skipped', 'failed']) this.chapters.inc({ outcome }, 0);
    events.live.on('event', (event) => this.count(event));
  }

  async text(): Promise<string> {
    // Not before it is asked for, since watching the event loop keeps an idle process busy.
    if (!this.hasProcessMetrics) collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 200 });
    this.hasProcessMetrics = true;
    try {
      await this.readQueues();
      await this.readServices();
      await this.readWatches();
    } catch (error) {
      // A damaged database is the very thing to report.
      if (!this.databaseWatch.isLost) throw error;
      this.serviceUp.set({ service: DATABASE.key }, 0);
    }
    return this.registry.metrics();
  }

  private count({ type, data }: ProductEvent): void {
    if (type === 'stage.ended') this.stages.observe({ stage: data.stage }, data.duration_ms / SECOND_MS);
    if (type === 'series.failed') this.failedRounds.inc({ type: data.failure_type });
    if (type !== 'chapter.ended') return;
    this.chapters.inc({ outcome: data.outcome });
    if (data.outcome === 'completed') this.latency.observe(data.waited_ms / SECOND_MS);
    if (data.since_release_ms !== undefined) this.freshness.observe(data.since_release_ms / SECOND_MS);
  }

  private async readQueues(): Promise<void> {
    const counts = await this.counts.get();
    const { failed, ...unfinished } = counts.chapters;
    const ageOf = (time: string | null): number =>
      time === null ? 0 : (this.clock.now() - Date.parse(time)) / SECOND_MS;
    const depths = { ...unfinished, scans: counts.scans, deliveries: counts.deliveries };
    for (const [queue, depth] of Object.entries(depths)) this.depth.set({ queue }, depth);
    for (const [status, count] of Object.entries(counts.series)) this.series.set({ status }, count);
    this.failedChapters.set(failed);
    this.attention.set(counts.series_needing_attention);
    this.openReviews.set(counts.open_reviews);
    this.age.set({ queue: 'chapters' }, ageOf(counts.oldest_waiting_chapter_at));
    this.age.set({ queue: 'scans' }, ageOf(counts.oldest_overdue_scan_at));
  }

  private async readServices(): Promise<void> {
    const { services, domains } = await this.states.list();
    for (const { key, state } of services) this.serviceUp.set({ service: key }, Number(state === 'up'));
    for (const state of ['down', 'throttled', 'paused']) {
      this.domainsHeld.set({ state }, domains.filter((one) => one.state === state).length);
    }
    await this.readDomains(domains);
  }

  private async readDomains(held: readonly ServiceState[]): Promise<void> {
    const figures = domainFigures(await this.sync.series.countByDomain(this.database.read), held);
    for (const gauge of [this.domainUp, this.domainThrottled, this.domainSeries, this.domainFailedScans]) gauge.reset();
    for (const { domain, isDown, isThrottled, series, failedScans } of figures) {
      this.domainUp.set({ domain }, Number(!isDown));
      this.domainThrottled.set({ domain }, Number(isThrottled));
      this.domainSeries.set({ domain }, series);
      this.domainFailedScans.set({ domain }, failedScans);
    }
  }

  private async readWatches(): Promise<void> {
    const states = (await this.watches.all()).map(stateOf);
    for (const state of ['healthy', 'failing']) {
      this.watchStates.set({ state }, states.filter((one) => one === state).length);
    }
  }

  private named(
    name: string,
    help: string,
    labelNames: string[],
  ): { name: string; help: string; labelNames: string[]; registers: Registry[] } {
    return { name: PREFIX + name, help, labelNames, registers: [this.registry] };
  }
}
