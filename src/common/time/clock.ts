import { Injectable } from '@nestjs/common';

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** Injected wherever time matters, so that a test can move it. */
@Injectable()
export class Clock {
  /** The time of day, in milliseconds since 1970. It can jump. */
  now(): number {
    return Date.now();
  }

  /** Milliseconds since some fixed moment, for measuring spans. It never jumps. */
  elapsedMs(): number {
    return performance.now();
  }

  nowIso(): string {
    return toIso(this.now());
  }
}

export function toIso(timeMs: number): string {
  return new Date(timeMs).toISOString();
}
