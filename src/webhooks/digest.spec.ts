import { describe, expect, it } from '@jest/globals';
import { toIso } from '../common/time/clock.js';
import type { ProductEvent } from '../events/event.js';
import { digest, fitLines } from './digest.js';

const of = (title: string) => ({ id: title, manga_id: title, series_title: title });
const published = (title: string, chapter_number: number) => ({
  type: 'chapter.published',
  data: { ...of(title), chapter_number },
});
const failed = (title: string, error: string) => ({ type: 'series.failed', data: { ...of(title), error } });
const mended = (title: string) => ({ type: 'series.recovered', data: of(title) });
const down = (service: string) => ({ type: 'service.down', data: { service, reason: 'No answer.' } });
const back = (service: string) => ({ type: 'service.recovered', data: { service } });
const timed = (events: object[]) =>
  events.map((event, index) => ({ ...event, id: `${index}`, timestamp: toIso(index) }) as ProductEvent);

describe('digest', () => {
  it.each([
    {
      name: 'gives one line for each series',
      events: [
        ...Array.from({ length: 200 }, (_, index) => published('Salt and Crow', 200 - index)),
        published('Owl', 7.5),
      ],
      lines: ['Salt and Crow: chapters 1–200', 'Owl: chapter 7.5'],
    },
    {
      name: 'puts trouble first, and names five of the series that share a cause',
      events: [published('Owl', 1), ...'ABCDEFG'.split('').map((title) => failed(title, 'It broke.'))],
      lines: ['A, B, C, D, E and 2 more failed. It broke.', 'Owl: chapter 1'],
    },
    {
      name: 'lets an outage stand for the failures that it caused',
      events: [failed('A', 'The backend answered 503.'), failed('B', 'The scraper answered 500.'), down('the backend')],
      lines: ['The backend is down, and work waits. No answer.', 'B failed. The scraper answered 500.'],
    },
    {
      name: 'keeps a domain apart from one that ends like it',
      events: [
        failed('A', 'The scraper, asked for comics.example, timed out.'),
        failed('B', 'webcomics.example answered 500.'),
        down('comics.example'),
      ],
      lines: ['comics.example is down, and work waits. No answer.', 'B failed. webcomics.example answered 500.'],
    },
    {
      name: 'tells of trouble that has passed, and that it has',
      events: [down('the backend'), failed('A', 'It broke.'), back('the backend'), mended('A')],
      lines: [
        'The backend is down, and work waits. No answer.',
        'A failed. It broke.',
        'The backend is back.',
        'A: in step again.',
      ],
    },
    {
      name: 'tells of no recovery that did not last',
      events: [back('the backend'), mended('A'), down('the backend'), failed('A', 'It broke.')],
      lines: ['The backend is down, and work waits. No answer.', 'A failed. It broke.'],
    },
    { name: 'lets no title start a line of its own', events: [published('A\nB', 1)], lines: ['A B: chapter 1'] },
  ])('$name', ({ events, lines }) => {
    expect(digest(timed(events))).toEqual(lines);
    expect(digest(timed(events).reverse())).toEqual(lines);
  });
});

describe('fitLines', () => {
  it('keeps whole lines, and counts the rest', () => {
    const lines = ['a', 'b', 'c', 'd'].map((letter) => letter.repeat(30));
    expect(fitLines(lines, 100, (text) => text.length)).toBe(`${lines.slice(0, 2).join('\n')}\n… and 2 more.`);
    expect(fitLines(lines, 200, (text) => text.length)).toBe(lines.join('\n'));
  });
});
