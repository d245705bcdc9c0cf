import { expect, it } from '@jest/globals';
import { DAY_MS, toIso } from '../../common/time/clock.js';
import { expectedReleaseAt } from './expected-release.js';

const NOW = Date.parse('2026-03-04T09:00:00Z');
const every = (days, last, count = 12) =>
  Array.from({ length: count }, (_, back) => Date.parse(last) - back * days * DAY_MS);

it.each([
  { name: 'weekly', times: every(7, '2026-02-27T17:10:00Z'), expected: '2026-03-06T17:30:00.000Z' },
  { name: 'weekly, with days only', times: every(7, '2026-02-27T12:00:00Z'), expected: '2026-03-06T12:00:00.000Z' },
  { name: 'fortnightly', times: every(14, '2026-02-27T17:10:00Z'), expected: '2026-03-13T17:30:00.000Z' },
  { name: 'new', times: every(7, '2026-02-27T17:10:00Z', 4), expected: null },
  { name: 'on a long break', times: every(7, '2025-06-06T17:10:00Z'), expected: null },
])('a series that is $name', ({ times, expected }) => {
  const time = expectedReleaseAt(times, NOW);
  expect(time && toIso(time)).toBe(expected);
});
