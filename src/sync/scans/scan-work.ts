import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { lowest } from '../../common/lists.js';
import { Clock } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import type { Transaction } from '../../database/transaction.js';
import { WriteScope } from '../../database/write-scope.js';
import { domainRepository } from '../../limits/domain.repository.js';
import { Holds } from '../../limits/holds.js';
import { WorkSignals } from '../../runtime/work-signals.js';
import { Askers } from '../askers.js';
import type { Claim, Outlook, Work } from '../dispatch/work.js';
import { scanRepository } from '../store/scan.repository.js';
import { type ScanOffer, ScanSchedule } from './scan-schedule.js';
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

  async outlook(): Promise<Outlook> {
    const { offers, nextAt } = await this.schedule.offers(this.database.read);
    return { startable: offers.length, nextAt };
  }

  claim(limit: number, claimant: string): ReturnType<Work['claim']> {
    return this.database.write(async (tx) => {
      const claims: Claim[] = [];
      while (claims.length < limit) {
        const { offers, nextAt } = await this.schedule.offers(tx);
        const offer = lowest(offers, ({ order }) => order);
        if (!offer) return { claims, nextAt };
        const claim = await this.take(tx, offer, claimant);
        if (claim) claims.push(claim);
      }
      return { claims, nextAt: null };
    }, WriteScope.claims(this.kind));
  }

  async claimants(): Promise<string[]> {
    return (await scanRepository.running(this.database.read)).flatMap(({ claimedBy }) => claimedBy ?? []);
  }

  takeBack(claimant?: string): Promise<void> {
    return this.database.write(async (tx) => {
      await tx.lockSeries(await scanRepository.running(tx, claimant));
      for (const scan of await scanRepository.running(tx, claimant)) {
        await this.scans.release(tx, scan);
        tx.afterCommit(() => this.signals.emit('revoked', scan.id));
      }
    }, WriteScope.claims(this.kind));
  }

  private async take(tx: Transaction, offer: ScanOffer, claimant: string): Promise<Claim | null> {
    await tx.lock(WriteScope.series(offer.mangaId));
    const waiting = await scanRepository.byId(tx, offer.scanId);
    if (!waiting || waiting.isRunning) return null;
    const claim = { claim: randomUUID(), claimedBy: claimant, triedAt: this.clock.now() };
    const scan = await scanRepository.change(tx, waiting, { ...claim, isRunning: true, visiting: waiting.domain });
    await domainRepository.noteScanTurn(tx, scan.domain);
    await this.askers.of(scan)?.scanStarted?.(tx, scan);
    const probing = await this.holds.takeProbes(tx, offer.probes, 'scan');
    return { id: scan.id, run: (signal, giveUpSlot) => this.scanner.run(scan, probing, signal, giveUpSlot) };
  }
}
