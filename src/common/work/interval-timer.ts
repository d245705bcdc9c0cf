import { Inject, Injectable, Logger, type Type } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import type { Abstract } from '@nestjs/common/interfaces/abstract.interface.js';
import { TimerLog } from './timer-log.js';

/**
 * A provider that calls `tick` on another provider every `everyMs`. A timer only keeps time: the work is the target's.
 * The class is made here because `@Interval` needs its period when the class is defined, and periods are settings.
 */
export function intervalTimer<Target>(
  name: string,
  everyMs: number,
  token: Type<Target> | Abstract<Target>,
  tick: (target: Target) => void | Promise<void>,
): Type {
  @Injectable()
  class IntervalTimer {
    constructor(
      @Inject(token) private readonly target: Target,
      private readonly log: TimerLog,
    ) {
      log.add(name);
    }

    @Interval(name, everyMs)
    async run(): Promise<void> {
      try {
        await tick(this.target);
        this.log.ran(name);
      } catch (error) {
        new Logger(name).error(error);
      }
    }
  }
  return IntervalTimer;
}
