import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { type ParsedFeed, parseFeed } from './parse-feed.js';
import { parseSitemap } from './parse-sitemap.js';

const SEEDED = { seed: 20261229, numRuns: 200 };

const link = fc
  .tuple(fc.constantFrom('salt', 'caf%C3%A9', '漫画', '?lang=en&id='), fc.nat(999))
  .map(([path, number]) => `https://comics.example/${path}${number}`);
const links = fc.array(link, { minLength: 1, maxLength: 5 });

const each = (urls: string[], write: (url: string) => string): string =>
  urls.map((url) => write(url.replaceAll('&', '&amp;'))).join('\n');

/** A document in which a stretch has been replaced by stray markup. */
function damaged(whole: fc.Arbitrary<string>): fc.Arbitrary<string> {
  const pieces = [...'<>/&"= ', '<url>', '</loc>', '<item>', '<link/>', '<title>', '<![CDATA[', '<!--', '&#0;', '7'];
  const noise = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 4 });
  return fc.tuple(whole, fc.nat(), fc.nat(20), noise).map(([text, at, lost, added]) => {
    const start = at % text.length;
    return text.slice(0, start) + added + text.slice(start + lost);
  });
}

describe('a sitemap', () => {
  const write = (urls: string[]): string =>
    `<urlset>${each(urls, (url) => `<url><loc> ${url} </loc><i:image><i:loc>/a.png</i:loc></i:image></url>`)}</urlset>`;
  const readOrNull = (text: string) =>
    parseSitemap(text).catch((error: unknown) => {
      expect(error).toHaveProperty('message', 'it is cut off');
      return null;
    });

  it('gives every address when it is whole, and none when it is cut off', async () => {
    const property = fc.asyncProperty(links, fc.nat(), async (urls, at) => {
      const text = write(urls);
      expect(await parseSitemap(text)).toEqual({ isIndex: false, entries: urls.map((loc) => ({ loc })) });
      expect(await readOrNull(text.slice(0, at % text.length))).toBeNull();
    });
    await fc.assert(property, SEEDED);
  });

  it('is refused or has no blank address, whatever the damage', async () => {
    const property = fc.asyncProperty(damaged(links.map(write)), async (text) => {
      for (const { loc } of (await readOrNull(text))?.entries ?? []) expect(loc).toMatch(/^\S/);
    });
    await fc.assert(property, SEEDED);
  });
});

describe.each<[string, (urls: string[]) => string]>([
  [
    'an RSS feed',
    (urls) =>
      `<rss version="2.0"><channel><title>New</title>${each(urls, (url) => `<item><link>${url}</link></item>`)}</channel></rss>`,
  ],
  [
    'an Atom feed',
    (urls) =>
      `<feed xmlns="http://www.w3.org/2005/Atom"><title>New</title>${each(urls, (url) => `<entry><id>7</id><link href="${url}"/></entry>`)}</feed>`,
  ],
  [
    'a JSON feed',
    (urls) =>
      JSON.stringify({
        version: 'https://jsonfeed.org/version/1.1',
        title: 'New',
        items: urls.map((url, id) => ({ id, url })),
      }),
  ],
])('%s', (_kind, write) => {
  /** The feed's reader reports any error of the parser as a bad reply. */
  function readOrNull(text: string): ParsedFeed | null {
    try {
      return parseFeed(text);
    } catch {
      return null;
    }
  }

  it('gives every link, in order', () => {
    const property = fc.property(links, (urls) => {
      expect(parseFeed(write(urls)).entries.map((entry) => entry.link)).toEqual(urls);
    });
    fc.assert(property, { ...SEEDED, numRuns: 50 });
  });

  it('is refused or gives only text, whatever the damage', () => {
    const property = fc.property(damaged(links.map(write)), (text) => {
      const values = (readOrNull(text)?.entries ?? []).flatMap((entry): unknown[] => Object.values(entry));
      expect(values.filter((value) => value !== undefined && typeof value !== 'string')).toEqual([]);
    });
    fc.assert(property, SEEDED);
  });
});
