import { Injectable, Logger } from '@nestjs/common';
import { ClockWatch } from '../database/clock-watch.js';
import { Events } from '../events/events.js';
import { DatabaseWatch } from '../limits/database-watch.js';
import { IdleOutages } from '../limits/idle-outages.js';
import { UnstoredOutages } from '../limits/unstored-outages.js';
import { BackgroundWork } from '../runtime/background-work.js';
import { Leadership } from '../runtime/leadership.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { Dispatcher } from './dispatch/dispatcher.js';
import { Rerouter } from './rerouter.js';
import { SeriesScans } from './series/series-scans.js';

/** What the scanner's and processor's timers do. They catch what time brings, and what events missed. */
@Injectable()
export class SyncTicks {
  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly seriesScans: SeriesScans,
    private readonly rerouter: Rerouter,
    private readonly clockWatch: ClockWatch,
    private readonly leadership: Leadership,
    private readonly signals: WorkSignals,
    private readonly idleOutages: IdleOutages,
    private readonly databaseWatch: DatabaseWatch,
    private readonly unstoredOutages: UnstoredOutages,
    events: Events,
    background: BackgroundWork,
  ) {
    background.add({ start: () => dispatcher.start().then(() => this.scanner()), stop: () => dispatcher.stop() });
    events.live.on('event', ({ type }) => {
      if (type === 'service.down') rerouter.run().catch((error: unknown) => new Logger(Rerouter.name).error(error));
    });
  }

  async scanner(): Promise<void> {
    if (!this.leadership.isLeader()) return;
    await this.seriesScans.requestDue();
    this.dispatcher.wake('scans');
  }

  async processor(): Promise<void> {
    this.databaseWatch.checkFile();
    await this.unstoredOutages.tell();
    if (!this.leadership.isLeader()) return;
    await this.clockWatch.check();
    await this.rerouter.run();
    await this.idleOutages.drop();
    this.dispatcher.wake('chapters');
    this.signals.emit('deliveries');
    this.signals.emit('jobs');
  }
}
