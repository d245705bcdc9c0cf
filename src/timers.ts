import type { Type } from '@nestjs/common';
import { Cron, Interval, Timeout } from '@nestjs/schedule';
import { HOUR_MS, MINUTE_MS } from './common/time/clock.js';
import { timer } from './common/work/timers.js';
import type { Settings } from './config/settings.js';
import { BatchWorker } from './jobs/batch-worker.js';
import { Backups } from './maintenance/backups.js';
import { Cleanup } from './maintenance/cleanup.js';
import { NightlyRunner } from './nightly/nightly-runner.js';
import { SyncTicks } from './sync/sync-ticks.js';

/** Every timer. Each only keeps time: the work is its target's. */
export function timers(settings: Settings): Type[] {
  const { nightlyCron, timeZone } = settings;
  return [
    timer('scanner', Interval(settings.scannerIntervalMs), SyncTicks, (ticks) => ticks.scanner()),
    timer('processor', Interval(settings.processorIntervalMs), SyncTicks, (ticks) => ticks.processor()),
    timer('batch', Interval(settings.batchWorkerIntervalMs), BatchWorker, (worker) => worker.wake()),
    timer('cleanup', Interval(settings.cleanupIntervalMs), Cleanup, (cleanup) => cleanup.run()),
    timer('backup', Interval(HOUR_MS), Backups, (backups) => backups.makeNightlyIfDue()),
    // A process that never runs for an hour on end needs these two as well.
    timer('cleanup', Timeout(MINUTE_MS), Cleanup, (cleanup) => cleanup.run()),
    timer('backup', Timeout(MINUTE_MS), Backups, (backups) => backups.makeNightlyIfDue()),
    ...(nightlyCron === 'off'
      ? []
      : [timer('nightly', Cron(nightlyCron, { timeZone }), NightlyRunner, (runner) => runner.wake())]),
  ];
}
