import { afterEach, expect, it, jest } from '@jest/globals';
import { messageOf } from '../text/text.js';
import { Exchange } from './exchange.js';

afterEach(() => void jest.useRealTimers());

it('ends an exchange that keeps making progress, after 60 idle limits', () => {
  jest.useFakeTimers();
  const service = { key: 'site', name: 'comics.example' };
  const exchange = new Exchange({ service, url: new URL('https://comics.example/'), timeoutMs: 1000 });
  let elapsedMs = 0;
  for (; !exchange.aborted && elapsedMs < 100_000; elapsedMs += 500) {
    exchange.noteProgress();
    jest.advanceTimersByTime(500);
  }
  expect([elapsedMs, messageOf(exchange.aborted?.reason)]).toEqual([60_000, 'comics.example timed out after 60 s.']);
});
