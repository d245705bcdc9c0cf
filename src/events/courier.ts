import { Injectable, Logger } from '@nestjs/common';
import { FinalError, ServiceError } from '../common/service-error.js';
import { messageOf } from '../common/text/text.js';
import { backoffMs } from '../common/time/backoff.js';
import { Clock, earliest, HOUR_MS, MINUTE_MS, SECOND_MS } from '../common/time/clock.js';
import { LeaderLoops } from '../common/work/leader-loops.js';
import { RunningWork } from '../common/work/running-work.js';
import type { WorkLoop } from '../common/work/work-loop.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { inChunks, type Sql, sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { Events } from './events.js';
import type { Listener } from './listener.js';
import { Delivery, ListenerState, listenerStateOf } from './outbox.entities.js';

const MIN_PAUSE_MS = 50;
const MAX_DELIVERY_PAUSE_MS = HOUR_MS;
const MAX_LISTENER_PAUSE_MS = 5 * MINUTE_MS;

/** Empties the outbox. Each listener has one call in flight at most, so a dead one delays no other. */
@Injectable()
export class Courier {
  private readonly logger = new Logger(Courier.name);
  private readonly loop: WorkLoop;
  private readonly running = new RunningWork(() => this.loop.wake());

  constructor(
    private readonly database: Database,
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly settings: Settings,
    loops: LeaderLoops,
  ) {
    const drain = (): Promise<void> => this.running.drain(Math.min(SECOND_MS, settings.shutdownTimeoutMs));
    this.loop = loops.add(Courier.name, 'deliveries', () => this.startDue(), drain);
  }

  private async startDue(): Promise<number | null> {
    let nextAt: number | null = null;
    for (const listener of await this.events.listeners(this.database.read)) {
      if (this.running.has(listener.id)) continue;
      const dueAt = await this.dueAt(listener);
      if (dueAt === null) continue;
      if (dueAt > this.clock.now()) nextAt = earliest(nextAt, dueAt);
      else this.running.start(listener.id, (signal) => this.deliver(listener, signal));
    }
    return nextAt === null ? null : nextAt - this.clock.now();
  }

  private async dueAt({ id, gatherMs = 0 }: Listener): Promise<number | null> {
    const { read } = this.database;
    const oldest = await read.value<number>(sql`SELECT MIN(ready_at) FROM deliveries WHERE listener_id = ${id}`);
    return oldest === null ? null : Math.max(oldest + gatherMs, (await listenerStateOf(read, id)).readyAt);
  }

  private async deliver(listener: Listener, signal: AbortSignal): Promise<void> {
    const batch = await this.database.write((tx) => this.takeBatch(tx, listener), listener.id);
    const [first, ...others] = batch.map(({ event }) => event);
    if (!first) return;
    try {
      await listener.deliver([first, ...others], signal);
    } catch (error) {
      if (signal.aborted) return;
      this.logger.warn(`A delivery to ${listener.id} failed. ${messageOf(error)}`);
      return this.database.write((tx) => this.recordFailure(tx, listener, batch, error), listener.id);
    }
    await this.database.write(async (tx) => {
      for (const where of matching(listener, batch)) await tx.removeWhere(Delivery, where);
      const delivered = { failures: 0, lastError: null, lastDeliveredAt: this.clock.nowIso() };
      await tx.update(ListenerState, await listenerStateOf(tx, listener.id), delivered);
    }, listener.id);
  }

  /** The interval is stored before the call, so that it holds across a crash. */
  private async takeBatch(tx: Transaction, { id, batchSize = 1, intervalMs = 0 }: Listener): Promise<Delivery[]> {
    const now = this.clock.now();
    const state = await listenerStateOf(tx, id);
    if (state.readyAt > now) return [];
    // A batch takes along what is pausing after a failure, or newer events would overtake it.
    const isDue = batchSize > 1 ? sql`TRUE` : sql`ready_at <= ${now}`;
    const batch = await tx.find(Delivery, sql`listener_id = ${id} AND ${isDue} ORDER BY ready_at LIMIT ${batchSize}`);
    const tried = { lastTriedAt: this.clock.nowIso(), lastEventType: batch.at(-1)?.event.type ?? null };
    if (batch.length > 0) await tx.upsert(ListenerState, { ...state, ...tried, readyAt: now + intervalMs });
    return batch;
  }

  /** The listener pauses, so that a dead one is not called for each event. So does the event, which may be the cause. */
  private async recordFailure(tx: Transaction, listener: Listener, batch: Delivery[], error: unknown): Promise<void> {
    const now = this.clock.now();
    const firstPauseMs = Math.max(this.settings.retryDelayMs, MIN_PAUSE_MS);
    const state = await listenerStateOf(tx, listener.id);
    const askedForMs = error instanceof ServiceError ? (error.failure.retryAfterMs ?? 0) : 0;
    const pauseMs = Math.max(askedForMs, backoffMs(firstPauseMs, state.failures + 1, MAX_LISTENER_PAUSE_MS));
    await tx.update(ListenerState, state, {
      failures: state.failures + 1,
      lastError: messageOf(error),
      readyAt: Math.max(state.readyAt, now + pauseMs),
    });

    const failures = Math.min(...batch.map((delivery) => delivery.failures)) + 1;
    const readyAt = now + backoffMs(firstPauseMs, failures, MAX_DELIVERY_PAUSE_MS);
    for (const where of matching(listener, batch)) {
      if (error instanceof FinalError) await tx.removeWhere(Delivery, where);
      else await tx.run(sql`UPDATE deliveries SET failures = failures + 1, ready_at = ${readyAt} WHERE ${where}`);
    }
    const expired = await tx.removeWhere(Delivery, sql`listener_id = ${listener.id} AND expires_at < ${now}`);
    if (expired > 0) this.logger.warn(`Gave up ${expired} event(s) that ${listener.id} did not take for a day.`);
  }
}

function matching({ id }: Listener, batch: Delivery[]): Sql[] {
  const eventIds = batch.map(({ eventId }) => eventId);
  return [...inChunks(eventIds)].map((chunk) => sql`listener_id = ${id} AND event_id IN (${chunk})`);
}
