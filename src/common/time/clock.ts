import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** Injected wherever time matters, so that a test can move it. */
@Injectable()
export class Clock {
  /** How far this machine is behind the clock that its fleet goes by. */
  private behindMs = 0;

  get offsetMs(): number {
    return this.behindMs;
  }

  /** Moves the clock, unless it is already within these offsets. */
  keepOffsetWithin(leastMs: number, mostMs: number): void {
    this.behindMs = Math.min(Math.max(this.behindMs, leastMs), mostMs);
  }

  /** The time of day, in milliseconds since 1970. It can jump. */
  now(): number {
    return Date.now() + this.behindMs;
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

/** In UTC, as `2026-02-15`. */
export function dayOf(timeMs: number): string {
  return toIso(timeMs).slice(0, 10);
}

/** Waits, or throws the signal's reason as soon as it aborts. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  await setTimeout(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

/** The earliest of some times, any of which may be unknown. */
export function earliest(...times: (number | null | undefined)[]): number | null {
  const known = times.filter((time) => typeof time === 'number');
  return known.length > 0 ? Math.min(...known) : null;
}
