import { Global, Module } from '@nestjs/common';
import { ChapterSteps } from './chapter-steps.js';
import { Downtime } from './downtime.js';
import { History } from './history.js';
import { HoldPeriods } from './hold-periods.js';

const shared = [ChapterSteps, Downtime, History, HoldPeriods];

@Global()
@Module({ providers: shared, exports: shared })
export class HistoryModule {}
