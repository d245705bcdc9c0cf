import { Injectable, Logger, type Type } from '@nestjs/common';

import { BackgroundWork } from '../common/work/background-work.js';
import { intervalTimer } from '../common/work/interval-timer.js';
import { WorkSignals } from '../common/work/work-signals.js';
import type { Settings } from '../config/settings.js';
import { ClockWatch } from '../database/clock-watch.js';
import { Events } from '../events/events.js';
import { Dispatcher } from './dispatch/dispatcher.js';
import { Rerouter } from './rerouter.js';
import { SeriesScans } from './series/series-scans.js';

/** What the two timers do. Known work never waits for them: they catch what time brings and events missed. */
@Injectable()
export class SyncTicks {
  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly seriesScans: SeriesScans,
    private readonly rerouter: Rerouter,
    private readonly clockWatch: ClockWatch,
    private readonly signals: WorkSignals,
    events: Events,
    background: BackgroundWork,
  ) {
    background.add({ start: () => this.start(), stop: () => dispatcher.stop() });
    events.live.on('event', ({ type }) => {
      if (type === 'service.down') rerouter.run().catch((error: unknown) => new Logger(Rerouter.name).error(error));
    });
  }

  async scanner(): Promise<void> {
    await this.seriesScans.requestDue();
    this.dispatcher.wake('scans');
  }

  async processor(): Promise<void> {
    await this.clockWatch.check();
    await this.rerouter.run();
    this.dispatcher.wake('chapters');
    this.signals.emit('deliveries');
  }

  private async start(): Promise<void> {
    await this.dispatcher.start();
    await this.scanner();
  }
}

export function syncTimers(settings: Settings): Type[] {
  return [
    intervalTimer('scanner', settings.scannerIntervalMs, SyncTicks, (ticks) => ticks.scanner()),
    intervalTimer('processor', settings.processorIntervalMs, SyncTicks, (ticks) => ticks.processor()),
  ];
}
