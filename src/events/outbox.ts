import { Injectable, Logger } from '@nestjs/common';
import { FinalError, ServiceError } from '../common/service-error.js';
import { messageOf } from '../common/text/text.js';
import { backoffMs } from '../common/time/backoff.js';
import { Clock, HOUR_MS, MINUTE_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { inChunks } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { Pruning } from '../runtime/pruning.js';
import type { Listener } from './listener.js';
import type { Delivery, ListenerState } from './outbox.entities.js';
import { outboxRepository } from './outbox.repository.js';

/** After this long with no good news, the next is told at once again. */
const STREAK_ENDS_MS = HOUR_MS;
const MIN_PAUSE_MS = 50;
const MAX_DELIVERY_PAUSE_MS = HOUR_MS;
const MAX_LISTENER_PAUSE_MS = 5 * MINUTE_MS;
/** With a write for each call, deliveries would queue behind the chapters' writes and fall ever further behind. */
const MAX_CALLS_PER_TRIP = 100;

/** What one call to a listener carries. */
export type Batch = [Delivery, ...Delivery[]];

/** The outcome of some calls in a row, of which only the last can have failed. */
export interface Trip {
  delivered: Delivery[];
  failure?: { batch: Batch; error: unknown };
}

/** Keeps what each listener is owed, and when it may be called. */
@Injectable()
export class Outbox {
  private readonly logger = new Logger(Outbox.name);

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly settings: Settings,
    pruning: Pruning,
  ) {
    outboxRepository.pruneWith(pruning, clock);
  }

  /** Null if the listener is owed nothing. */
  async dueAt({ id, gatherMs = 0, maxQuietMs }: Listener): Promise<number | null> {
    const { read } = this.database;
    const oldest = await outboxRepository.earliestReadyAt(read, id);
    if (oldest === null) return null;
    const { readyAt, quietUntil } = await outboxRepository.stateOf(read, id);
    const urgentAt = maxQuietMs ? await outboxRepository.earliestReadyAt(read, id, true) : oldest;
    return Math.max(oldest + gatherMs, readyAt, Math.min(quietUntil, (urgentAt ?? Infinity) + gatherMs));
  }

  /** The calls to make now. The interval is stored before them, so that it outlasts a crash. */
  take({ id, batchSize = 1, intervalMs = 0, maxQuietMs = 0 }: Listener): Promise<Batch[]> {
    return this.database.write(async (tx) => {
      const now = this.clock.now();
      const state = await outboxRepository.stateOf(tx, id);
      if (state.readyAt > now) return [];
      // A batch takes along what is pausing after a failure, or newer events would overtake it.
      const readyBy = batchSize > 1 ? undefined : now;
      const limit = batchSize > 1 || intervalMs > 0 ? batchSize : MAX_CALLS_PER_TRIP;
      const owed = await outboxRepository.owed(tx, id, limit, readyBy);
      const quietMs = Math.min(now - state.quietUntil > STREAK_ENDS_MS ? intervalMs : 2 * state.quietMs, maxQuietMs);
      const quiet = state.failures === 0 &&
        owed.some(({ isUrgent }) => !isUrgent) && { quietMs, quietUntil: now + quietMs };
      if (owed.length > 0) await outboxRepository.saveState(tx, { ...state, ...quiet, readyAt: now + intervalMs });
      return [...inChunks(owed, batchSize)] as Batch[];
    }, WriteScope.listener(id));
  }

  /** False once its listener has been removed, or another process has delivered it. */
  isOwed(delivery: Delivery): Promise<boolean> {
    return outboxRepository.isOwed(this.database.read, delivery);
  }

  async record({ id }: Listener, { delivered, failure }: Trip): Promise<void> {
    const last = failure?.batch.at(-1) ?? delivered.at(-1);
    if (!last) return;
    await this.database.write(async (tx) => {
      const now = this.clock.nowIso();
      const state = await outboxRepository.stateOf(tx, id);
      const arrival = delivered.length > 0 ? { failures: 0, lastError: null, lastDeliveredAt: now } : {};
      const tried = await outboxRepository.changeState(tx, state, {
        ...arrival,
        lastTriedAt: now,
        lastEventType: last.event.type,
      });
      await outboxRepository.remove(tx, id, delivered);
      if (failure) await this.recordFailure(tx, tried, failure.batch, failure.error);
    }, WriteScope.listener(id));
  }

  /** The listener pauses, so that a dead one is not called for each event. So does the event, which may be the cause. */
  private async recordFailure(tx: Transaction, state: ListenerState, batch: Batch, error: unknown): Promise<void> {
    const { listenerId } = state;
    const now = this.clock.now();
    const firstPauseMs = Math.max(this.settings.retryDelayMs, MIN_PAUSE_MS);
    const askedForMs = error instanceof ServiceError ? (error.failure.retryAfterMs ?? 0) : 0;
    const pauseMs = Math.max(askedForMs, backoffMs(firstPauseMs, state.failures + 1, MAX_LISTENER_PAUSE_MS));
    await outboxRepository.changeState(tx, state, {
      failures: state.failures + 1,
      lastError: messageOf(error),
      readyAt: Math.max(state.readyAt, now + pauseMs),
    });

    const fewestFailures = batch.reduce((fewest, { failures }) => Math.min(fewest, failures), Infinity);
    const readyAt = now + backoffMs(firstPauseMs, fewestFailures + 1, MAX_DELIVERY_PAUSE_MS);
    if (error instanceof FinalError) await outboxRepository.remove(tx, listenerId, batch);
    else await outboxRepository.putOff(tx, listenerId, batch, readyAt);
    const expired = await outboxRepository.removeExpired(tx, listenerId, now);
    if (expired > 0) this.logger.warn(`Gave up ${expired} event(s) that ${listenerId} did not take for a day.`);
  }
}
