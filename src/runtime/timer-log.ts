import { Injectable } from '@nestjs/common';
import { Clock } from '../common/time/clock.js';

/** When each timer last ran, for the health page. */
@Injectable()
export class TimerLog {
  private readonly lastRuns = new Map<string, string | null>();

  constructor(private readonly clock: Clock) {}

  add(timer: string): void {
    this.lastRuns.set(timer, null);
  }

  ran(timer: string): void {
    this.lastRuns.set(timer, this.clock.nowIso());
  }

  list(): [timer: string, lastRunAt: string | null][] {
    return [...this.lastRuns];
  }
}
