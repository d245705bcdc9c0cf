import { Global, Module } from '@nestjs/common';
import { ChapterSteps } from './chapter-steps.js';
import { History } from './history.js';
import { HoldPeriods } from './hold-periods.js';

const shared = [ChapterSteps, History, HoldPeriods];

@Global()
@Module({ providers: shared, exports: shared })
export class HistoryModule {}
