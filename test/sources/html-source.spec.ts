import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { FinalError } from '../../src/common/service-error.js';
import { TooLargeError } from '../../src/common/size-limits.js';
import { Clock, HOUR_MS } from '../../src/common/time/clock.js';
import { SiteProfiles } from '../../src/sources/html/profiles/site-profiles.js';
import { Sources } from '../../src/sources/sources.js';
import { png, samePages } from '../support/files.js';
import { serve } from '../support/http.js';
import { until, world } from '../support/world.js';
import {
  answer,
  callsTo,
  failureOf,
  HOST,
  madaraRows,
  madaraSeries,
  servePages,
  startSeries,
  startSource,
  titlesOf,
} from './html-source.js';

describe.each([
  ['madara', 'inline'],
  ['madara', 'ajax'],
  ['madara', 'admin-ajax'],
  ['themesia', 'images'],
  ['themesia', 'script'],
])('%s, %s', (theme, variant) => {
  it('lists the series', async () => {
    const chapters = [1, 2.5, { title: 'Chapter 3', slug: 'chapter-3', date: '2 hours ago' }];
    const series = await startSeries({ theme, variant }, { chapters, status: 'Completed' });
    const listing = await (await startSource()).list(series.url.slice(0, -1));

    expect(listing.details).toMatchObject({
      title: 'The Crow’s Road',
      description: 'A courier & her crow cross the salt flats.\nIt’s a long way.',
      authors: ['Aoi Writer'],
      artists: ['Ren Painter'],
      genres: ['Action', 'Fantasy'],
      status: 'completed',
      coverUrl: series.coverUrl,
    });
    expect(listing.chapters).toMatchObject(series.chapters.map(({ url, title }) => ({ url, title })));
    const [oldest, , newest] = listing.chapters.map(({ releasedAt }) => releasedAt);
    expect(oldest).toBe('2026-02-15T12:00:00.000Z');
    expect((Date.now() - Date.parse(newest)) / HOUR_MS).toBeCloseTo(2, 1);
  });

  it('fetches a chapter that it never listed', async () => {
    const series = await startSeries({ theme, variant }, { pages: 11 });
    const { url } = series.chapters[0];
    expect(samePages(await (await startSource()).pages(url), series.pagesOf(1))).toBe(true);
    expect(new Set(callsTo('/wp-content/').map(({ headers }) => headers.referer))).toEqual(new Set([url]));
  });

  it('lists each locked chapter apart, and fetches no locked or encrypted one', async () => {
    const locked = ['Chapter 2', 'Extra', 'Extra'].map((title, index) => ({ title, slug: `l${index}`, locked: true }));
    const encrypted = { title: 'Chapter 1', slug: 'chapter-1', encrypted: true };
    const series = await startSeries({ theme, variant }, { chapters: [encrypted, ...locked] });
    const source = await startSource();
    const { chapters } = await source.list(series.url);

    expect(chapters.map(({ obstacle }) => obstacle?.kind)).toEqual([undefined, 'locked', 'locked', 'locked']);
    expect(new Set(chapters.map(({ url }) => url)).size).toBe(4);
    for (const [url, word] of [
      [chapters[0].url, 'encrypted'],
      [chapters[1].url, 'locked'],
      [series.chapters[1].url, 'locked'],
    ]) {
      const error = await failureOf(source.pages(url));
      expect([error instanceof FinalError, error.message]).toEqual([true, expect.stringContaining(word)]);
    }
  });

  it('tells a series without chapters from a page that is no series', async () => {
    const series = await startSeries({ theme, variant }, { chapters: [] });
    const source = await startSource();
    expect((await source.list(series.url)).chapters).toEqual([]);
    await expect(source.list(new URL('/', series.url).href)).rejects.toThrow(/no site profile recognises/);
    answer('/manga/crow/', { status: 302, headers: { location: '/' } });
    await expect(source.list(series.url)).rejects.toThrow(/home page/);
  });

  it('takes a chapter without images for an error', async () => {
    const series = await startSeries({ theme, variant }, { pages: 0 });
    await expect((await startSource()).pages(series.chapters[0].url)).rejects.toThrow(/no images/);
  });
});

describe('chapter lists', () => {
  const pagination = '<div class="pagination"><a data-page="1">1</a><a data-page="2">2</a></div>';
  const splitList = {
    '/s/': madaraSeries('<div id="manga-chapters-holder" data-id="7"></div>'),
    '/s/ajax/chapters/': madaraRows(5, 4) + pagination,
    '/s/ajax/chapters/?t=1': madaraRows(5, 4) + pagination,
    '/s/ajax/chapters/?t=2': madaraRows(4, 3, 2),
    '/s/ajax/chapters/?t=3': madaraRows(1),
    '/s/ajax/chapters/?t=4': '',
  };

  it('reads every page of a split list, with links resolved against the series', async () => {
    const origin = await servePages(splitList);
    const { chapters } = await (await startSource()).list(`${origin}/s/`);
    expect(chapters.map(({ url }) => url)).toEqual([1, 2, 3, 4, 5].map((number) => `${origin}/s/c${number}/`));
  });

  it.each([{ status: 500 }, { status: 404 }, { body: 'Back soon' }])('gives no part of a list: %j', async (reply) => {
    const origin = await servePages({ ...splitList, '/s/ajax/chapters/?t=2': reply });
    await expect((await startSource()).list(`${origin}/s/`)).rejects.toThrow(/answered|page 2/);
  });

  it('asks the older way when the newer gives no chapters', async () => {
    const series = await startSeries({ variant: 'admin-ajax' });
    answer('/manga/crow/ajax/chapters/', { body: '<h1>Latest updates</h1>' });
    expect((await (await startSource()).list(series.url)).chapters).toHaveLength(2);
  });

  it.each([
    [{ status: 500 }, /answered 500/],
    [{ body: '0' }, /no chapter list/],
  ])('fails when neither way gives a list: %j', async (reply, message) => {
    const series = await startSeries({ variant: 'ajax' });
    answer('/manga/crow/ajax/chapters/', reply);
    await expect((await startSource()).list(series.url)).rejects.toThrow(message);
  });

  const row = (number, marks = '', inside = '') =>
    `<div class="wp-manga-chapter ${marks}"><a href="c${number}/"><img src="/t.png"></a><a href="c${number}/">Chapter ${number}</a>${inside}</div>`;
  const card = (number, inside = '', attributes = '') =>
    `<li ${attributes}><div class="chbox"><div class="eph-num"><a href="/c${number}/"><span class="chapternum">Chapter ${number}</span></a>${inside}</div></div></li>`;

  it.each([
    ['a class', row(2, 'premium-block') + row(1)],
    ['a padlock', row(2, '', '<i class="fas fa-lock"></i>') + row(1, '', '<i class="fas fa-lock-open"></i>')],
    ['a price', row(2, '', '<span class="coin">5</span>') + row(1, 'free-chap', '<span class="coin free">Free</span>')],
    ['a price that is not "Free"', row(2, '', '<b class="coin">5</b>') + row(1, '', '<b class="coin">Free</b>')],
    ['a lock in sight', row(2, '', '<i class="fa-lock"></i>') + row(1, '', '<i class="fa-lock" hidden></i>')],
    ['a class, beside the rows of a sidebar', `${row(2, 'premium')}${row(1)}<aside>${row(90)}</aside>`],
    ['an emoji', row(2, '', '🔒') + row(1)],
    [
      'having no link',
      '<li class="wp-manga-chapter"><a href="#">Chapter 2</a></li><li class="wp-manga-chapter">Volume 1</li>' + row(1),
    ],
    ['a gem', `<ul>${card(2, '<i class="gem-price-icon"></i>')}${card(1, '<svg></svg>')}</ul>`],
    ['its number', `<ul>${card(2, '', 'data-num="2 🔒"')}${card(1)}</ul>`],
  ])('knows a paid row by %s, in rows of any element', async (_, rows) => {
    const origin = await servePages({ '/s/': `<h1>Crow</h1>${rows}` });
    const { chapters } = await (await startSource()).list(`${origin}/s/`);
    expect(chapters.map(({ title, obstacle }) => [title, obstacle?.kind])).toEqual([
      ['Chapter 1', undefined],
      ['Chapter 2', 'locked'],
    ]);
  });

  it.each([
    '<header><h1>Example Scans</h1></header><main><h1>Crow <i>HOT</i></h1></main>',
    '<meta property="og:site_name" content="Example Scans"><meta property="og:title" content="Crow - Example Scans">',
  ])('finds a title that a child theme has moved: %s', async (head) => {
    const origin = await servePages({ '/s/': `<body>${head}${madaraRows(1)}</body>` });
    expect((await (await startSource()).list(`${origin}/s/`)).details.title).toBe('Crow');
  });

  const strangeRows = '<p class="episode"><a href="/c1/">The first</a></p>';
  it.each([
    { '/s/': madaraSeries(`<div class="listing-chapters_wrap">${strangeRows}</div>`) },
    { '/s/': `<h1>Crow</h1><div class="eplister" id="chapterlist">${strangeRows}</div>` },
    { '/s/': madaraSeries('<div class="listing-chapters_wrap"><a href="javascript:go(1)">Chapter 1</a></div>') },
    { '/s/': madaraSeries('<li class="wp-manga-chapter"><a onclick="go(1)">Chapter 1</a></li>') },
    {
      '/s/': madaraSeries('<div id="manga-chapters-holder" data-id="7"></div>'),
      '/s/ajax/chapters/': `<div class="listing-chapters_wrap">${strangeRows}</div>`,
      '/wp-admin/admin-ajax.php': '<div class="listing-chapters_wrap"></div>',
    },
  ])('takes a list that is not understood for an error, and never for empty: %j', async (pages) => {
    const origin = await servePages(pages);
    await expect((await startSource()).list(`${origin}/s/`)).rejects.toThrow(/does not understand/);
  });

  it('leaves a list that is oldest first as it is', async () => {
    const origin = await servePages({ '/s/': madaraSeries(madaraRows(1, 2, 10)) });
    expect(titlesOf(await (await startSource()).list(`${origin}/s/`))).toEqual([
      'Chapter 1',
      'Chapter 2',
      'Chapter 10',
    ]);
  });

  it('keeps apart locked rows that lead to one shop page', async () => {
    const row = (number) => `<li class="wp-manga-chapter vip-permission"><a href="/coins/">Chapter ${number}</a></li>`;
    const origin = await servePages({ '/s/': madaraSeries(row(2) + row(1)) });
    expect(titlesOf(await (await startSource()).list(`${origin}/s/`))).toEqual(['Chapter 1', 'Chapter 2']);
  });

  it.each([
    '<table class="infotable"><tr><td>Durum</td><td>Tamamlandı</td><tr><td>YAZAR</td><td>Aoi</td></table>',
    '<div class="fmed"><b>Status</b><span>Tamat</span></div><div class="fmed"><b>Author</b> <span>Aoi</span></div>',
  ])('reads the other layouts of MangaThemesia: %s', async (details) => {
    const origin = await servePages({
      '/s/': `<div class="bigcontent"><h1 class="entry-title">Crow</h1>${details}</div><div class="bxcl">
        <li><a href="#/chapter-{{number}}"><span class="chapternum">Chapter {{number}}</span></a></li>
        <li><a href="/c1/"><span class="chapternum">Bölüm 1</span><span class="chapterdate">soon</span></a></li></div>`,
    });
    expect(await (await startSource()).list(`${origin}/s/`)).toMatchObject({
      details: { status: 'completed', authors: ['Aoi'] },
      chapters: [{ title: 'Bölüm 1', releasedAt: null }],
    });
  });

  it.each([
    ['the header', 'text/html; charset=Shift_JIS', '', '\x89\x47', '烏'],
    ['a meta tag', 'text/html', '<!-- <meta charset=utf-8> --><meta charset="windows-1251">', '\xc2\xee\xf0', 'Вор'],
    ['nothing', 'text/html; charset=none', '', 'Caf\xe9\x92s', 'Café’s'],
  ])('takes the character set from %s', async (_, type, head, bytes, title) => {
    const body = Buffer.from(head + madaraSeries(madaraRows(1), bytes), 'latin1');
    const origin = await servePages({ '/s/': { headers: { 'content-type': type }, body } });
    expect((await (await startSource()).list(`${origin}/s/`)).details.title).toBe(title);
  });
});

describe('chapter pages', () => {
  const reader = (images: string) => `<div id="readerarea">${images}</div>`;
  const mirrors = [
    { source: 'A', images: ['/other.png'] },
    { source: 'B "}])', images: ['/1.png', '/2.png'] },
  ];
  const script = JSON.stringify({ sources: mirrors, defaultSource: mirrors[1].source, protected: true });

  it.each([
    ['srcset', reader('<img src="/s.png" srcset="/s.png 300w, /1.png 900w,/m.png 600w"><img data-cfsrc="/2.png">')],
    ['noscript alone', reader('<noscript><img src="/1.png"><img src="/2.png"></noscript>')],
    [
      'twins in noscript',
      reader(`<img data-src="/1.png"><noscript><img src="/1.png"></noscript>
        <img src="data:,"><noscript><img src="/2.png"></noscript>`),
    ],
    ['the default mirror', `${reader('')}<script>if (x) ts_reader.run(x); ts_reader.run(${script});</script>`],
  ])('finds the images by %s', async (_, page) => {
    const origin = await servePages({ '/c/': page });
    expect(samePages(await (await startSource()).pages(`${origin}/c/`), [png('/1.png'), png('/2.png')])).toBe(true);
  });

  it('refuses a chapter with an image that has no address', async () => {
    const origin = await servePages({ '/c/': reader('<img src="/1.png"><img src="data:," data-secret="x">') });
    await expect((await startSource()).count(`${origin}/c/`)).rejects.toThrow(/some of the images/);
  });

  it('asks a paged reader for all pages, and knows to do so from then on', async () => {
    const series = await startSeries();
    const source = await startSource();
    for (const { url } of series.chapters) expect(await source.count(`${url}?style=paged`)).toBe(3);
    expect(callsTo('/manga/crow/chapter-2/').map(({ url }) => url.search)).toEqual(['?style=list']);
  });

  it('does without the query where it is refused, unless that shows a single image', async () => {
    const series = await startSeries({}, { chapters: [1, { title: 'Chapter 2', slug: 'chapter-2', pages: 1 }] });
    world.fault = ({ query }) => (query.has('style') ? { status: 403 } : undefined);
    const source = await startSource();
    expect(await source.count(series.chapters[0].url)).toBe(3);
    await expect(source.count(series.chapters[1].url)).rejects.toThrow(/all pages at once/);
  });
});

describe('as a guest', () => {
  it('obeys robots.txt for pages and redirects', async () => {
    const robots = 'User-agent: *\nDisallow: /\n\nUser-agent: x\nUser-agent: Scraper-Worker\nDisallow: /private/\n';
    const series = await startSeries({ robots });
    const source = await startSource();
    await source.list(series.url);
    answer('/manga/crow/', { status: 302, headers: { location: '/private/crow/' } });
    await expect(source.list(series.url)).rejects.toThrow(/robots\.txt/);
    await expect(source.count(new URL('/private/1/', series.url).href)).rejects.toThrow(/robots\.txt/);
    expect([callsTo('/private').length, callsTo('/robots.txt').length]).toEqual([0, 1]);
  });

  it('follows a chapter that has moved, but not to another chapter', async () => {
    const [first, second] = (await startSeries()).chapters;
    const source = await startSource();
    answer('/old/crow-chapter-1/', { status: 301, headers: { location: `${first.url}?style=list` } });
    expect(await source.count(new URL('/old/crow-chapter-1/', first.url).href)).toBe(first.imageUrls.length);
    answer('/manga/crow/chapter-1/', { status: 301, headers: { location: `${second.url}?style=list` } });
    const error = await failureOf(source.pages(first.url));
    expect([error instanceof FinalError, error.message]).toEqual([
      true,
      expect.stringContaining('chapter 1 to chapter 2'),
    ]);
  });

  it('reads robots.txt again after an hour', async () => {
    const series = await startSeries();
    const source = await startSource();
    await source.list(series.url);
    answer('/robots.txt', { body: 'User-agent: *\nDisallow: /' });
    source.module.get(Clock).elapsedMs = () => performance.now() + HOUR_MS;
    await expect(source.list(series.url)).rejects.toThrow(/robots\.txt/);
  });

  it.each([401, 403, 404])('takes a robots.txt that answers %i for no rules', async (status) => {
    const series = await startSeries();
    answer('/robots.txt', { status });
    expect((await (await startSource()).list(series.url)).chapters).toHaveLength(2);
  });

  it.each([429, 500, 503])('asks for nothing while robots.txt answers %i', async (status) => {
    const series = await startSeries();
    const source = await startSource();
    answer('/robots.txt', { status });
    await expect(source.list(series.url)).rejects.toThrow(`answered ${status} when asked for robots.txt`);
    expect(callsTo('/manga')).toEqual([]);
    world.fault = undefined;
    await source.list(series.url);
  });

  it.each([
    ['challenge', { status: 200, headers: { 'cf-mitigated': 'challenge' } }],
    ['challenge', { status: 403, headers: { 'cf-mitigated': 'challenge' } }],
    ['challenge', { status: 503, body: '<title>Just a moment...</title>' }],
    ['paywall', { status: 402 }],
    ['login', { status: 302, headers: { location: '/wp-login.php?redirect_to=x' } }],
    ['login', { body: '<form class="post-password-form"></form>' }],
  ])('reports a %s and asks no further: %j', async (word, reply) => {
    const series = await startSeries();
    answer('/manga/crow/chapter-1/', reply);
    const error = await failureOf((await startSource({ choice: 'madara' })).pages(series.chapters[0].url));
    expect([error instanceof FinalError, error.message]).toEqual([true, expect.stringContaining(word)]);
    expect(world.calls.map(({ path }) => path)).toEqual(['/robots.txt', '/manga/crow/chapter-1/']);
  });

  it('names a challenge in place of an image', async () => {
    const [chapter] = (await startSeries()).chapters;
    answer(new URL(chapter.imageUrls[1]).pathname, { status: 403, headers: { 'cf-mitigated': 'challenge' } });
    await expect((await startSource()).pages(chapter.url)).rejects.toThrow(/challenge/);
  });

  it('reaches no private host that is not listed', async () => {
    const unlisted = await serve(world, 'unlisted', () => ({ body: png('private') }), '127.0.0.4');
    const origin = await servePages({
      '/s/': { status: 302, headers: { location: unlisted } },
      '/c/': `<div id="readerarea"><img src="${unlisted}/1.png"></div>`,
    });
    const source = await startSource();
    await expect(source.list(`${unlisted}/s/`)).rejects.toThrow(/PRIVATE_SOURCE_HOSTS/);
    await expect(source.list(`${origin}/s/`)).rejects.toThrow(/PRIVATE_SOURCE_HOSTS/);
    await expect(source.pages(`${origin}/c/`)).rejects.toThrow(/PRIVATE_SOURCE_HOSTS/);
    expect(world.calls.filter(({ service }) => service === 'unlisted')).toEqual([]);
  });

  it('counts robots.txt and redirects against the request rate', async () => {
    const series = await startSeries();
    const source = await startSource({ environment: { SOURCE_REQUESTS_PER_SECOND: '2' } });
    const startedAt = performance.now();
    await source.list(series.url.slice(0, -1));
    expect(world.calls[2].startedAt - startedAt).toBeGreaterThan(990);
  });
});

describe('hostile input', () => {
  it.each([
    ['deep nesting', '<div>'.repeat(3_000_000)],
    ['countless siblings', '<br>'.repeat(4_000_000)],
    ['countless elements', `<p>${'<br>'.repeat(1000)}</p>`.repeat(4000)],
  ])('refuses %s', async (_, page) => {
    const origin = await servePages({ '/s/': page });
    expect(await failureOf((await startSource()).list(`${origin}/s/`))).toBeInstanceOf(TooLargeError);
  });

  it('is not slowed by many siblings', async () => {
    const origin = await servePages({ '/s/': madaraSeries(madaraRows(1) + '<hr>'.repeat(90_000)) });
    expect((await (await startSource()).list(`${origin}/s/`)).chapters).toHaveLength(1);
  });

  it('survives a robots.txt of countless agents and rules', async () => {
    const robots = 'user-agent:*\n'.repeat(19_000) + 'disallow:/x\n'.repeat(100_000);
    const series = await startSeries({ robots });
    expect((await (await startSource()).list(series.url)).chapters).toHaveLength(2);
  });
});

describe("the operator's profiles", () => {
  // The manual's example is the one that is tested.
  const manual = readFileSync(new URL('../../docs/site-profiles.md', import.meta.url), 'utf8');
  const lantern = /```yaml\n(# lantern\.yaml[^`]+)```/.exec(manual)[1];

  it('adds a site that is like neither theme', async () => {
    const episode = (number: number, date: string, extra = '') =>
      `<tr data-no="${number}"><td><a href="/read/${number + 700}">Night ${number}</a>${extra}<td>${date}`;
    const work = (rows: string, next = '') => `<main data-app="lantern"><h2 class="work">Paper Moon</h2>
      <figure><img data-full="/cover.png"></figure>
      <dl><dt>Story</dt><dd>Mio</dd><dt>State</dt><dd>On hold</dd></dl>
      <table id="episodes">${rows}</table>${next}</main>`;
    const origin = await servePages({
      '/comic/9': work(episode(1, '01/02/2026') + episode(2, '03/02/2026'), '<a rel="next" href="?p=2">More</a>'),
      '/comic/9?p=2': work(episode(3, '05/02/2026', '<b class="coin"></b>')),
      '/read/701': '<section class="strip"><img data-full="/1.png"><img data-full="/2.png"></section>',
    });
    const listing = await (await startSource({ profiles: { 'lantern.yaml': lantern } })).list(`${origin}/comic/9`);

    expect(listing).toMatchObject({
      details: { title: 'Paper Moon', authors: ['Mio'], status: 'hiatus', coverUrl: `${origin}/cover.png` },
      chapters: [
        { numberField: '1', title: 'Night 1', releasedAt: '2026-02-01T12:00:00.000Z' },
        { numberField: '2' },
        { numberField: '3', obstacle: { kind: 'locked' } },
      ],
    });
    const pages = await (await startSource()).pages(listing.chapters[0].url);
    expect(samePages(pages, [png('/1.png'), png('/2.png')])).toBe(true);
  });

  it.each([
    ['its domain', `domains: ${HOST}`, 'auto', 'Aoi Writer'],
    ['a domain that chooses it', '', 'variant', 'Aoi Writer'],
    ['no other site of the theme', 'domains: comics.example', 'auto', 'The Crow’s Road'],
  ])('applies a variant of a theme to %s', async (_, domains, choice, title) => {
    const series = await startSeries();
    const profiles = { 'variant.yml': `extends: madara\n${domains}\nseries:\n  title: .author-content` };
    const listing = await (await startSource({ profiles, choice })).list(series.url);
    expect([listing.details.title, listing.chapters.length]).toEqual([title, 2]);
  });

  it('follows a file that is added, changed, spoilt and removed', async () => {
    const { url } = await startSeries();
    const source = await startSource();
    const untilTitle = (title) => until(title, async () => (await source.list(url)).details.title === title);
    const variant = (selector) => `extends: madara\ndomains: ${HOST}\nseries:\n  title: ${selector}`;
    const profiles = source.module.get(SiteProfiles);

    source.save('mine.yaml', variant('.author-content'));
    await untilTitle('Aoi Writer');
    source.save('mine.yaml', variant('.artist-content'));
    await untilTitle('Ren Painter');
    source.save('mine.yaml', variant('li['));
    await profiles.reload();
    expect(profiles.problems).toEqual([
      { file: 'mine.yaml', message: expect.stringMatching(/series.title.*last good/) },
    ]);
    await untilTitle('Ren Painter');
    source.remove('mine.yaml');
    await untilTitle('The Crow’s Road');
    expect(profiles.problems).toEqual([]);
  });

  it('lets a profile keep a name that a shipped one has come to have', async () => {
    const { url } = await startSeries();
    const source = await startSource({ profiles: { 'zeistmanga.yaml': 'extends: madara' }, choice: 'zeistmanga' });
    expect((await source.list(url)).chapters).toHaveLength(2);
  });

  it('reports each bad file, and uses the others', async () => {
    const profiles = {
      'a.yaml': 'extends: madara\nchapters:\n  row: li[',
      'b.json': '{ "extends": "mangathemesia", "domains": ["https://www.comics.example/"] }',
      'c.yaml': 'extends: madara\ndomains: [comics.example]',
      'madara.yaml': 'extends: madara',
      'My Site.YML': 'extends: madara',
      '._b.json': '\0',
      'notes.md': '# Notes',
    };
    const { module } = await startSource({ profiles });
    expect(module.get(Sources).choices()).toEqual([
      'auto',
      'my-site',
      'b',
      'madara',
      'mangathemesia',
      'pizzareader',
      'zeistmanga',
    ]);
    expect(module.get(SiteProfiles).problems).toEqual([
      { file: 'a.yaml', message: expect.stringMatching(/^chapters\.row is not a valid selector/) },
      { file: 'c.yaml', message: expect.stringMatching(/^domains has comics\.example/) },
      { file: 'madara.yaml', message: expect.stringMatching(/^name /) },
    ]);
  });
});
