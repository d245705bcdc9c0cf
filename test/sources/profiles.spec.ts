import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { startWithSite } from '../support/app.js';
import { png } from '../support/files.js';
import { serve } from '../support/http.js';
import { range } from '../support/upstream.js';
import { failCalls, world } from '../support/world.js';
import { areImages, callsTo, HOST, servePages, startSeries, startSource, titlesOf } from './html-source.js';

const PAGES = ['/c/1.png', '/c/2.png', '/c/3.png'];
const withProfile = (text, options = {}) =>
  startSource({ profiles: { 'site.yaml': text }, choice: 'site', ...options });
const pagesProfile = (pages) => withProfile(`series: {title: h1}\nchapters: {row: li}\npages: ${pages}`);
const listProfile = (chapters) =>
  withProfile(`series: {title: [h1, title]}\npages: {images: img}\nchapters: ${chapters}`);

describe('PizzaReader', () => {
  const shell = `<script>const BASE_URL = "/"\nconst API_BASE_URL = BASE_URL + 'api';</script><div id="app"></div>`;
  const entry = (chapter, subchapter, language = 'it', rest = {}) => ({
    full_title: `Ch.${chapter}`,
    chapter,
    subchapter,
    language,
    teams: [{ name: 'Gufi' }, null],
    published_on: '2026-02-15T09:30:00.000000Z',
    licensed: 0,
    url: `/read/corvo/${language}/ch/${chapter}${subchapter ? `/sub/${subchapter}` : ''}`,
    ...rest,
  });
  const startReader = (chapters, folder = '') =>
    servePages({
      [`${folder}/comics/corvo`]: shell,
      [`${folder}/read/corvo/it/ch/1`]: shell,
      [`${folder}/read/corvo/it/ch/2`]: shell,
      [`${folder}/api/comics/corvo`]: {
        json: {
          comic: {
            title: 'Corvo',
            author: 'Mio',
            artist: null,
            status: 'In corso (cadenza irregolare)',
            genres: [{ name: 'Azione' }],
            chapters,
          },
        },
      },
      [`${folder}/api/read/corvo/it/ch/1`]: { json: { chapter: { licensed: 0, pages: PAGES } } },
      [`${folder}/api/read/corvo/it/ch/2`]: { json: { chapter: { licensed: 1, pages: ['/img/404.gif'] } } },
    });

  it.each(['', '/reader'])('is recognised and read, in the folder %j', async (folder) => {
    const origin = await startReader([entry(2, null, 'it', { licensed: 1 }), entry(1, 5), entry(1, null)], folder);
    const source = await startSource();
    const { details, chapters } = await source.list(`${origin}${folder}/comics/corvo`);
    expect(details).toMatchObject({
      title: 'Corvo',
      authors: ['Mio'],
      artists: [],
      status: 'ongoing',
      genres: ['Azione'],
    });
    expect(chapters).toMatchObject([
      { numberField: '1', groups: ['Gufi'], language: 'it', releasedAt: '2026-02-15T09:30:00.000Z' },
      { numberField: '1.5' },
      { numberField: '2', obstacle: { kind: 'locked' } },
    ]);
    expect(areImages(await (await startSource()).pages(chapters[0].url), PAGES)).toBe(true);
    await expect(source.pages(chapters[2].url)).rejects.toThrow(/locked/);
    expect((await source.list(chapters[0].url)).seriesUrl).toBe(`${origin}${folder}/comics/corvo`);
  });

  it('does not mix languages', async () => {
    const url = `${await startReader([entry(2, null, 'it'), entry(1, null, 'en'), entry(1, null, 'it')])}/comics/corvo`;
    const source = await startSource();
    expect(titlesOf(await source.list(url, 'en'))).toEqual(['Ch.1']);
    expect(await source.list(url, 'fr')).toMatchObject({
      chapters: [],
      notices: [{ kind: 'other_language', message: expect.stringContaining('en, it') }],
    });
  });

  it('tells an empty list from a reply that has none', async () => {
    const source = await startSource();
    expect((await source.list(`${await startReader([])}/comics/corvo`)).chapters).toEqual([]);
    await expect(source.list(`${await startReader(undefined)}/comics/corvo`)).rejects.toThrow(/no chapter list/);
  });
});

describe('ZeistManga', () => {
  const post = (title, ...labels) => ({
    title: { $t: title },
    published: { $t: '2026-02-15T09:30:00.000+07:00' },
    category: [...labels, 'Salt & Crow'].map((term) => ({ term })),
    link: [
      { rel: 'replies', href: '/feeds/1/comments' },
      { rel: 'alternate', href: `/2026/02/${title.toLowerCase().replaceAll(' ', '-')}.html` },
    ],
  });
  const postsOf = (label) => [
    post('Episode 9', 'Anime'),
    ...range(1, 7)
      .toReversed()
      .map((number) => post(`Chapter ${number}`, label)),
    post('Crow', 'Series'),
  ];

  /** Blogger gives fewer posts than are asked for when they are large. */
  async function startBlog(loader, posts, { total = undefined } = {}) {
    const feed =
      (...labels) =>
      ({ query }) => {
        const found = posts.filter(({ category }) =>
          labels.every((label) => category.some(({ term }) => term === label)),
        );
        const start = Number(query.get('start-index') ?? 1) - 1;
        const entry = found.slice(start, start + 3);
        const counted = { openSearch$totalResults: { $t: `${total ?? found.length}` } };
        return query.get('alt') === 'json'
          ? { json: { feed: { ...counted, ...(entry.length > 0 && { entry }) } } }
          : '<feed/>';
      };
    const origin = await servePages({
      '/2026/01/crow.html': `<div class="grid gtc-235fr"><img src="/cover.png"><header><h1>Crow</h1></header>
        <div class="y6x11p">Status <span class="dt">Completed</span></div></div>${loader}`,
      '/feeds/posts/default/-/Chapter/Salt%20%26%20Crow*': feed('Chapter', 'Salt & Crow'),
      '/feeds/posts/default/-/Salt%20%26%20Crow*': feed('Salt & Crow'),
      '/2026/02/chapter-1.html': `<div class="check-box">${PAGES.map((path) => `<div class="separator"><a href="/big${path}"><img src="${path}"></a></div>`).join('')}</div>`,
    });
    return `${origin}/2026/01/crow.html`;
  }
  const CALL = `<div id="clwd"><script>clwd.run('Salt & Crow');</script></div>`;

  it.each([
    ['a call', CALL, 'Chapter'],
    ['a call, on a site that labels chapters in its own language', CALL, 'Capítulo'],
    ['a variable', `<div id="latest"><script>var label = 'Salt & Crow';</script></div>`, 'Chapter'],
    [
      'an address',
      '<ul id="myUL"><script src="/feeds/posts/default/-/Salt%20%26%20Crow?alt=json-in-script"></script></ul>',
      'Chapter',
    ],
  ])('finds the whole feed by %s', async (_, loader, label) => {
    const listing = await (await startSource()).list(await startBlog(loader, postsOf(label)));
    expect(listing.details).toMatchObject({ title: 'Crow', status: 'completed' });
    expect(titlesOf(listing)).toEqual(range(1, 7).map((number) => `Chapter ${number}`));
    expect(areImages(await (await startSource()).pages(listing.chapters[0].url), PAGES)).toBe(true);
  });

  it('tells a series without chapters from a feed that is cut short or not understood', async () => {
    const source = await startSource();
    expect((await source.list(await startBlog(CALL, [post('Crow', 'Series')]))).chapters).toEqual([]);
    await expect(source.list(await startBlog(CALL, postsOf('Chapter'), { total: 20 }))).rejects.toThrow('7 of 20');
    await expect(source.list(await startBlog(CALL, postsOf('Hoofdstuk')))).rejects.toThrow(/does not understand/);
  });

  it("asks for the series' page if given a chapter's", async () => {
    const url = new URL('/2026/02/chapter-1.html', await startBlog(CALL, []));
    await expect((await startSource()).list(url.href)).rejects.toThrow(/is a chapter's/);
  });
});

describe('a profile', () => {
  const manual = readFileSync(new URL('../../docs/site-profiles.md', import.meta.url), 'utf8');

  it("reads JSON in a script, as the manual's example does", async () => {
    const next = (pageProps) =>
      `<script id="__NEXT_DATA__" type="application/json">${JSON.stringify({ props: { pageProps } })}</script>`;
    const origin = await servePages({
      '/series/moon': next({
        series: {
          name: 'Paper Moon',
          chapters: [
            { slug: 'b', index: 2, price: 5 },
            { slug: 'a', index: 1, price: 0 },
          ],
        },
      }),
      '/series/moon/a': next({ cdn: '/c', pages: [{ file: '1.png' }, { file: '2.png' }, { file: '3.png' }] }),
    });
    const source = await withProfile(/```yaml\n(# kite\.yaml[^`]+)```/.exec(manual)[1]);
    expect(await source.list(`${origin}/series/moon`)).toMatchObject({
      details: { title: 'Paper Moon' },
      chapters: [{ url: `${origin}/series/moon/a`, numberField: '1' }, { obstacle: { kind: 'locked' } }],
    });
    expect(areImages(await source.pages(`${origin}/series/moon/a`), PAGES)).toBe(true);
  });

  it.each(['guid', 'link'])("reads a link from the text of a feed's %s", async (selector) => {
    const origin = await servePages({
      '/feed': `<?xml version="1.0"?><rss><channel><title>Crow</title>
        <item><title><![CDATA[Chapter 1]]></title><link>/c/1</link><guid isPermaLink="true">/c/1</guid></item></channel></rss>`,
    });
    const source = await listProfile(`{row: item, title: title, link: {selector: ${selector}}}`);
    expect((await source.list(`${origin}/feed`)).chapters).toMatchObject([
      { url: `${origin}/c/1`, title: 'Chapter 1' },
    ]);
  });

  it('asks for the whole list where the page shows a part, and never settles for the part', async () => {
    const rows = (...numbers) =>
      numbers.map((number) => `<li><a href="/c${number}">Chapter ${number}</a></li>`).join('');
    const origin = await servePages({
      '/s': `<h1>Crow</h1>${rows(3)}<button hx-get="/all"></button>`,
      '/all': rows(3, 2, 1),
    });
    const source = await listProfile('{row: li, requests: {always: true, url: {selector: button, attribute: hx-get}}}');
    expect((await source.list(`${origin}/s`)).chapters).toHaveLength(3);
    failCalls(({ path }) => path === '/all', { status: 404 });
    await expect(source.list(`${origin}/s`)).rejects.toThrow('asked for the chapter list, answered 404');
    const blind = await listProfile('{row: li, requests: {always: true, url: {selector: .gone, attribute: href}}}');
    await expect(blind.list(`${origin}/s`)).rejects.toThrow('to ask for the whole chapter list');
  });

  it('takes an entry without its address for a page that is lacking', async () => {
    const origin = await servePages({ '/s/c': { json: { pages: [{ url: PAGES[0] }, {}, { url: PAGES[2] }] } } });
    await expect((await pagesProfile('{images: $.pages.url}')).pages(`${origin}/s/c`)).rejects.toThrow('1 of 3');
  });

  it('sends a second request for the pages, whose reply wraps HTML in JSON', async () => {
    const origin = await servePages({
      '/s/c': '<div id="reader" data-id="7"><img src="/loading.gif"></div>',
      '/ajax': ({ raw }) =>
        raw === 'chapter=7' && { json: { data: { html: PAGES.map((path) => `<img src="${path}">`).join('') } } },
    });
    const request = `{url: /ajax, form: {chapter: '{id}'}, values: {id: {selector: '#reader', attribute: data-id}}, html: $.data.html}`;
    expect(
      areImages(await (await pagesProfile(`{images: img, requests: ${request}}`)).pages(`${origin}/s/c`), PAGES),
    ).toBe(true);
  });

  describe('with one image to a page', () => {
    const part = (
      number,
    ) => `<a class="next" href="${number < 3 ? `/s/c/${number + 1}` : '/s/d'}"><img src="${PAGES[number - 1]}"></a>
      <b>${number} of 3</b><select>${range(1, 3)
        .map((one) => `<option value="${one}">`)
        .join('')}</select>`;
    const parts = {
      '/s/c': part(1),
      '/s/c/1': part(1),
      '/s/c/2': part(2),
      '/s/c/3': part(3),
      '/s/d': '<img src="/d/1.png">',
    };
    const COUNT = `count: {selector: b, pattern: 'of (\\d+)'}`;

    it.each([
      `links: {selector: option, attribute: value, template: '{url}/{value}'}`,
      `${COUNT}, url: '{url}/{page}'`,
      `${COUNT}, next: a.next`,
      'next: a.next',
      `links: {selector: 'option:not([value="1"])', attribute: value, template: '{url}/{value}'}`,
    ])('reads them all, and no more, by %s', async (paged) => {
      const origin = await servePages(parts);
      expect(
        areImages(await (await pagesProfile(`{images: img, paged: {${paged}}}`)).pages(`${origin}/s/c`), PAGES),
      ).toBe(true);
    });

    it.each([
      [`${COUNT}, next: a.gone`, /ends after 1 of 3/],
      ['next: a.gone', /number of its pages cannot be read/],
      ['links: a.gone', /number of its pages cannot be read/],
      [`count: .gone, url: '{url}/{page}'`, /number of its pages cannot be read/],
    ])('gives no part of the chapter with %s', async (paged, cause) => {
      const origin = await servePages(parts);
      await expect((await pagesProfile(`{images: img, paged: {${paged}}}`)).pages(`${origin}/s/c`)).rejects.toThrow(
        cause,
      );
    });

    it('takes once an image that the page before it preloads', async () => {
      const origin = await servePages({ ...parts, '/s/c/2': `${part(2)}<img src="${PAGES[2]}">`, '/s/c/3': part(3) });
      const source = await pagesProfile('{images: img, paged: {next: a.next}}');
      expect(areImages(await source.pages(`${origin}/s/c`), PAGES)).toBe(true);
    });

    it('fails if a page leads back to the first', async () => {
      const origin = await servePages({ ...parts, '/s/c/3': { status: 302, headers: { location: '/s/c' } } });
      const source = await pagesProfile('{images: img, paged: {next: a.next}}');
      await expect(source.pages(`${origin}/s/c`)).rejects.toThrow('leads to an earlier one');
    });

    it('goes on after a 429 from where it was', async () => {
      const [origin, source] = [await servePages(parts), await pagesProfile('{images: img, paged: {next: a.next}}')];
      failCalls(({ path }) => path === '/s/c/3', { status: 429 }, 1);
      await expect(source.pages(`${origin}/s/c`)).rejects.toThrow('asked for page 3 of the chapter, answered 429');
      expect(await source.pages(`${origin}/s/c`)).toHaveLength(3);
      expect(callsTo('/s/c/2')).toHaveLength(1);
    });
  });

  it('sends its headers, keeps its cookies to the site, and stays truthful', async () => {
    const cdn = await serve(world, 'cdn', ({ path }) => ({ body: png(path) }), '127.0.0.3');
    const origin = await servePages({ '/s/c': `<img src="/1.png"><img src="${cdn}/2.png">` });
    const profile = `series: {title: h1}\nchapters: {row: li}\npages: {images: img}\nheaders: {Referer: 'https://comics.example/'}\ncookies: {adult: 1}`;
    await (
      await withProfile(profile, { environment: { PRIVATE_SOURCE_HOSTS: `${HOST},127.0.0.3` } })
    ).pages(`${origin}/s/c`);
    const sent = ['/s/c', '/1.png', '/2.png'].map((path) => callsTo(path)[0].headers);
    expect(sent.map(({ cookie }) => cookie)).toEqual(['adult=1', 'adult=1', undefined]);
    const shared = { referer: 'https://comics.example/', 'user-agent': expect.stringMatching(/^scraper-worker/) };
    expect(sent).toMatchObject([shared, shared, shared]);
  });
});

describe('the preview', () => {
  const matchOf = ({ selectors }, name) => selectors.find(({ field, count }) => field === name && count > 0);

  it('says which profile answered, and what its selectors matched', async () => {
    const { site, app } = await startWithSite({}, { site: { variant: 'ajax' } });
    const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1, 2] });
    const preview = await app.ok('POST', '/sources/preview', { manga_url: series.url });
    expect(preview).toMatchObject({ source: 'html', profile: 'madara' });
    expect(
      ['series.title', 'chapters.row', 'chapters.title', 'pages.images'].map((name) => matchOf(preview, name)),
    ).toMatchObject([
      { count: 1, sample: 'Crow', url: series.url },
      { count: 2, selector: expect.stringContaining('.wp-manga-chapter'), url: `${series.url}ajax/chapters/` },
      { count: 2, sample: 'Chapter 2' },
      { count: 3, sample: series.chapters[0].imageUrls[0] },
    ]);
  });

  it('says so when it fails, too', async () => {
    const { site, app } = await startWithSite();
    const { url } = site.addSeries({ slug: 'crow', chapters: [1] });
    failCalls(({ path }) => path === '/manga/crow/', { body: '<body class="single-wp-manga"><h1>Crow</h1></body>' });
    const { status, json } = await app.call('POST', '/sources/preview', { manga_url: url });
    expect([status, json.profile, matchOf(json, 'series.title').sample, matchOf(json, 'chapters.row')]).toEqual([
      422,
      'madara',
      'Crow',
      undefined,
    ]);
  });
});

describe.each(['madara', 'themesia'])("a chapter's address on %s", (theme) => {
  async function start() {
    const { site, app } = await startWithSite({}, { site: { theme } });
    const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1, 2] });
    return { app, series, ofChapter: (index) => ({ manga_url: series.chapters[index].url }) };
  }

  it('leads to its series', async () => {
    const { app, series, ofChapter } = await start();
    expect(await app.ok('POST', '/sources/preview', ofChapter(0))).toMatchObject({
      manga_url: series.url,
      would_fetch: [1, 2],
    });
    expect(await app.sync(ofChapter(0))).toMatchObject({
      manga_url: series.url,
      series_title: 'Crow',
      backend_chapter_count: 2,
    });
  });

  it('makes no second copy of a series that is registered', async () => {
    const { app, series, ofChapter } = await start();
    const { id } = await app.sync({ manga_url: series.url });
    expect(await app.ok('POST', '/sources/preview', ofChapter(1))).toMatchObject({
      registered_id: id,
      would_fetch: [],
    });
    expect((await app.sync(ofChapter(1), 'error')).last_error).toContain(`already registered as ${series.url}`);
    expect(app.books()).toHaveLength(2);
  });

  it('is not followed to a series that does not list it', async () => {
    const { app, series, ofChapter } = await start();
    const given = ofChapter(1);
    series.chapters.pop();
    expect((await app.sync(given, 'error')).last_error).toContain(`${series.url}, which does not list it`);
  });

  it('is not followed where a series redirects to it', async () => {
    const series = await startSeries({ theme });
    failCalls(({ path }) => path === '/manga/gone/', { status: 301, headers: { location: series.chapters[0].url } });
    await expect((await startSource()).list(new URL('/manga/gone/', series.url).href)).rejects.toThrow(/to a chapter/);
  });
});

it('gives each row the season of the heading above it', async () => {
  const rows = (season) =>
    [2, 1].map((number) => `<li><a href="/x${season}/chapter-${number}">Chapter ${number}</a></li>`).join('');
  const origin = await servePages({
    '/crow': `<h1>Crow</h1>${[2, 1].map((season) => `<h3>Season ${season}</h3><ul>${rows(season)}</ul>`).join('')}`,
  });
  const { chapters } = await (await listProfile('{row: li, heading: h3}')).list(`${origin}/crow`);
  expect(chapters.map(({ volume }) => volume)).toEqual(['Season 1', 'Season 1', 'Season 2', 'Season 2']);
});
