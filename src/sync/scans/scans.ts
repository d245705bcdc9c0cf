import { Injectable } from '@nestjs/common';
import { Clock } from '../../common/time/clock.js';
import { domainOf } from '../../common/urls.js';
import { Settings } from '../../config/settings.js';
import type { Reader } from '../../database/reader.js';
import type { Transaction } from '../../database/transaction.js';
import { WorkSignals } from '../../runtime/work-signals.js';
import { firstReadyAt } from '../dispatch/enqueue-delay.js';
import { type Scan, scanIdOf, URGENCIES, type Urgency } from '../store/scan.entity.js';
import { scanRepository } from '../store/scan.repository.js';

/** Wider than any priority, so that urgency counts first. */
const URGENCY_STEP = 10_000_000;

export interface ScanRequest {
  askerKind: string;
  askerId: string;
  mangaId: string;
  urls: [string, ...string[]];
  priority: number;
  urgency: Urgency;
  isForced?: boolean;
}

export function isAskedForSingly({ rank }: Scan): boolean {
  return rank < URGENCY_STEP / 2;
}

/** How askers ask for a scan, and call it off. */
@Injectable()
export class Scans {
  constructor(
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly signals: WorkSignals,
  ) {}

  find(reader: Reader, askerKind: string, askerId: string): Promise<Scan | null> {
    return scanRepository.byId(reader, scanIdOf(askerKind, askerId));
  }

  /** Asking twice makes one scan. One that is asked for singly while it runs is run once more. */
  async request(
    tx: Transaction,
    { askerKind, askerId, mangaId, urls, priority, urgency, isForced = false }: ScanRequest,
  ): Promise<void> {
    const rank = URGENCIES.indexOf(urgency) * URGENCY_STEP - priority;
    const known = await this.find(tx, askerKind, askerId);
    tx.afterCommit(() => this.signals.emit('scans'));
    if (known) {
      const runsAgain = known.runsAgain || (known.isRunning && urgency === 'single');
      await scanRepository.change(tx, known, {
        rank: Math.min(rank, known.rank),
        isForced: isForced || known.isForced,
        runsAgain,
      });
      return;
    }
    await scanRepository.insert(tx, {
      id: scanIdOf(askerKind, askerId),
      askerKind,
      askerId,
      mangaId,
      domains: urls.map(domainOf),
      domain: domainOf(urls[0]),
      rank,
      isForced,
      ...NOT_RUNNING,
      runsAgain: false,
      readyAt: firstReadyAt(this.settings, this.clock),
      triedAt: this.clock.now(),
      requestedAt: this.clock.nowIso(),
    });
  }

  async cancel(tx: Transaction, askerKind: string, askerId: string): Promise<void> {
    const scan = await this.find(tx, askerKind, askerId);
    if (scan) await scanRepository.remove(tx, scan);
    if (scan?.isRunning) tx.afterCommit(() => this.signals.emit('revoked', scan.id));
  }

  /** Puts a scan that was running back in line. */
  async release(tx: Transaction, scan: Scan, changes: Partial<Scan> = {}): Promise<void> {
    await scanRepository.change(tx, scan, { ...NOT_RUNNING, runsAgain: false, triedAt: this.clock.now(), ...changes });
    tx.afterCommit(() => this.signals.emit('scans'));
  }
}

const NOT_RUNNING = { isRunning: false, visiting: null, claim: null, claimedBy: null };
