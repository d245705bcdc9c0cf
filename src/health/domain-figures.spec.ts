import { expect, it } from '@jest/globals';
import { domainFigures, MAX_NAMED_DOMAINS } from './domain-figures.js';

const large = (count: number) =>
  Array.from({ length: count }, (_, index) => ({ domain: `d${index}.example`, series: 10, failedScans: 0 }));

it('names a small domain in trouble before a large one that is well, and sums the rest', () => {
  const figures = domainFigures(
    [...large(1000), { domain: 'failing.example', series: 2, failedScans: 1 }],
    [
      { key: 'domain:slow.example/chapters', state: 'throttled' },
      { key: 'domain:fallback.example/images', state: 'down' },
      { key: 'paused:off.example', state: 'paused' },
    ],
  );
  expect(figures).toHaveLength(MAX_NAMED_DOMAINS + 1);
  expect(figures.slice(0, 4)).toMatchObject([
    { domain: 'fallback.example', isDown: true, series: 0 },
    { domain: 'failing.example', isDown: false, failedScans: 1 },
    { domain: 'slow.example', isDown: false, isThrottled: true },
    { domain: 'd0.example' },
  ]);
  expect(figures.at(-1)).toEqual({
    domain: '(other)',
    isDown: false,
    isThrottled: false,
    series: 9530,
    failedScans: 0,
  });
});

it('shows the rest as down when more are down than can be named', () => {
  const counts = large(MAX_NAMED_DOMAINS + 1);
  const held = counts.map(({ domain }) => ({ key: `domain:${domain}`, state: 'down' as const }));
  expect(domainFigures(counts, held).at(-1)).toMatchObject({ domain: '(other)', isDown: true, series: 10 });
});

it('names the same domains in whatever order they are read', () => {
  expect(domainFigures(large(80).reverse(), [])).toEqual(domainFigures(large(80), []));
});

it('has no rest while all can be named', () => {
  expect(domainFigures(large(MAX_NAMED_DOMAINS), [])).toHaveLength(MAX_NAMED_DOMAINS);
});
