import { ConflictException, Injectable } from '@nestjs/common';
import { Clock, toIso } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import type { Reader } from '../database/reader.js';
import { StoredValue } from '../database/stored-value.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import { THE_SERVICE } from '../history/author.js';
import { History } from '../history/history.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { nextNightAt } from './night-times.js';
import { NightlyQueue } from './nightly-queue.js';
import type { NightlyRun, NightlyStatus } from './nightly.dto.js';

const REASONS_SHOWN = 3;
const LAST_RUN = new StoredValue<NightlyRun>('nightly_run');
/** Stored, so that a night that passes while the server is down is made up, once. */
const NEXT_NIGHT = new StoredValue<{ schedule: string; at: number }>('nightly_next');

/** Opens and closes runs, and keeps their counts. */
@Injectable()
export class NightlyRuns {
  /** A span in which no night is due. The runner asks at every step of any job, and reading a cron expression is slow. */
  private quiet = { fromMs: 0, untilMs: 0 };

  constructor(
    private readonly database: Database,
    private readonly queue: NightlyQueue,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly signals: WorkSignals,
    private readonly history: History,
  ) {}

  async status(): Promise<NightlyStatus> {
    const run = (await LAST_RUN.get(this.database.read)) ?? null;
    const nextAt = this.nightAfter(this.clock.now());
    const running = run?.ended_at === null;
    const reasons = running ? await this.queue.reasonsToWait() : [];
    return {
      running,
      waiting_for: reasons.slice(0, REASONS_SHOWN).join(' ') || null,
      next_run_at: nextAt === null ? null : toIso(nextAt),
      last_run: run,
    };
  }

  async isOpen(reader: Reader): Promise<boolean> {
    return (await LAST_RUN.get(reader))?.ended_at === null;
  }

  openNow(author = THE_SERVICE): Promise<void> {
    return this.database.write(async (tx) => {
      if (await this.isOpen(tx)) throw new ConflictException('A nightly run is in progress.');
      await this.open(tx);
      await this.history.record(tx, author, { type: 'nightly.started', message: 'Started a nightly run.' });
    }, WriteScope.everything);
  }

  /** Rounds that have begun go on, as their series' own. */
  stop(author = THE_SERVICE): Promise<void> {
    return this.database.write(async (tx) => {
      if (!(await this.isOpen(tx))) throw new ConflictException('No nightly run is in progress.');
      await this.close(tx);
      await this.history.record(tx, author, { type: 'nightly.stopped', message: 'Stopped the nightly run.' });
    }, WriteScope.everything);
  }

  /** Opens a run if its night has come, closing one that is still open. Gives the time of the next night. */
  async openIfDue(): Promise<number | null> {
    const now = this.clock.now();
    if (now >= this.quiet.fromMs && now < this.quiet.untilMs) return this.quiet.untilMs;
    const schedule = `${this.settings.nightlyCron} ${this.settings.timeZone}`;
    const stored = await NEXT_NIGHT.get(this.database.read);
    const next = this.nightAfter(now);
    const isKnown = stored?.schedule === schedule && next !== null;
    const isDue = isKnown && stored.at <= now;
    // A night further off than the one after next is from before the clock was set back.
    if (isKnown && !isDue && stored.at <= (this.nightAfter(next) ?? 0)) {
      this.quiet = { fromMs: now, untilMs: stored.at };
      return stored.at;
    }
    if (next === null && stored?.schedule === schedule) return null;

    await this.database.write(async (tx) => {
      if ((await NEXT_NIGHT.get(tx))?.at !== stored?.at) return;
      await NEXT_NIGHT.set(tx, { schedule, at: next ?? 0 });
      if (!isDue) return;
      await this.close(tx);
      await this.open(tx);
    }, WriteScope.everything);
    return next;
  }

  async close(tx: Transaction): Promise<void> {
    const run = await LAST_RUN.get(tx);
    if (run?.ended_at !== null) return;
    await LAST_RUN.set(tx, { ...run, ended_at: this.clock.nowIso(), not_reached: await this.queue.dismiss(tx) });
  }

  async count(tx: Transaction, outcome: 'completed' | 'failed' | 'cancelled'): Promise<void> {
    await tx.lock(WriteScope.nightly);
    const run = await LAST_RUN.get(tx);
    if (run) await LAST_RUN.set(tx, { ...run, [outcome]: run[outcome] + 1 });
  }

  private async open(tx: Transaction): Promise<void> {
    const counts = { total: await this.queue.lineUp(tx), completed: 0, failed: 0, cancelled: 0, not_reached: 0 };
    await LAST_RUN.set(tx, { started_at: this.clock.nowIso(), ended_at: null, ...counts });
    tx.afterCommit(() => this.signals.emit('jobs'));
  }

  private nightAfter(timeMs: number): number | null {
    const { nightlyCron, timeZone } = this.settings;
    return nightlyCron === 'off' ? null : nextNightAt(nightlyCron, timeZone, timeMs);
  }
}
