import type { Transaction } from '../../database/transaction.js';

export interface LaneKey {
  mangaId: string;
  domain: string;
}

/** What one transaction has changed and not yet settled. The repositories note it, and `UnitOfWork` settles it. */
export class Changes {
  private static readonly all = new WeakMap<Transaction, Changes>();
  private readonly series = new Set<string>();
  private readonly lanes = new Map<string, LaneKey>();

  static of(tx: Transaction): Changes {
    const changes = Changes.all.get(tx) ?? new Changes();
    Changes.all.set(tx, changes);
    return changes;
  }

  /** Something that the status of this series, or of a job on it, is derived from. */
  noteSeries(mangaId: string): void {
    this.series.add(mangaId);
  }

  noteLane({ mangaId, domain }: LaneKey): void {
    this.lanes.set(`${mangaId} ${domain}`, { mangaId, domain });
  }

  forgetLane({ mangaId, domain }: LaneKey): void {
    this.lanes.delete(`${mangaId} ${domain}`);
  }

  /** One that is noted again while it is being settled comes again. */
  *takeSeries(): Iterable<string> {
    for (const mangaId of this.series) {
      this.series.delete(mangaId);
      yield mangaId;
    }
  }

  notedLanes(): LaneKey[] {
    return [...this.lanes.values()];
  }
}
