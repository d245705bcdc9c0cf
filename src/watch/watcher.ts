import { Injectable } from '@nestjs/common';
import { distinct } from '../common/lists.js';
import { domainService } from '../common/service-error.js';
import { Clock, MINUTE_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { Admission } from '../limits/admission.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { LeaderLoops } from '../runtime/leader-loops.js';
import { RunningWork } from '../runtime/running-work.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { SyncService } from '../sync/index.js';
import { nextReadAt } from './watch-health.js';
import { WatchReader } from './watch-reader.js';
import { blankWatch, type Watch } from './watch.entities.js';
import { watchRepository, watchScope } from './watch.repository.js';
import { Watches } from './watches.js';

const MAX_READS_AT_ONCE = 4;

/** Starts each domain's read when it is due. In a fleet, only the leader does. */
@Injectable()
export class Watcher {
  private readonly running: RunningWork;
  /** Counting every domain's series is too slow for each pass. */
  private wanted = { domains: new Set<string>(), goodUntilMs: 0 };

  constructor(
    private readonly database: Database,
    private readonly watches: Watches,
    private readonly reader: WatchReader,
    private readonly sync: SyncService,
    private readonly admission: Admission,
    private readonly limits: DomainLimits,
    private readonly clock: Clock,
    private readonly settings: Settings,
    loops: LeaderLoops,
    signals: WorkSignals,
  ) {
    signals.on('watches', () => (this.wanted = { ...this.wanted, goodUntilMs: 0 }));
    const loop = loops.add(
      Watcher.name,
      'watches',
      () => this.pass(),
      () => this.running.drain(0),
    );
    this.running = new RunningWork(() => loop.wake());
  }

  private async pass(): Promise<number> {
    const { read } = this.database;
    const wanted = await this.wantedDomains();
    const stored = new Map((await watchRepository.all(read)).map((watch) => [watch.domain, watch]));
    for (const watch of stored.values()) await this.tidyUp(watch, wanted.has(watch.domain));
    let delayMs = this.wanted.goodUntilMs - this.clock.elapsedMs();
    if (wanted.size === 0) return delayMs;
    const [admission, limitsOf] = [await this.admission.snapshot(read), await this.limits.ofAll(read)];
    const watches = [...wanted].map((domain) => stored.get(domain) ?? blankWatch(domain));
    for (const watch of watches.sort((a, b) => a.triedAt - b.triedAt)) {
      const [limits, intervalMs] = [limitsOf(watch.domain), this.watches.intervalOf(watch)];
      if (this.running.has(watch.domain)) continue;
      const dueInMs = nextReadAt(watch, intervalMs) - this.clock.now();
      const { isAdmitted } = admission.verdictOn({ work: 'scan', services: [domainService(watch.domain)], limits });
      if (dueInMs > 0 || !isAdmitted) delayMs = Math.min(delayMs, dueInMs > 0 ? dueInMs : intervalMs);
      else if (this.running.count < MAX_READS_AT_ONCE) {
        this.running.start(watch.domain, (signal) => this.reader.read(watch, limits, signal));
      }
    }
    return delayMs;
  }

  private async wantedDomains(): Promise<Set<string>> {
    if (this.clock.elapsedMs() < this.wanted.goodUntilMs) return this.wanted.domains;
    const goodUntilMs = this.clock.elapsedMs() + Math.min(this.settings.watchIntervalMs, MINUTE_MS);
    // Stored first, so that a signal which comes meanwhile is not lost.
    const wanted = (this.wanted = { ...this.wanted, goodUntilMs });
    wanted.domains = new Set(await this.watches.wantedDomains());
    return wanted.domains;
  }

  /** Ends a watch that is no longer wanted, and brings back the timed scans of one that is not healthy. */
  private async tidyUp(watch: Watch, isWanted: boolean): Promise<void> {
    const { domain } = watch;
    if (this.running.has(domain)) return;
    const ends = !isWanted && (watch.readAt !== null || watch.badReads > 0);
    if (ends) await this.watches.end(domain);
    if (!watch.hasSparedScans || (watch.unbrokenSince !== null && !ends)) return;
    const mangaIds = (await this.sync.series.addressesOn(this.database.read, domain)).map(({ mangaId }) => mangaId);
    await this.sync.withEachSeries(distinct(mangaIds), (tx, series) => this.sync.bringScanForward(tx, series));
    await this.database.write(
      async (tx) => watchRepository.save(tx, { ...(await watchRepository.of(tx, domain)), hasSparedScans: false }),
      watchScope(domain),
    );
  }
}
