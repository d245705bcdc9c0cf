import { expect, it } from '@jest/globals';
import { startWithUpstream } from '../support/app.js';
import { startWordPressSite } from '../support/wordpress.js';
import { callsTo, failCalls, holdCalls, world } from '../support/world.js';
import { startShelf } from './shelf.js';

const search = (app, title, more = '') => app.ok('GET', `/sources/search?title=${encodeURIComponent(title)}${more}`);
const isOf = (site) => (call) => call.service === `site:${site.domain}`;

it('asks MangaDex and the known sites, and gives the best first', async () => {
  const { dex, madara, themesia, app, know } = await startShelf();
  dex.addSeries({ title: 'Salt and Crow: The Early Years', chapters: [1], contentRating: 'pornographic' });
  const known = madara.addSeries({ slug: 'crow', title: 'Salt and Crow', chapters: [1, 12.5] });
  const other = themesia.addSeries({ slug: 'crow-2', title: 'Salt and Crow 2', chapters: [3] });
  const { id } = await app.sync({ manga_url: known.url });
  expect((await search(app, 'salt and crow')).results).toHaveLength(2);

  await know(themesia);
  const { results, failures } = await search(app, 'salt and crow');
  expect(failures).toEqual([]);
  expect(results).toMatchObject([
    {
      manga_url: known.url,
      series_title: 'Salt and Crow',
      cover_url: known.coverUrl,
      latest_chapter: 12.5,
      registered_id: id,
    },
    { manga_url: other.url, source_domain: themesia.domain, latest_chapter: 3, registered_id: null },
    { source_domain: 'mangadex.org' },
  ]);
  expect((await search(app, 'crow', `&source_domain=${themesia.domain}`)).results).toHaveLength(1);
  expect((await search(app, 'crow', '&source_domain=unknown.example')).failures).toEqual([
    { source_domain: 'unknown.example', error: expect.stringContaining('site_url') },
  ]);
});

it('answers though one site hangs and another fails', async () => {
  const { dex, madara, themesia, app, know } = await startShelf();
  dex.addSeries({ title: 'Crow', chapters: [1] });
  await Promise.all([madara, themesia].map(know));
  failCalls(isOf(madara), { status: 500 });
  const release = holdCalls(isOf(themesia));
  const { results, failures } = await search(app, 'crow');
  release();
  expect(results).toHaveLength(1);
  expect(failures.map(({ error }) => error)).toEqual([
    expect.stringContaining('500'),
    expect.stringContaining('did not answer'),
  ]);
});

it('leaves alone a site that is switched off, or has asked to slow down', async () => {
  const { madara, themesia, app, know } = await startShelf();
  await Promise.all([madara, themesia].map(know));
  await app.ok('PUT', `/domains/${madara.domain}`, { is_active: false });
  failCalls((call) => isOf(themesia)(call) && call.path === '/', { status: 429, headers: { 'retry-after': '600' } });
  await search(app, 'crow');
  world.calls.length = 0;
  expect((await search(app, 'crow')).failures).toHaveLength(2);
  expect(callsTo(({ service }) => service.startsWith('site:'))).toEqual([]);
});

it('searches a site that the scraper reads only once it has a site_url', async () => {
  const { app } = await startWithUpstream({ PRIVATE_SOURCE_HOSTS: '127.0.0.2' });
  const site = await startWordPressSite(world, { theme: 'madara' });
  const { url } = site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1] });
  await app.register({ manga_url: url, manga_id: crypto.randomUUID(), auto_sync_enabled: false });
  expect((await search(app, 'crow')).results).toEqual([]);
  expect(callsTo(isOf(site))).toEqual([]);

  const wrong = await app.call('PUT', `/domains/${site.domain}`, { site_url: 'https://other.example/' });
  expect(wrong.json).toMatchObject({ code: 'invalid_field', field: 'site_url' });
  await app.ok('PUT', `/domains/${site.domain}`, { site_url: site.origin });
  expect((await search(app, 'crow')).results).toMatchObject([{ manga_url: url }]);
});

it('serves the covers that it has shown, and no others', async () => {
  const { madara, app, know } = await startShelf();
  const { coverUrl } = madara.addSeries({ slug: 'crow', title: 'Crow', chapters: [1] });
  await know(madara);
  const cover = () => app.call('GET', `/sources/cover?url=${encodeURIComponent(coverUrl)}`);
  expect((await cover()).status).toBe(404);
  await search(app, 'crow');
  expect((await cover()).headers.get('content-type')).toBe('image/png');
});

it("reads a results page that the search leads on to, and leaves a badge out of a result's title", async () => {
  const { madara, app, know } = await startShelf();
  await know(madara);
  const body = `<script id="wp-manga-js-extra"></script><div class="c-tabs-item__content"><div class="post-title">
    <h3><a href="/manga/crow/"><span class="manga-title-badges">HOT</span> Crow</a></h3></div></div>`;
  world.fault = (call) => {
    if (call.query.has('s')) return { status: 301, headers: { location: '/search/crow/' } };
    return call.path === '/search/crow/' ? { status: 200, headers: { 'content-type': 'text/html' }, body } : undefined;
  };
  expect((await search(app, 'crow')).results).toMatchObject([
    { manga_url: `${madara.origin}/manga/crow/`, series_title: 'Crow' },
  ]);
});
