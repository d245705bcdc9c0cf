import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { inferDateOrder } from './numeric-date.js';
import { readDate } from './read-date.js';
import { MEANINGS } from './relative-words.js';

const NOW = Date.parse('2026-03-31T08:30:00Z');
const SEEDED = { seed: 20260215, numRuns: 500 };
const LANGUAGES = 'en en-GB es pt fr de it nl pl tr id vi ru uk ar th ja zh zh-TW ko'.split(' ');

describe('absolute dates', () => {
  it.each([
    'February 15, 2026',
    'Feb 15th, 2026 11:45 pm',
    'Sun, 15 Feb 2026 23:30:00 -0500',
    '15-Feb-26',
    'Feb 15',
    'febrero 15, 2026',
    'mar, 15 feb 2026',
    '15 ŞUBAT 2026',
    'Tháng Hai 15, 2026',
    'Tháng 2 15, 2026',
    'ngày 15 tháng 2 năm 2026',
    'กุมภาพันธ์ 15, 2569',
    '١٥ فبراير، ٢٠٢٦',
    '２０２６年２月１５日',
    '2月15日',
    '2026-02-15',
    '2026/2/15 00:10',
    '2026-02-15T23:30:00-05:00',
    '2026-02-15T00:30:00+09:00',
    '15/02/2026',
    '02/15/26',
    '15.02.2026',
  ])('reads %s', (text) => {
    expect(readDate(text, NOW)).toBe('2026-02-15T12:00:00.000Z');
  });

  it.each(['2026-02-15T10:30:00+01:00', '1771147800', '1771147800000'])('keeps the time of %s', (text) => {
    expect(readDate(text, NOW)).toBe('2026-02-15T09:30:00.000Z');
  });

  it('puts a day without a year in the past', () => {
    expect(readDate('December 24', NOW)).toBe('2025-12-24T12:00:00.000Z');
  });

  it('reads 01/02/26 only when the order is known', () => {
    const orders = [undefined, 'day_first', 'month_first', 'year_first'] as const;
    const days = orders.map((order) => readDate('01/02/26', NOW, order)?.slice(0, 10));
    expect(days).toEqual([undefined, '2026-02-01', '2026-01-02', '2001-02-26']);
  });

  it('learns the order from other dates, unless they disagree', () => {
    expect(inferDateOrder(['01/02/2026', '25/12/2025'])).toBe('day_first');
    expect(inferDateOrder(['12/25/2025', 'today'])).toBe('month_first');
    expect(inferDateOrder(['12/25/2025', '25/12/2025'])).toBeUndefined();
  });

  it.each(LANGUAGES)('reads what the runtime writes in %s', (language) => {
    const formats = (['long', 'short'] as const).map(
      (month) => new Intl.DateTimeFormat(language, { year: 'numeric', month, day: 'numeric', timeZone: 'UTC' }),
    );
    for (let month = 0; month < 12; month++) {
      const noon = new Date(Date.UTC(2025, month, 5 + 2 * month, 12));
      for (const text of formats.map((format) => format.format(noon))) {
        expect([text, readDate(text, NOW, 'day_first')]).toEqual([text, noon.toISOString()]);
      }
    }
  });
});

describe('relative dates', () => {
  it.each([
    ['just now', '2026-03-31T08:30'],
    ['an hour ago', '2026-03-31T07:30'],
    ['5 mins ago', '2026-03-31T08:25'],
    ['Today', '2026-03-31T12:00'],
    ['Yesterday at 10:15', '2026-03-30T12:00'],
    ['aujourd’hui', '2026-03-31T12:00'],
    ['avant-hier', '2026-03-29T12:00'],
    ['3d', '2026-03-28T12:00'],
    ['hace una semana', '2026-03-24T12:00'],
    ['2 días ago', '2026-03-29T12:00'],
    ['seminggu yang lalu', '2026-03-24T12:00'],
    ['منذ يومين', '2026-03-29T12:00'],
    ['1 month ago', '2026-02-28T12:00'],
    ['il y a un an', '2025-03-31T12:00'],
    ['1 year, 2 months ago', '2025-01-31T12:00'],
  ])('reads %s', (text, expected) => {
    expect(readDate(text, NOW)).toBe(`${expected}:00.000Z`);
  });

  it.each(LANGUAGES)('reads what the runtime writes in %s', (language) => {
    const format = new Intl.RelativeTimeFormat(language);
    for (const unit of ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'] as const) {
      for (const count of [1, 2, 3, 5, 11]) {
        const [past, future] = [format.format(-count, unit), format.format(count, unit)];
        expect([past, readDate(past, NOW)]).toEqual([past, readDate(`${count} ${unit}s ago`, NOW) ?? 'unread']);
        expect([future, readDate(future, NOW)]).toEqual([future, null]);
      }
    }
  });
});

describe('anything else', () => {
  it.each([
    '',
    'NEW',
    'Chapter 12',
    'February 2026',
    'February 30, 2026',
    '2026-13-01',
    '0000-00-00',
    '2 moons ago',
    'two days ago',
    '99999999999999999999 days ago',
  ])('is no date: %s', (text) => {
    expect(readDate(text, NOW)).toBeNull();
  });

  it('gives null or a valid time, whatever the text', () => {
    const piece = fc.oneof(
      fc.constantFrom(...MEANINGS.keys()),
      fc.constantFrom('feb', 'ago', '/', '-', '.', ':', ' ', '年', '月', 'thang'),
      fc.nat(3000).map(String),
      fc.string({ unit: 'binary', maxLength: 4 }),
    );
    const property = fc.property(fc.array(piece, { maxLength: 10 }), fc.constantFrom('', ' '), (pieces, gap) => {
      const date = readDate(pieces.join(gap), NOW);
      return date === null || new Date(date).toISOString() === date;
    });
    fc.assert(property, SEEDED);
  });

  it('spends no time on long text', () => {
    const started = performance.now();
    for (const piece of ['1', '1 ', '1/', 'a', ' ', '1 day ', 'ﷺ']) {
      for (const times of [30, 200, 1_000_000]) readDate(`x${piece.repeat(times)}x`, NOW);
    }
    expect(performance.now() - started).toBeLessThan(2000);
  });
});
