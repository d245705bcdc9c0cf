import { DAY_MS } from './clock.js';

/** The pause after the nth failure in a row: `firstMs`, then doubling. */
export function backoffMs(firstMs: number, failures: number, maxMs = DAY_MS): number {
  const doublings = Math.min(Math.max(failures - 1, 0), 40);
  return Math.min(firstMs * 2 ** doublings, maxMs);
}

/** Moves a span by up to `share` of itself, either way, so that what failed together does not return together. */
export function withJitter(ms: number, share: number, random = Math.random()): number {
  return Math.round(ms * (1 + share * (2 * random - 1)));
}
