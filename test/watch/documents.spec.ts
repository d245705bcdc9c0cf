import { gzipSync } from 'node:zlib';
import { expect, it } from '@jest/globals';
import { withEtag } from '../support/feed.js';
import { is, range } from '../support/upstream.js';
import { callsTo, until, world } from '../support/world.js';
import { DOMAIN, startWithFeed, untilRead, untilWatch } from './watching.js';

const each = (posts, render) => posts.map(render).join('');
const urlset = (posts, isDated = true) =>
  `<?xml version="1.0"?><?xml-stylesheet href="s.xsl"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${each(
    posts,
    ({ link, at }) =>
      `<url><loc><![CDATA[${link}]]></loc>${isDated ? `<lastmod>${at}</lastmod>` : ''}<image:image><image:loc>https://${DOMAIN}/manga/tale/</image:loc></image:image></url>`,
  )}</urlset>`;
const index = (parts) =>
  `<sitemapindex>${each(parts, ([loc, at]) => `<sitemap><loc>${loc}</loc>${at ? `<lastmod>${at}</lastmod>` : ''}</sitemap>`)}</sitemapindex>`;
const rss = (posts) =>
  `<rss version="2.0"><channel><title>é</title>${each(posts, ({ link, at }) => `<item><guid>${link}</guid><pubDate>${at}</pubDate></item>`)}</channel></rss>`;

/** Each gives a site's documents by their paths, from its posts, oldest first. */
const SITES = {
  'an Atom feed whose first link is to the comments': (posts) => ({
    '/list': `<feed xmlns="http://www.w3.org/2005/Atom">${each(posts.toReversed(), ({ link, at }) => `<entry><updated>${at}</updated><link rel="replies" href="https://${DOMAIN}/manga/tale/"/><link href="${link}"/></entry>`)}</feed>`,
  }),
  'an RSS feed with its oldest first': (posts) => ({ '/list': rss(posts) }),
  'an RSS feed in UTF-16': (posts) => ({ '/list': Buffer.from(`\ufeff${rss(posts.toReversed())}`, 'utf16le') }),
  'a sitemap': (posts) => ({ '/list': urlset(posts) }),
  'a packed sitemap without dates': (posts) => ({ '/list': gzipSync(urlset(posts, false)) }),
  'an index with dates': (posts) => ({
    '/list': index([
      ['/post-1.xml', '2020-01-01'],
      ['/post-2.xml', posts.at(-1).at],
    ]),
    '/post-2.xml': urlset(posts),
  }),
  'an index whose dates have no time': (posts) => ({
    '/list': index([
      ['/post-1.xml', '2020-01-01'],
      ['/post-2.xml', posts[0].at.slice(0, 10)],
    ]),
    '/post-2.xml': urlset(posts),
  }),
  'an index without dates, whose last part fills up': (posts) => ({
    '/list': index([
      ['/posts-8.xml'],
      ['/posts-9.xml'],
      ...(posts.length > 1 ? [['/posts-10.xml']] : []),
      ['/taxonomies-tag-1.xml'],
    ]),
    '/posts-9.xml': urlset(posts, false),
    '/posts-10.xml': urlset([{ link: `https://${DOMAIN}/more-news/` }], false),
  }),
};

async function watchSite(documentsOf) {
  const { app, feed, tale, sequel, watch } = await startWithFeed();
  const posts = [{ link: tale.chapters[0].url, at: new Date(Date.now() - 60_000).toISOString() }];
  world.fault = (call) => (documentsOf(posts)[call.path] ? withEtag(call, documentsOf(posts)[call.path]) : undefined);
  await watch(`${feed.origin}/list`);
  world.calls.length = 0;
  return { app, posts, tale, sequel };
}

it.each(Object.keys(SITES))('finds a release, and nothing else, in %s', async (name) => {
  const { app, posts, sequel } = await watchSite(SITES[name]);
  await untilRead(app);
  sequel.release(2);
  posts.push({ link: sequel.chapters[1].url, at: new Date().toISOString() });
  await until('the release', () => sequel.rows.length === 2);
  await untilRead(app);
  expect(callsTo(is.list).map(({ query }) => query.get('url'))).toEqual([sequel.url]);
});

it('seldom scans a series that a sitemap dates anew at every request', async () => {
  const { app } = await watchSite(([{ link }]) => ({ '/list': urlset([{ link, at: new Date().toISOString() }]) }));
  for (let reads = 0; reads < 8; reads++) await untilRead(app);
  expect(callsTo(is.list).length).toBeLessThanOrEqual(3);
});

it.each([
  ['<urlset><url><loc>https://comics.example/a/</loc></url><url><lo', 'cut off'],
  ['<urlset></urlset>', 'sitemap is empty'],
  ['<!DOCTYPE html><h1>Hello</h1>', 'no whole RSS or Atom feed'],
])('says what is wrong with %s', async (body, words) => {
  const { app, feed } = await startWithFeed();
  world.fault = ({ path }) => (path === '/list' ? { body } : undefined);
  await app.ok('PUT', `/domains/${DOMAIN}`, { watch: 'on', watch_url: `${feed.origin}/list` });
  expect((await untilWatch(app, 'failing')).watch_error).toContain(words);
});

it('pages back past an old post that is pinned at the top of a feed', async () => {
  const { app, feed, sequel, watch } = await startWithFeed();
  const post = (link, minute) => ({ link, at: new Date(Date.UTC(2026, 1, 1, 0, minute)).toISOString() });
  const news = (first, last) =>
    range(first, last)
      .map((minute) => post(`https://${DOMAIN}/news-${minute}/`, minute))
      .reverse();
  let posts = news(1, 20);
  world.fault = ({ path, query }) => {
    const end = 10 * Number(query.get('paged') ?? 1);
    return path === '/list'
      ? { body: rss([post(`https://${DOMAIN}/rules/`, 0), ...posts.slice(end - 10, end)]) }
      : undefined;
  };
  await watch(`${feed.origin}/list`);
  sequel.release(2);
  posts = [...news(22, 33), post(sequel.chapters[1].url, 21), ...posts];
  await until('the release', () => sequel.rows.length === 2);
  expect((await untilWatch(app, 'healthy')).watch_misses).toBe(0);
});

it('gives up on a sitemap that shows most series as new at every read', async () => {
  const { upstream, app, feed } = await startWithFeed();
  const all = range(1, 12).map((number) => upstream.addSeries({ slug: `s${number}x`, chapters: [1], have: [1] }));
  for (const { body } of all) await app.sync(body);
  world.fault = ({ path }) =>
    path === '/list'
      ? { body: urlset(all.map(({ url }) => ({ link: url, at: new Date().toISOString() }))) }
      : undefined;
  await app.ok('PUT', `/domains/${DOMAIN}`, { watch: 'on', watch_url: `${feed.origin}/list` });
  expect((await untilWatch(app, 'failing')).watch_error).toContain('everything as new');
});
