import { type DynamicModule, Module } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { PublicAddress } from './api/public-address.js';
import { HttpClient } from './http/http-client.js';
import { Clock } from './time/clock.js';
import { BackgroundWork } from './work/background-work.js';
import { LeaderLoops } from './work/leader-loops.js';
import { Leadership } from './work/leadership.js';
import { TimerLog } from './work/timer-log.js';
import { WorkSignals } from './work/work-signals.js';

/** What every module may inject without importing anything. */
@Module({})
export class CommonModule {
  static with(settings: Settings): DynamicModule {
    const shared = [BackgroundWork, Clock, HttpClient, LeaderLoops, Leadership, PublicAddress, TimerLog, WorkSignals];
    return {
      module: CommonModule,
      global: true,
      providers: [{ provide: Settings, useValue: settings }, ...shared],
      exports: [Settings, ...shared],
    };
  }
}
