import { Injectable } from '@nestjs/common';
import { Clock, earliest, SECOND_MS } from '../common/time/clock.js';
import { LeaderLoops } from '../common/work/leader-loops.js';
import type { WorkLoop } from '../common/work/work-loop.js';
import { WorkSignals } from '../common/work/work-signals.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import type { EventData } from '../events/event.js';
import { Events } from '../events/events.js';
import { Scans } from '../sync/scans/scans.js';
import { findSeries } from '../sync/series/find-series.js';
import { SERIES_ASKER, SeriesScans } from '../sync/series/series-scans.js';
import { NightlyRuns } from './nightly-runs.js';
import { QueueEntry } from './queue-entry.entity.js';

interface DomainRow {
  next_manga_id: string | null;
  last_started_at: number | null;
  syncing: number;
  awaiting_scan: number;
}

/** Works through the run that is open: one start per domain at a time, and an entry ends when its round really has. */
@Injectable()
export class NightlyRunner {
  private readonly loop: WorkLoop;

  constructor(
    private readonly database: Database,
    private readonly runs: NightlyRuns,
    private readonly scans: Scans,
    private readonly seriesScans: SeriesScans,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly signals: WorkSignals,
    loops: LeaderLoops,
    events: Events,
  ) {
    this.loop = loops.add(NightlyRunner.name, 'jobs', () => this.look());
    events.observe('scan.started', (tx, { manga_id }) => this.scanStarted(tx, manga_id));
    events.observe('round.ended', (tx, round) => this.roundEnded(tx, round));
    events.observe('series.removed', (tx, { manga_id }) => this.seriesRemoved(tx, manga_id));
    events.observe('domain.moved', (tx, { from, to }) =>
      tx.run(sql`UPDATE pending_sync_queue SET domain = ${to} WHERE domain = ${from}`),
    );
  }

  wake(): void {
    this.loop.wake();
  }

  private async look(): Promise<number | null> {
    const nextNightAt = await this.runs.openIfDue();
    const nextStartAt = (await this.runs.isOpen(this.database.read)) ? await this.advance() : null;
    const nextAt = earliest(nextNightAt, nextStartAt);
    return nextAt === null ? null : nextAt - this.clock.now();
  }

  private async advance(): Promise<number | null> {
    const domains = (await this.activeDomains()).filter((row) => row.next_manga_id !== null || row.syncing > 0);
    if (domains.length === 0) await this.database.write((tx) => this.runs.close(tx));
    let nextAt: number | null = null;
    // The spacing counts from a scan's real start, so the next is not asked for while one waits for a slot.
    for (const { next_manga_id: mangaId, last_started_at, awaiting_scan } of domains) {
      if (mangaId === null || awaiting_scan > 0) continue;
      const turnAt = (last_started_at ?? 0) + this.settings.nightlySpacingSeconds * SECOND_MS;
      if (turnAt <= this.clock.now()) await this.database.write((tx) => this.start(tx, mangaId), mangaId);
      nextAt = earliest(nextAt, turnAt);
    }
    return nextAt;
  }

  private activeDomains(): Promise<DomainRow[]> {
    const inRun = sql`FROM pending_sync_queue WHERE domain = g.domain AND turn IS NOT NULL`;
    return this.database.read.rows<DomainRow>(sql`
      SELECT (SELECT manga_id ${inRun} AND sync_status = 'pending' ORDER BY turn LIMIT 1) AS next_manga_id,
        (SELECT MAX(started_at) FROM pending_sync_queue WHERE domain = g.domain) AS last_started_at,
        (SELECT COUNT(*) ${inRun} AND sync_status = 'syncing') AS syncing,
        (SELECT COUNT(*) ${inRun} AND sync_status = 'syncing' AND awaits_scan = TRUE) AS awaiting_scan
      FROM domain_gates g LEFT JOIN source_domains d ON d.domain = g.domain
      WHERE COALESCE(d.is_active, TRUE)`);
  }

  private async start(tx: Transaction, mangaId: string): Promise<void> {
    const [entry, series] = [await entryOf(tx, mangaId), await findSeries(tx, mangaId)];
    if (entry?.syncStatus !== 'pending') return;
    if (!series?.autoSyncEnabled || series.blocked) return this.end(tx, entry, 'cancelled');
    // Its URL has changed since the run opened, so it takes its turn on the new domain.
    if (series.sourceDomain !== entry.domain) return tx.update(QueueEntry, entry, { domain: series.sourceDomain });
    await this.seriesScans.request(tx, series, 'bulk');
    await tx.update(QueueEntry, entry, { syncStatus: 'syncing', awaitsScan: true, isCarriedOver: false });
    if ((await this.scans.find(tx, SERIES_ASKER, series.id))?.isRunning) await this.scanStarted(tx, mangaId);
  }

  private async scanStarted(tx: Transaction, mangaId: string): Promise<void> {
    const started = sql`awaits_scan = FALSE, started_at = ${this.clock.now()}`;
    const changed = await tx.run(
      sql`UPDATE pending_sync_queue SET ${started} WHERE manga_id = ${mangaId} AND awaits_scan = TRUE`,
    );
    if (changed > 0) tx.afterCommit(() => this.signals.emit('jobs'));
  }

  private async roundEnded(tx: Transaction, { manga_id, outcome }: EventData['round.ended']): Promise<void> {
    const entry = await entryOf(tx, manga_id);
    // A round that ends before the run's scan has started is an earlier one.
    if (entry?.syncStatus === 'syncing' && (!entry.awaitsScan || outcome === 'cancelled')) {
      await this.end(tx, entry, outcome);
    }
  }

  private async seriesRemoved(tx: Transaction, mangaId: string): Promise<void> {
    const entry = await entryOf(tx, mangaId);
    if (!entry) return;
    await this.end(tx, entry, 'cancelled');
    await tx.remove(QueueEntry, entry);
  }

  private async end(tx: Transaction, entry: QueueEntry, outcome: EventData['round.ended']['outcome']): Promise<void> {
    if (entry.turn !== null) await this.runs.count(tx, outcome);
    const syncStatus = outcome === 'cancelled' ? 'pending' : outcome;
    await tx.update(QueueEntry, entry, { syncStatus, turn: null, awaitsScan: false });
    // Halved in the statement, so that an access at the same moment is not lost.
    const halve = sql`UPDATE pending_sync_queue SET access_count = access_count / 2 WHERE manga_id = ${entry.mangaId}`;
    if (outcome !== 'cancelled') await tx.run(halve);
    tx.afterCommit(() => this.signals.emit('jobs'));
  }
}

function entryOf(tx: Transaction, mangaId: string): Promise<QueueEntry | null> {
  return tx.findOne(QueueEntry, sql`manga_id = ${mangaId}`);
}
