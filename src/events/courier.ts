import { Inject, Injectable, Logger, Optional } from '@nestjs/common';
import { messageOf } from '../common/text/text.js';
import { Clock, earliest, SECOND_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { ONE_OFF_RUN } from '../runtime/additions.js';
import { LeaderLoops } from '../runtime/leader-loops.js';
import { RunningWork } from '../runtime/running-work.js';
import type { WorkLoop } from '../runtime/work-loop.js';
import { Events } from './events.js';
import type { Listener } from './listener.js';
import type { Delivery } from './outbox.entities.js';
import { type Batch, Outbox, type Trip } from './outbox.js';

/** A crash repeats what a trip has delivered, so a trip starts no call after this long. */
const MAX_TRIP_MS = SECOND_MS;

/** The outbox relay. Each listener has one call in flight at most, so a dead one delays no other. */
@Injectable()
export class Courier {
  private readonly logger = new Logger(Courier.name);
  private readonly loop: WorkLoop;
  private readonly running = new RunningWork(() => this.loop.wake());

  constructor(
    private readonly database: Database,
    private readonly events: Events,
    private readonly outbox: Outbox,
    private readonly clock: Clock,
    settings: Settings,
    loops: LeaderLoops,
    @Optional() @Inject(ONE_OFF_RUN) private readonly isOneOff?: boolean,
  ) {
    const drain = (): Promise<void> => this.running.drain(Math.min(SECOND_MS, settings.shutdownTimeoutMs));
    this.loop = loops.add(Courier.name, 'deliveries', () => this.startDue(), drain);
  }

  private async startDue(): Promise<number | null> {
    if (this.isOneOff) return null;
    let nextAt: number | null = null;
    for (const listener of await this.events.listeners(this.database.read)) {
      if (this.running.has(listener.id)) continue;
      const dueAt = await this.outbox.dueAt(listener);
      if (dueAt === null) continue;
      if (dueAt > this.clock.now()) nextAt = earliest(nextAt, dueAt);
      else this.running.start(listener.id, (signal) => this.makeTrip(listener, signal));
    }
    return nextAt === null ? null : nextAt - this.clock.now();
  }

  private async makeTrip(listener: Listener, signal: AbortSignal): Promise<void> {
    const batches = await this.outbox.take(listener);
    await this.outbox.record(listener, await this.deliverInTurn(listener, batches, signal));
  }

  private async deliverInTurn(listener: Listener, batches: Batch[], signal: AbortSignal): Promise<Trip> {
    const endMs = this.clock.elapsedMs() + MAX_TRIP_MS;
    let delivered: Delivery[] = [];
    for (const batch of batches) {
      const [first, ...others] = batch;
      if (delivered.length > 0 && !(await this.outbox.isOwed(first))) break;
      try {
        await listener.deliver([first.event, ...others.map(({ event }) => event)], signal);
      } catch (error) {
        if (signal.aborted) break;
        this.logger.warn(`A delivery to ${listener.id} failed. ${messageOf(error)}`);
        return { delivered, failure: { batch, error } };
      }
      delivered = delivered.concat(batch);
      if (signal.aborted || this.clock.elapsedMs() > endMs) break;
    }
    return { delivered };
  }
}
