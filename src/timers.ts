import { Injectable } from '@nestjs/common';
import { Cron, Interval, Timeout } from '@nestjs/schedule';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from './common/time/clock.js';
import { Settings } from './config/settings.js';
import { BatchWorker } from './jobs/batch-worker.js';
import { Backups } from './maintenance/backups.js';
import { Cleanup } from './maintenance/cleanup.js';
import { NightlyRunner } from './nightly/nightly-runner.js';
import { TimerLog } from './runtime/timer-log.js';
import { Timers } from './runtime/timers.js';
import { SyncTicks } from './sync/index.js';

// Each only keeps time: the work is its target's. The periods here are the defaults, which the settings replace.

@Injectable()
export class ScannerTimer {
  constructor(
    private readonly ticks: SyncTicks,
    private readonly timers: Timers,
    settings: Settings,
  ) {
    timers.setPeriod('scanner', settings.scannerIntervalMs, () => this.tick());
  }

  @Interval('scanner', MINUTE_MS)
  tick(): Promise<void> {
    return this.timers.tick('scanner', () => this.ticks.scanner());
  }
}

@Injectable()
export class ProcessorTimer {
  constructor(
    private readonly ticks: SyncTicks,
    private readonly timers: Timers,
    settings: Settings,
  ) {
    timers.setPeriod('processor', settings.processorIntervalMs, () => this.tick());
  }

  @Interval('processor', 10 * SECOND_MS)
  tick(): Promise<void> {
    return this.timers.tick('processor', () => this.ticks.processor());
  }
}

@Injectable()
export class BatchTimer {
  constructor(
    private readonly worker: BatchWorker,
    private readonly timers: Timers,
    settings: Settings,
  ) {
    timers.setPeriod('batch', settings.batchWorkerIntervalMs, () => this.tick());
  }

  @Interval('batch', 10 * SECOND_MS)
  tick(): Promise<void> {
    return this.timers.tick('batch', () => this.worker.wake());
  }
}

@Injectable()
export class CleanupTimer {
  constructor(
    private readonly cleanup: Cleanup,
    private readonly timers: Timers,
    settings: Settings,
  ) {
    timers.setPeriod('cleanup', settings.cleanupIntervalMs, () => this.tick());
  }

  @Interval('cleanup', HOUR_MS)
  tick(): Promise<void> {
    return this.timers.tick('cleanup', () => this.cleanup.run());
  }

  /** For a process that never runs for an hour on end. */
  @Timeout(MINUTE_MS)
  firstTick(): Promise<void> {
    return this.tick();
  }
}

@Injectable()
export class BackupTimer {
  constructor(
    private readonly backups: Backups,
    private readonly timers: Timers,
    log: TimerLog,
  ) {
    log.add('backup');
  }

  @Interval('backup', HOUR_MS)
  tick(): Promise<void> {
    return this.timers.tick('backup', () => this.backups.makeNightlyIfDue());
  }

  /** For a process that never runs for an hour on end. */
  @Timeout(MINUTE_MS)
  firstTick(): Promise<void> {
    return this.tick();
  }
}

@Injectable()
export class NightlyTimer {
  constructor(
    private readonly runner: NightlyRunner,
    private readonly timers: Timers,
    settings: Settings,
  ) {
    timers.setTimes('nightly', settings.nightlyCron, settings.timeZone, () => this.tick());
  }

  @Cron('0 0 * * *', { name: 'nightly', disabled: true })
  tick(): Promise<void> {
    return this.timers.tick('nightly', () => this.runner.wake());
  }
}

export const TIMERS = [Timers, ScannerTimer, ProcessorTimer, BatchTimer, CleanupTimer, BackupTimer, NightlyTimer];
