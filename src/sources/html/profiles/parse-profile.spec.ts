import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { HtmlPage } from '../reading/html-page.js';
import { readListPage } from '../reading/list-page.js';
import { parseHtml } from '../reading/parse-html.js';
import { MADARA } from './madara.js';
import { BadProfileError, parseProfile } from './parse-profile.js';
import { SHIPPED_PROFILES } from './shipped-profiles.js';

const SEEDED = { seed: 20260215, numRuns: 300 };

const parse = (content: string | Buffer) => parseProfile(Buffer.from(content), 'site');

function parseOrNull(content: string | Buffer) {
  try {
    return parse(content);
  } catch (error) {
    if (error instanceof BadProfileError) return null;
    throw error;
  }
}

describe('a sound profile', () => {
  it.each(SHIPPED_PROFILES)('can say all that $name does', (profile) => {
    expect(parse(stringify(profile))).toEqual(profile);
    expect(parse(JSON.stringify(profile, null, '\t'))).toEqual(profile);
  });

  it('inherits field by field, drops what is false, and is not recognised as its base', () => {
    const profile = parse('extends: Madara\npages:\n  images: .page img # the new reader\n  query: false');
    const { query, boxes, ...kept } = MADARA.pages;
    expect(profile).toEqual({ ...MADARA, name: 'site', recognise: undefined, pages: { ...kept, images: '.page img' } });
  });

  const text = 'extends: madara\nseries:\n  title: .título\n';
  it.each([
    ['a byte order mark', `\ufeff${text}`],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['no-break spaces', text.replaceAll(' ', '\u00a0')],
    ['a comment in JSON', '// Mine\n{ "extends": "madara", "series": { "title": ".título" } }'],
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['Windows-1252', Buffer.from(text, 'latin1')],
  ])('is read with %s', (_, content) => {
    expect(parse(content).series.title).toBe('.título');
  });
});

describe('a bad profile', () => {
  it.each([
    ['headers: {User-Agent: Mozilla/5.0}', /headers.User-Agent cannot be set/],
    ['headers: {Authorization: Bearer x}', /logins are not supported/],
    ['headers: {X-Note: "a\\r\\nHost: b"}', /printable ASCII/],
    ['cookies: {cf_clearance: x}', /challenges and logins/],
    ['chapters: {row: $..list}', /chapters.row is not a valid path/],
    ['chapters: {link: {template: "/{slg}"}}', /has \{slg\}, which stands for nothing/],
    ['pages: {paged: {count: .total}}', /pages.paged needs links, next, or count and url/],
  ])('is refused for %s', (fields, message) => {
    expect(() => parse(`extends: madara\n${fields}`)).toThrow(message);
  });

  it.each([
    ['chapters: { rows: li }', 'chapters.rows is not a field'],
    ['chapters: { row: false }', 'chapters.row is missing'],
    ['chapters: { row: 7 }', 'chapters.row must be text'],
    ['chapters:\n  row: #list li', 'chapters.row has no value (in YAML'],
    ['chapters:\n  row: div #list li', 'Line 3: put quotes'],
    ['chapters: { row: “li” }', 'chapters.row has curly quotes'],
    ['chapters: { row: "li:first a:nope" }', 'chapters.row is not a valid selector'],
    ['chapters: { order: up }', 'chapters.order must be one of newest_first, oldest_first'],
    ['chapters: { requests: [{ url: "/list/{id}" }] }', 'chapters.requests.0.values.id is missing'],
    ['series: { title: [h1, { selector: "h2[" }] }', 'series.title.1.selector is not a valid selector'],
    ['series: { title: { pattern: "(" } }', 'series.title.pattern is not a regular expression'],
    ['series: { title: { atribute: alt } }', 'series.title.atribute is not a field'],
    ['pages: { images: false, script: false }', 'pages needs images or script'],
    ['domains: [a b]', 'domains.0 is not a host name'],
    ['name: auto', 'name is the name of another source'],
    ['name: a\nname: b', 'Line 3'],
  ])('names the place: %s', (fields, message) => {
    expect(() => parse(`extends: madara\n${fields}`)).toThrow(message);
  });

  it.each([
    ['nothing', ''],
    ['a list', '- extends: madara'],
    ['an unknown base', 'extends: other'],
    ['deep nesting', '['.repeat(20_000)],
    ['itself', 'extends: madara\nseries: &a { title: *a }'],
    ['aliases of aliases', [...'bcdefghij'].reduce(addAliases, 'a: &a [x, x]')],
  ])('is refused if it holds %s', (_, content) => {
    expect(() => parse(content)).toThrow(BadProfileError);
  });

  function addAliases(yaml: string, name: string, index: number): string {
    return `${yaml}\n${name}: &${name} [${`*${'abcdefghi'[index]},`.repeat(9)}]`;
  }
});

describe('any input', () => {
  it('gives a profile or a BadProfileError', () => {
    const sound = stringify(MADARA);
    const edited = fc
      .tuple(fc.nat(sound.length), fc.nat(20), fc.string({ maxLength: 5 }))
      .map(([at, cut, added]) => sound.slice(0, at) + added + sound.slice(at + cut));
    const withAnyValue = fc
      .tuple(fc.constantFrom('series', 'chapters', 'pages', 'domains', 'name', 'extends'), fc.jsonValue())
      .map(([key, value]) => JSON.stringify({ extends: 'madara', [key]: value }));
    const content = fc.oneof(edited, withAnyValue, fc.uint8Array().map(Buffer.from));
    fc.assert(
      fc.property(content, (bytes) => void parseOrNull(bytes)),
      SEEDED,
    );
  });

  it('accepts no selector that fails on a page', async () => {
    const html = '<ul><li class="a" id="b"><a href="/1">One</a><li><a></a></ul>';
    const page = new HtmlPage(await parseHtml(html, new AbortController().signal), new URL('https://comics.example/'));
    const pieces = 'li|a|.a|#b| |>|+|~|,|*|[href]|[|:first|:eq(1)|:not(|:has(|:is(|)|:nope|::after|:contains(O)';
    const selector = fc.array(fc.constantFrom(...pieces.split('|')), { maxLength: 6 }).map((parts) => parts.join(''));
    const property = fc.property(selector, (row) => {
      const profile = parseOrNull(JSON.stringify({ extends: 'madara', chapters: { row, title: row } }));
      if (profile) readListPage(page, profile.chapters);
    });
    fc.assert(property, { ...SEEDED, numRuns: 1000 });
  });
});
