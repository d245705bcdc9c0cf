import { Injectable } from '@nestjs/common';
import { runMigrations } from 'bullmq';
import { Clock, SECOND_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { PostgresEngine } from '../database/postgres.engine.js';
import { Leadership } from '../runtime/leadership.js';
import type { Pass, WorkLoop } from '../runtime/work-loop.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { Dispatcher, SyncService, type Work } from '../sync/index.js';
import { TicketLine } from './ticket-line.js';

/** The dispatcher of a fleet. The leader feeds BullMQ what the schedule offers, and every worker takes from it. */
@Injectable()
export class BullmqDispatcher extends Dispatcher {
  private readonly lines: TicketLine[] = [];
  private readonly loops: WorkLoop[] = [];

  constructor(
    private readonly engine: PostgresEngine,
    private readonly leadership: Leadership,
    private readonly signals: WorkSignals,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly sync: SyncService,
  ) {
    super();
  }

  async start(): Promise<void> {
    if (this.settings.role === 'api') return;
    await this.setUpQueues();
    for (const work of this.sync.work) {
      const line = new TicketLine(work, this.engine.pool, this.settings.workerLeaseMs, () => this.wake(work.kind));
      const feeder = this.whileLeading(`Feeder of ${work.kind}`, () => this.feed(line));
      this.lines.push(line);
      this.signals.on(work.kind, () => feeder.wake());
      this.signals.on('revoked', (id) => line.running.abort(id));
      await line.startWorking();
    }
    this.whileLeading('Sweep', () => this.sweep());
  }

  wake(kind: Work['kind']): void {
    this.signals.emit(kind);
  }

  running(kind: Work['kind']): number {
    return this.lines.find(({ work }) => work.kind === kind)?.running.count ?? 0;
  }

  async stop(): Promise<void> {
    await Promise.all(this.loops.map((loop) => loop.stop()));
    await Promise.all(this.lines.map((line) => line.close(this.settings.shutdownTimeoutMs)));
  }

  private async setUpQueues(): Promise<void> {
    const client = await this.engine.pool.connect();
    try {
      await runMigrations(client);
    } finally {
      // It changes the connection's settings.
      client.release(true);
    }
  }

  private async feed(line: TicketLine): Promise<number | null> {
    const nextAt = await line.feed();
    return nextAt === null ? null : nextAt - this.clock.now();
  }

  /** Whatever hint or ticket was lost, this finds its work. */
  private sweep(): Promise<number> {
    for (const line of this.lines) {
      line.recover();
      this.wake(line.work.kind);
    }
    return Promise.resolve(Math.max(this.settings.pendingAgeSeconds, 1) * SECOND_MS);
  }

  private whileLeading(name: string, pass: Pass): WorkLoop {
    const loop = this.leadership.loop(name, pass);
    this.loops.push(loop);
    loop.start();
    return loop;
  }
}
