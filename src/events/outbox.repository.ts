import { type Clock, DAY_MS } from '../common/time/clock.js';
import type { Reader } from '../database/reader.js';
import { inChunks, sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { above, atMost, below } from '../database/where.js';
import type { Pruning } from '../runtime/pruning.js';
import { Delivery, ListenerState } from './outbox.entities.js';

/** What each listener is owed, and how its calls have gone. */
export const outboxRepository = {
  /** Of one listener, or of all. */
  count: (reader: Reader, listenerId?: string): Promise<number> => reader.count(Delivery, { listenerId }),

  earliestReadyAt: (reader: Reader, listenerId: string, isUrgent?: boolean): Promise<number | null> =>
    reader.min(Delivery, 'readyAt', { listenerId, isUrgent }),

  /** The urgent first, and of each kind the oldest. With `readyBy`, only those that are due by then. */
  async owed(reader: Reader, listenerId: string, limit: number, readyBy?: number): Promise<Delivery[]> {
    const due = { listenerId, readyAt: readyBy === undefined ? undefined : atMost(readyBy) };
    const urgent = await reader.find(Delivery, { ...due, isUrgent: true }, { orderBy: ['readyAt'], limit });
    return urgent.concat(
      await reader.find(Delivery, { ...due, isUrgent: false }, { orderBy: ['readyAt'], limit: limit - urgent.length }),
    );
  },

  isOwed: (reader: Reader, { listenerId, eventId }: Delivery): Promise<boolean> =>
    reader.exists(Delivery, { listenerId, eventId }),

  add: (tx: Transaction, delivery: Delivery): Promise<Delivery> => tx.insert(Delivery, delivery),

  async remove(tx: Transaction, listenerId: string, deliveries: readonly Delivery[]): Promise<void> {
    for (const eventId of idChunksOf(deliveries)) await tx.removeWhere(Delivery, { listenerId, eventId });
  },

  async putOff(tx: Transaction, listenerId: string, deliveries: readonly Delivery[], readyAt: number): Promise<void> {
    for (const eventIds of idChunksOf(deliveries)) {
      await tx.run(sql`
        UPDATE deliveries SET failures = failures + 1, ready_at = ${readyAt}
        WHERE listener_id = ${listenerId} AND event_id IN (${eventIds})`);
    }
  },

  makeFailedDue: (tx: Transaction, listenerId: string): Promise<number> =>
    tx.changeWhere(Delivery, { listenerId, failures: above(0) }, { readyAt: 0 }),

  /** For a listener at a new address: it has no failures and no pause, and what it is owed is due. */
  async startAfresh(tx: Transaction, listenerId: string): Promise<void> {
    await tx.removeWhere(ListenerState, { listenerId });
    await outboxRepository.makeFailedDue(tx, listenerId);
  },

  removeExpired: (tx: Transaction, listenerId: string, now: number): Promise<number> =>
    tx.removeWhere(Delivery, { listenerId, expiresAt: below(now) }),

  states: (reader: Reader): Promise<ListenerState[]> => reader.find(ListenerState),

  async stateOf(reader: Reader, listenerId: string): Promise<ListenerState> {
    const stored = await reader.findOne(ListenerState, { listenerId });
    const untried = { lastTriedAt: null, lastDeliveredAt: null, lastEventType: null, lastError: null };
    return stored ?? { listenerId, readyAt: 0, quietUntil: 0, quietMs: 0, failures: 0, ...untried };
  },

  saveState: (tx: Transaction, state: ListenerState): Promise<ListenerState> => tx.upsert(ListenerState, state),

  /** Stores nothing for a listener that has been forgotten meanwhile. */
  changeState: (tx: Transaction, state: ListenerState, changes: Partial<ListenerState>): Promise<ListenerState> =>
    tx.change(ListenerState, state, changes),

  async forgetListener(tx: Transaction, listenerId: string): Promise<void> {
    await tx.removeWhere(Delivery, { listenerId });
    await tx.removeWhere(ListenerState, { listenerId });
  },

  /** Deliveries go when they arrive, so these are for listeners that are switched off or no longer configured. */
  pruneWith(pruning: Pruning, clock: Clock): void {
    pruning.addRows(Delivery, (oldMs) => ({ expiresAt: below(Math.min(oldMs + DAY_MS, clock.now())) }));
  },
};

function idChunksOf(deliveries: readonly Delivery[]): Iterable<string[]> {
  return inChunks(deliveries.map(({ eventId }) => eventId));
}
