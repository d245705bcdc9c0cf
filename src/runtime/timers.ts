import { Injectable, Logger } from '@nestjs/common';
import { SchedulerRegistry } from '@nestjs/schedule';
import { CronJob } from 'cron';
import { BackgroundWork } from './background-work.js';
import { TimerLog } from './timer-log.js';

/** What every timer needs. A decorator's period is fixed when its class is defined, and ours are settings. */
@Injectable()
export class Timers {
  private readonly ticking = new Set<string>();

  constructor(
    private readonly registry: SchedulerRegistry,
    private readonly log: TimerLog,
    private readonly background: BackgroundWork,
  ) {}

  /** Gives the `@Interval` of this name its period from the settings. */
  setPeriod(name: string, periodMs: number, tick: () => Promise<void>): void {
    this.log.add(name);
    this.onceScheduled(() => {
      this.registry.deleteInterval(name);
      this.registry.addInterval(
        name,
        setInterval(() => void tick(), periodMs),
      );
    });
  }

  /** Gives the `@Cron` of this name its times from the settings. */
  setTimes(name: string, cron: string, timeZone: string, tick: () => Promise<void>): void {
    if (cron === 'off') return;
    this.log.add(name);
    this.onceScheduled(() => {
      // A new job, since Nest's may come from another copy of `cron`, which would refuse our `CronTime`.
      this.registry.deleteCronJob(name);
      this.registry.addCronJob(name, CronJob.from({ cronTime: cron, timeZone, onTick: tick, start: true }));
    });
  }

  /** Skips a tick that comes while the last one still runs, and logs a failure. */
  async tick(name: string, work: () => void | Promise<void>): Promise<void> {
    if (this.ticking.has(name)) return;
    this.ticking.add(name);
    try {
      await work();
      this.log.ran(name);
    } catch (error) {
      new Logger(name).error(error);
    }
    this.ticking.delete(name);
  }

  private onceScheduled(start: () => void): void {
    this.background.add({ start, stop: () => Promise.resolve() });
  }
}
