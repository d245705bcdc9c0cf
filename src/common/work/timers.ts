import { type Abstract, Inject, Injectable, Logger, type Type } from '@nestjs/common';
import { TimerLog } from './timer-log.js';

/**
 * A provider that calls `tick` on another provider whenever `schedule`, an `@Interval` or a `@Cron`, says.
 * The class is made here because those need their period when a class is defined, and periods are settings.
 */
export function timer<Target>(
  name: string,
  schedule: MethodDecorator,
  token: Type<Target> | Abstract<Target>,
  tick: (target: Target) => void | Promise<void>,
): Type {
  @Injectable()
  class Timer {
    private isTicking = false;

    constructor(
      @Inject(token) private readonly target: Target,
      private readonly log: TimerLog,
    ) {
      log.add(name);
    }

    @schedule
    async run(): Promise<void> {
      if (this.isTicking) return;
      this.isTicking = true;
      try {
        await tick(this.target);
        this.log.ran(name);
      } catch (error) {
        new Logger(name).error(error);
      }
      this.isTicking = false;
    }
  }
  return Timer;
}
