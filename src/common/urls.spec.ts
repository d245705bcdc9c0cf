import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import {
  domainOf,
  joinUrl,
  moveToDomain,
  normaliseDomain,
  normaliseSeriesUrl,
  sameUrlKey,
  slugOf,
  spellingsOf,
} from './urls.js';

it.each([
  [' Comics.Example/a/?utm_source=x&id=a%20b&UTM_term=y#top ', 'https://comics.example/a/?id=a%20b'],
  ['comics.example/a?view=grid&order=desc&fbclid=x&view=12', 'https://comics.example/a?view=12'],
  ['comics.example:8080/a', 'https://comics.example:8080/a'],
  ['//comics.example/a', 'https://comics.example/a'],
  ['HTTP://bücher.example/é', 'http://xn--bcher-kva.example/%C3%A9'],
  ['ftp://comics.example/', null],
  ['mailto:a@comics.example', null],
  ['https://user@comics.example/', null],
  ['/manga/a', null],
  ['Salt and Crow', null],
  ['https://a.example/\nhttps://b.example/', null],
  ['', null],
  ['Crow', null],
  ['Dr.Stone', null],
  ['12.5', null],
  ['Comics.example', 'https://comics.example/'],
  ['https://a.example/x https://b.example/x', null],
  ['a.example/x b.example/x', null],
  ['https://a.example/x,https://b.example/x', null],
  ['https://a.example/x/ on hold', null],
  ['https://a.example/x (hiatus)', null],
  ['https://a.example/Salt (2019)/', 'https://a.example/Salt%20(2019)/'],
])('stores %j as %j', (pasted, stored) => {
  expect(normaliseSeriesUrl(pasted)).toBe(stored);
});

it.each([
  [' WWW.Comics.Example. ', 'comics.example'],
  ['comics.example:8080', 'comics.example'],
  ['comics.example/a', null],
  ['a b', null],
])('takes the domain %j for %j', (typed, domain) => {
  expect(normaliseDomain(typed)).toBe(domain);
});

it.each(['https://api.example/v1', 'https://api.example/v1/'])('joins a path to %s', (base) => {
  expect(joinUrl(base, '/list', { url: 'a&b' }).href).toBe('https://api.example/v1/list?url=a%26b');
});

describe('whatever is pasted', () => {
  const pieces = [
    'https://',
    'www.',
    'a.example',
    '/',
    '?',
    '&',
    '#',
    'utm_a=1',
    '%',
    '..',
    ':',
    '@',
    '\\',
    ' ',
    'é',
    '[::1]',
  ];
  const pasted = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom(...pieces), maxLength: 12 }),
    fc.webUrl({ withFragments: true, withQueryParameters: true }),
    fc.nat(1500).map((length) => `a.example/${'é'.repeat(length)}`),
  );
  const forEachStored = (check) =>
    fc.assert(
      fc.property(pasted, (text) => {
        const url = normaliseSeriesUrl(text);
        if (url !== null) check(url);
      }),
      { seed: 20260215, numRuns: 2000 },
    );

  it('is refused, or stored in a form that is accepted again unchanged', () => {
    forEachStored((url) => {
      expect(url).toMatch(/^https?:\/\/[^#\s]+$/);
      expect(normaliseSeriesUrl(url)).toBe(url);
      expect(slugOf(url)).not.toContain('/');
    });
  });

  it('is found again among its spellings', () => {
    forEachStored((url) => expect(spellingsOf(url)).toContain(url));
  });

  it('changes only its host when its domain moves', () => {
    forEachStored((url) => {
      const moved = new URL(moveToDomain(url, domainOf(url), 'new.example'));
      expect([moved.hostname, moved.pathname, moved.search]).toEqual([
        'new.example',
        new URL(url).pathname,
        new URL(url).search,
      ]);
      expect(sameUrlKey(moveToDomain(url, `x${domainOf(url)}`, 'new.example'))).toBe(sameUrlKey(url));
    });
  });
});
