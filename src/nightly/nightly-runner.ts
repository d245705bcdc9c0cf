import { Injectable } from '@nestjs/common';
import { Clock, earliest, SECOND_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import type { EventData } from '../events/event.js';
import { Events } from '../events/events.js';
import { Admission } from '../limits/admission.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { LeaderLoops } from '../runtime/leader-loops.js';
import type { WorkLoop } from '../runtime/work-loop.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { SyncService } from '../sync/index.js';
import { NightlyRuns } from './nightly-runs.js';
import type { QueueEntry } from './queue-entry.entity.js';
import { type DomainInRun, queueRepository } from './queue.repository.js';

/** Works through the run that is open: one start per domain at a time, and an entry ends when its round really has. */
@Injectable()
export class NightlyRunner {
  private readonly loop: WorkLoop;

  constructor(
    private readonly database: Database,
    private readonly runs: NightlyRuns,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly signals: WorkSignals,
    private readonly sync: SyncService,
    private readonly admission: Admission,
    private readonly limits: DomainLimits,
    loops: LeaderLoops,
    events: Events,
  ) {
    this.loop = loops.add(NightlyRunner.name, 'jobs', () => this.startDue());
    events.observe('scan.started', (tx, { manga_id }) => this.scanStarted(tx, manga_id));
    events.observe('round.ended', (tx, round) => this.roundEnded(tx, round));
    events.observe('series.removed', (tx, { manga_id }) => this.seriesRemoved(tx, manga_id));
    events.observe('domain.moved', (tx, { from, to }) => queueRepository.moveDomain(tx, from, to));
  }

  wake(): void {
    this.loop.wake();
  }

  private async startDue(): Promise<number | null> {
    const nextNightAt = await this.runs.openIfDue();
    const nextStartAt = (await this.runs.isOpen(this.database.read)) ? await this.advance() : null;
    const nextAt = earliest(nextNightAt, nextStartAt);
    return nextAt === null ? null : nextAt - this.clock.now();
  }

  private async advance(): Promise<number | null> {
    const domains = (await this.activeDomains()).filter((row) => row.next_manga_id !== null || row.syncing > 0);
    if (domains.length === 0) await this.database.write((tx) => this.runs.close(tx), WriteScope.everything);
    let nextAt: number | null = null;
    // The spacing counts from a scan's real start, so the next is not asked for while one waits for a slot.
    for (const { next_manga_id: mangaId, last_started_at, awaiting_scan } of domains) {
      if (mangaId === null || awaiting_scan > 0) continue;
      const turnAt = (last_started_at ?? 0) + this.settings.nightlySpacingSeconds * SECOND_MS;
      if (turnAt <= this.clock.now()) {
        await this.database.write((tx) => this.start(tx, mangaId), WriteScope.series(mangaId));
      }
      nextAt = earliest(nextAt, turnAt);
    }
    return nextAt;
  }

  private async activeDomains(): Promise<DomainInRun[]> {
    const admission = await this.admission.snapshot(this.database.read);
    // A domain that is only on hold keeps its place: its scans wait in the schedule.
    const isOn = (row: DomainInRun): boolean =>
      admission.verdictOn({ work: 'scan', services: [], limits: this.limits.ofGate(row) }).isAdmitted;
    return (await queueRepository.domains(this.database.read)).filter(isOn);
  }

  private async start(tx: Transaction, mangaId: string): Promise<void> {
    const [entry, series] = [await queueRepository.find(tx, mangaId), await this.sync.series.find(tx, mangaId)];
    if (entry?.syncStatus !== 'pending') return;
    if (!series?.autoSyncEnabled || series.blocked) return this.end(tx, entry, 'cancelled');
    // Its URL has changed since the run opened, so it takes its turn on the new domain.
    if (series.sourceDomain !== entry.domain) {
      await queueRepository.change(tx, entry, { domain: series.sourceDomain });
      return;
    }
    await this.sync.scanSeries(tx, series, 'bulk');
    await queueRepository.change(tx, entry, { syncStatus: 'syncing', awaitsScan: true, isCarriedOver: false });
    if ((await this.sync.scanOf(tx, series))?.isRunning) await this.scanStarted(tx, mangaId);
  }

  private async scanStarted(tx: Transaction, mangaId: string): Promise<void> {
    if (await queueRepository.noteScanStart(tx, mangaId, this.clock.now())) {
      tx.afterCommit(() => this.signals.emit('jobs'));
    }
  }

  private async roundEnded(tx: Transaction, { manga_id, outcome }: EventData['round.ended']): Promise<void> {
    const entry = await queueRepository.find(tx, manga_id);
    // A round that ends before the run's scan has started is an earlier one.
    if (entry?.syncStatus === 'syncing' && (!entry.awaitsScan || outcome === 'cancelled')) {
      await this.end(tx, entry, outcome);
    }
  }

  private async seriesRemoved(tx: Transaction, mangaId: string): Promise<void> {
    const entry = await queueRepository.find(tx, mangaId);
    if (!entry) return;
    await this.end(tx, entry, 'cancelled');
    await queueRepository.remove(tx, entry);
  }

  private async end(tx: Transaction, entry: QueueEntry, outcome: EventData['round.ended']['outcome']): Promise<void> {
    if (entry.turn !== null) await this.runs.count(tx, outcome);
    const syncStatus = outcome === 'cancelled' ? 'pending' : outcome;
    await queueRepository.change(tx, entry, {
      syncStatus,
      turn: null,
      awaitsScan: false,
      endedAt: this.clock.nowIso(),
    });
    if (outcome !== 'cancelled') await queueRepository.halveAccessCount(tx, entry.mangaId);
    tx.afterCommit(() => this.signals.emit('jobs'));
  }
}
