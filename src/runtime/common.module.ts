import { type DynamicModule, Module } from '@nestjs/common';
import { PublicAddress } from '../api/public-address.js';
import { HttpClient } from '../common/http/http-client.js';
import { Clock } from '../common/time/clock.js';
import { Environment } from '../config/environment.service.js';
import { Settings } from '../config/settings.js';
import { BackgroundWork } from './background-work.js';
import { LeaderLoops } from './leader-loops.js';
import { Leadership } from './leadership.js';
import { TimerLog } from './timer-log.js';
import { WorkSignals } from './work-signals.js';

/** What every module may inject without importing anything. */
@Module({})
export class CommonModule {
  static with(settings: Settings): DynamicModule {
    const shared = [
      BackgroundWork,
      Clock,
      HttpClient,
      LeaderLoops,
      Leadership,
      PublicAddress,
      TimerLog,
      WorkSignals,
      Environment,
    ];
    return {
      module: CommonModule,
      global: true,
      providers: [{ provide: Settings, useValue: settings }, ...shared],
      exports: [Settings, ...shared],
    };
  }
}
