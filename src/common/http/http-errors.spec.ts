import { expect, it } from '@jest/globals';
import { DAY_MS } from '../time/clock.js';
import { parseRetryAfter } from './http-errors.js';

it.each([
  ['120', 120_000],
  [' 0.5 ', 500],
  ['9'.repeat(400), DAY_MS],
  ['Sun, 15 Feb 2026 12:01:00 GMT', 60_000],
  ['Sun, 15 Feb 2026 11:00:00 GMT', 0],
  ['-5', undefined],
  ['soon', undefined],
  [undefined, undefined],
])('reads Retry-After, case %#', (header, expected) => {
  expect(parseRetryAfter(header, Date.parse('2026-02-15T12:00:00Z'))).toBe(expected);
});
