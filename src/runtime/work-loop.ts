import { setImmediate } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { HOUR_MS, SECOND_MS } from '../common/time/clock.js';

/** Starts whatever is due, and says in how many milliseconds to do so again, or null for "when woken". */
export type Pass = () => Promise<number | null>;

/** Runs a pass when woken or due, never two at once. Wakes that come during a pass cause one more. */
export class WorkLoop {
  private readonly logger: Logger;
  private timer?: NodeJS.Timeout;
  private passing?: Promise<void>;
  private woken = false;
  private started = false;

  constructor(
    name: string,
    private readonly pass: Pass,
  ) {
    this.logger = new Logger(name);
  }

  start(): void {
    this.started = true;
    this.wake();
  }

  wake(): void {
    if (!this.started) return;
    this.woken = true;
    this.passing ??= this.runUntilQuiet();
  }

  async stop(): Promise<void> {
    this.started = false;
    await this.passing;
    clearTimeout(this.timer);
  }

  private async runUntilQuiet(): Promise<void> {
    do {
      // Lets a burst of wakes become one pass, and requests be served between passes.
      await setImmediate();
      this.woken = false;
      if (this.started) this.setTimer(await this.passSafely());
    } while (this.isWanted());
    this.passing = undefined;
  }

  private isWanted(): boolean {
    return this.woken && this.started;
  }

  private async passSafely(): Promise<number | null> {
    try {
      return await this.pass();
    } catch (error) {
      this.logger.error(error);
      return SECOND_MS;
    }
  }

  private setTimer(delayMs: number | null): void {
    clearTimeout(this.timer);
    if (delayMs === null) return;
    this.timer = setTimeout(() => this.wake(), Math.min(Math.max(delayMs, 0), HOUR_MS));
  }
}
