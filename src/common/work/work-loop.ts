import { Logger } from '@nestjs/common';
import { HOUR_MS, SECOND_MS } from '../time/clock.js';

/** Looks for work once, and says in how many milliseconds to look again, or null for "when woken". */
export type Look = () => Promise<number | null>;

/** Runs a look when woken or due, never two at once. Wakes that come during a look cause one more. */
export class WorkLoop {
  private readonly logger: Logger;
  private timer?: NodeJS.Timeout;
  private looking?: Promise<void>;
  private woken = false;
  private started = false;

  constructor(
    name: string,
    private readonly look: Look,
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
    this.looking ??= this.lookUntilQuiet();
  }

  async stop(): Promise<void> {
    this.started = false;
    await this.looking;
    clearTimeout(this.timer);
  }

  private async lookUntilQuiet(): Promise<void> {
    do {
      // Lets a burst of wakes become one look, and requests be served between looks.
      await new Promise((resolve) => setImmediate(resolve));
      this.woken = false;
      if (this.started) this.setTimer(await this.lookSafely());
    } while (this.isWanted());
    this.looking = undefined;
  }

  private isWanted(): boolean {
    return this.woken && this.started;
  }

  private async lookSafely(): Promise<number | null> {
    try {
      return await this.look();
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
