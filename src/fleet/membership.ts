import { Injectable, Logger } from '@nestjs/common';
import { messageOf } from '../common/text/text.js';
import { Clock, HOUR_MS, SECOND_MS } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { BackgroundWork } from '../runtime/background-work.js';
import { Leadership } from '../runtime/leadership.js';
import { WorkLoop } from '../runtime/work-loop.js';
import { Dispatcher, SyncService } from '../sync/index.js';
import { Channel } from './channel.js';
import { DatabaseClock } from './database-clock.js';
import { describeSelf } from './describe-self.js';
import { Relay } from './relay.js';
import { workerRepository } from './worker.repository.js';

/** The leader feeds the queue, so the whole fleet waits for a dead one's term to end. It is kept short. */
const MAX_TERM_MS = 5 * SECOND_MS;
const BEATS_PER_TERM = 4;
const SILENT_WORKERS_KEPT_MS = HOUR_MS;

/** This process's heartbeat: it says that it is alive, takes the lead if nobody has it, and keeps the database's time. */
@Injectable()
export class Membership {
  private readonly logger = new Logger(Membership.name);
  private readonly loop = new WorkLoop(Membership.name, () => this.beat());
  private readonly termMs: number;
  private wasLeading = false;
  private isCutOff = false;

  constructor(
    private readonly database: Database,
    private readonly dispatcher: Dispatcher,
    private readonly relay: Relay,
    private readonly channel: Channel,
    private readonly leadership: Leadership,
    private readonly background: BackgroundWork,
    private readonly clock: Clock,
    private readonly databaseClock: DatabaseClock,
    private readonly settings: Settings,
    private readonly sync: SyncService,
  ) {
    this.termMs = Math.min(settings.workerLeaseMs, MAX_TERM_MS);

    background.add({ start: () => this.join(), stop: () => this.stepDown(), afterAll: () => this.leave() });
  }

  private async join(): Promise<void> {
    this.channel.start();
    await this.beat();
    this.loop.start();
  }

  /** Another takes over while this one finishes its chapters, and goes on saying that it is alive. */
  private async stepDown(): Promise<void> {
    await this.loop.stop();
    await this.beat();
    this.loop.start();
  }

  private async leave(): Promise<void> {
    await this.loop.stop();
    const forget = (tx: Transaction): Promise<number> => workerRepository.remove(tx, this.relay.processId);
    await this.database.write(forget, WriteScope.workers).catch(() => undefined);
    await this.channel.stop();
  }

  private async beat(): Promise<number> {
    const startedMs = performance.now();
    try {
      await this.databaseClock.follow();
      const isLeading = await this.database.write((tx) => this.report(tx), WriteScope.workers);
      // A loop that was due during a lapse, however short, sleeps until it is told of the lead again.
      const hadLapsed = !this.leadership.isLeader();
      // It stops a little before the others would take its term for ended.
      this.leadership.leadUntil(isLeading ? startedMs + this.termMs * 0.9 : 0);
      if (isLeading !== this.wasLeading) this.relay.setLeading(isLeading);
      if (isLeading && (hadLapsed || this.isCutOff)) this.leadership.emit('gained');
      if (this.isCutOff) this.logger.log('PostgreSQL answers again.');
      [this.wasLeading, this.isCutOff] = [isLeading, false];
    } catch (error) {
      if (!this.isCutOff) this.logger.error(`Work waits. ${messageOf(error)}`);
      this.isCutOff = true;
    }
    return this.termMs / BEATS_PER_TERM;
  }

  /** Says whether this process leads. */
  private async report(tx: Transaction): Promise<boolean> {
    const [id, now] = [this.relay.processId, this.clock.now()];
    const others = await workerRepository.otherThan(tx, id);
    const mayLead = this.settings.role !== 'api' && !this.background.isStopping;
    // A term that ends later than any can is from before the clock was set back.
    const isTaken = others.some(({ leadsUntil }) => leadsUntil > now && leadsUntil <= now + 2 * MAX_TERM_MS);
    const isLeading = mayLead && !isTaken;
    const self = {
      ...describeSelf(id, this.settings, this.dispatcher, now),
      leadsUntil: isLeading ? now + this.termMs : 0,
    };
    await workerRepository.save(tx, self);
    if (isLeading) await workerRepository.removeSilentSince(tx, now - SILENT_WORKERS_KEPT_MS);

    const working = [self, ...others].filter(
      ({ role, lastSeenAt }) => role !== 'api' && now - lastSeenAt < this.settings.workerLeaseMs,
    );
    this.sync.setFleetChapterSlots(working.reduce((slots, { chapterSlots }) => slots + chapterSlots, 0));
    return isLeading;
  }
}
