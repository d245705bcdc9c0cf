import { expect, it } from '@jest/globals';
import { DAY_MS, MINUTE_MS, toIso } from '../common/time/clock.js';
import { nextNightAt } from './night-times.js';

const STEP_MS = 25 * MINUTE_MS;

it.each([
  { name: 'no change', zone: 'Asia/Jakarta', cron: '0 0 * * *', nights: ['03-07T17:00', '03-08T17:00', '03-09T17:00'] },
  {
    name: 'a skipped time',
    zone: 'America/New_York',
    cron: '30 2 * * *',
    nights: ['03-07T07:30', '03-08T07:00', '03-09T06:30'],
  },
  {
    name: 'a repeated time',
    zone: 'America/New_York',
    cron: '30 1 * * *',
    nights: ['10-31T05:30', '11-01T05:30', '11-02T06:30'],
  },
  {
    name: 'the end of a repeated hour',
    zone: 'America/New_York',
    cron: '0 2 * * *',
    nights: ['10-31T06:00', '11-01T07:00', '11-02T07:00'],
  },
  {
    name: 'a repeated time',
    zone: 'Europe/Berlin',
    cron: '15 2 * * *',
    nights: ['10-24T00:15', '10-25T00:15', '10-26T01:15'],
  },
  {
    name: 'a skipped midnight',
    zone: 'America/Santiago',
    cron: '0 0 * * *',
    nights: ['09-05T04:00', '09-06T04:00', '09-07T03:00'],
  },
  {
    name: 'a midnight that is put off',
    zone: 'America/Santiago',
    cron: '0 0 * * *',
    nights: ['04-04T03:00', '04-05T04:00', '04-06T04:00'],
  },
  {
    name: 'a midnight that is put off',
    zone: 'Africa/Cairo',
    cron: '0 0 * * *',
    nights: ['10-28T21:00', '10-29T22:00', '10-30T22:00'],
  },
  {
    name: 'a repeated midnight',
    zone: 'America/Havana',
    cron: '0 0 * * *',
    nights: ['10-31T04:00', '11-01T04:00', '11-02T05:00'],
  },
  {
    name: 'a skipped half hour',
    zone: 'Australia/Lord_Howe',
    cron: '15 2 * * *',
    nights: ['10-02T15:45', '10-03T15:30', '10-04T15:15'],
  },
])('gives each night once across $name in $zone, whenever it is asked', ({ zone, cron, nights }) => {
  const times = nights.map((night) => Date.parse(`2026-${night}Z`));
  for (let now = Math.min(...times); now < Math.max(...times); now += STEP_MS) {
    const expected = times.find((time) => time > now) ?? NaN;
    expect([toIso(now), toIso(nextNightAt(cron, zone, now))]).toEqual([toIso(now), toIso(expected)]);
  }
});

it('reads seconds, and weekdays by the calendar of the zone', () => {
  const fridayNoon = Date.parse('2026-02-13T12:00:00.500Z');
  expect(nextNightAt('*/3 * * * * *', 'Asia/Kathmandu', fridayNoon)).toBe(fridayNoon + 2500);
  expect(nextNightAt('0 0 * * 6', 'Pacific/Kiritimati', fridayNoon)).toBe(Date.parse('2026-02-13T10:00Z') + 7 * DAY_MS);
});
