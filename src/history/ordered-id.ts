import { randomUUID } from 'node:crypto';

const MAX_COUNT = 0xfff;

let last = { timeMs: 0, count: 0 };

/** A version 7 UUID. Such ids sort by time, and in one process by their making, so a key's index serves a time span too. */
export function orderedId(timeMs: number): string {
  last = { timeMs, count: timeMs === last.timeMs ? Math.min(last.count + 1, MAX_COUNT) : 0 };
  return `${firstIdAt(timeMs)}7${last.count.toString(16).padStart(3, '0')}${randomUUID().slice(18)}`;
}

/** Sorts before every id of this millisecond, and after all earlier ones. */
export function firstIdAt(timeMs: number): string {
  const hex = Math.max(Math.floor(timeMs), 0).toString(16).padStart(12, '0');
  return `${hex.slice(0, 8)}-${hex.slice(8)}-`;
}
