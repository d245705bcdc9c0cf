import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { lowest } from '../../common/lists.js';
import { Clock } from '../../common/time/clock.js';
import { WorkSignals } from '../../common/work/work-signals.js';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import { sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { Holds } from '../../limits/holds.js';
import { Askers } from '../askers.js';
import type { Claim, Outlook, Work } from '../dispatch/work.js';
import { type ScanOffer, ScanSchedule } from './scan-schedule.js';
import { Scan } from './scan.entity.js';
import { Scanner } from './scanner.js';
import { Scans } from './scans.js';

/** Turns the schedule's offers into claims. */
@Injectable()
export class ScanWork implements Work {
  readonly kind = 'scans';
  readonly slots: number;

  constructor(
    private readonly database: Database,
    private readonly schedule: ScanSchedule,
    private readonly scanner: Scanner,
    private readonly scans: Scans,
    private readonly askers: Askers,
    private readonly holds: Holds,
    private readonly clock: Clock,
    private readonly signals: WorkSignals,
    settings: Settings,
  ) {
    this.slots = settings.maxConcurrentScans;
  }

  async look(): Promise<Outlook> {
    const { offers, nextAt } = await this.schedule.offers(this.database.read);
    return { startable: offers.length, nextAt };
  }

  claim(limit: number, holder: string): ReturnType<Work['claim']> {
    return this.database.write(async (tx) => {
      const claims: Claim[] = [];
      while (claims.length < limit) {
        const { offers, nextAt } = await this.schedule.offers(tx);
        const offer = lowest(offers, ({ order }) => order);
        if (!offer) return { claims, nextAt };
        const claim = await this.take(tx, offer, holder);
        if (claim) claims.push(claim);
      }
      return { claims, nextAt: null };
    }, this.kind);
  }

  async holders(): Promise<string[]> {
    return (await this.database.read.find(Scan, sql`is_running = TRUE`)).flatMap(({ claimedBy }) => claimedBy ?? []);
  }

  takeBack(holder?: string): Promise<void> {
    return this.database.write(async (tx) => {
      for (const scan of await tx.find(Scan, holder ? sql`claimed_by = ${holder}` : sql`is_running = TRUE`)) {
        await this.scans.release(tx, scan);
        await this.askers.reconcile(tx, scan.mangaId);
        tx.afterCommit(() => this.signals.emit('revoked', scan.id));
      }
    });
  }

  private async take(tx: Transaction, offer: ScanOffer, holder: string): Promise<Claim | null> {
    await tx.lock(offer.mangaId);
    const scan = await tx.findOne(Scan, sql`id = ${offer.scanId}`);
    if (!scan || scan.isRunning) return null;
    const claimed = { claim: randomUUID(), claimedBy: holder, triedAt: this.clock.now() };
    await tx.update(Scan, scan, { ...claimed, isRunning: true, visiting: scan.domain });
    const nextTurn = sql`(SELECT MAX(last_scan_turn) + 1 FROM domain_gates)`;
    await tx.run(sql`UPDATE domain_gates SET last_scan_turn = ${nextTurn} WHERE domain = ${scan.domain}`);
    await this.askers.of(scan)?.scanStarted?.(tx, scan);
    await this.askers.reconcile(tx, scan.mangaId);
    const probing = await this.holds.takeProbes(tx, offer.probes, 'scan');
    return { id: scan.id, run: (signal) => this.scanner.run(scan, probing, signal) };
  }
}
