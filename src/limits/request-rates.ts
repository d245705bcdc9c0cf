import { Injectable } from '@nestjs/common';
import { Clock, SECOND_MS, sleep } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import { StoredValue } from '../database/stored-value.js';
import { WriteScope } from '../database/write-scope.js';

/** At most `count` requests in any span of `perMs`. */
export interface Rate {
  count: number;
  perMs: number;
}

export function perSecond(requests: number): Rate {
  const count = Math.max(Math.floor(requests), 1);
  return { count, perMs: (count / requests) * SECOND_MS };
}

/** Request rates are stored, so that they apply across restarts and for every process together. */
@Injectable()
export class RequestRates {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Counts a request and gives 0 if the rate allows one now; otherwise gives the time to wait. */
  tryTake(key: string, { count, perMs }: Rate): Promise<number> {
    const recentStarts = new StoredValue<number[]>(`rate:${key}`);
    return this.database.write(async (tx) => {
      const now = this.clock.now();
      // Times far ahead are from before the clock was set back.
      const starts = ((await recentStarts.get(tx)) ?? []).filter((start) => Math.abs(now - start) < perMs);
      const blocking = starts.at(-count);
      if (blocking !== undefined) return Math.ceil(blocking + perMs - now);
      await recentStarts.set(tx, [...starts, now]);
      return 0;
    }, WriteScope.rate(key));
  }

  /** Waits until the rate allows a request, and counts it. */
  async take(key: string, rate: Rate, signal: AbortSignal): Promise<void> {
    for (let waitMs = await this.tryTake(key, rate); waitMs > 0; waitMs = await this.tryTake(key, rate)) {
      await sleep(waitMs, signal);
    }
  }
}
