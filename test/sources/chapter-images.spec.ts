import { describe, expect, it } from '@jest/globals';
import { png } from '../support/files.js';
import { areImages, callsTo, servePages, startSource } from './html-source.js';

const PAGES = ['/c/1.png', '/c/2.png', '/c/3.png'];
const each = (render, paths = PAGES) => paths.map(render).join('\n');
const img = (path) => `<img src="${path}">`;
const box = (content, attributes = '') => `<div class="page-break" ${attributes}>${content}</div>`;
const boxed = (path) => box(img(path));
const madara = (content) => `<body class="reading-manga"><div class="reading-content">${content}</div></body>`;
const themesia = (content, after = '') => `<div id="readerarea">${content}</div>${after}`;
const run = (images) => `ts_reader.run(${JSON.stringify({ sources: [{ source: 'A', images }] })});`;
const script = (images = PAGES) => `<script>${run(images)}</script>`;
const BANNER = '<a href="https://shop.example/"><img src="/up/summer.png"></a>';

async function fetchChapter(html, others = {}) {
  const origin = await servePages({ '/s/c/*': html, ...others });
  return (await startSource()).pages(`${origin}/s/c/`);
}

describe('the chapter is found', () => {
  it.each([
    ...['data-wpfc-original-src', 'data-lm-orig-src', 'nitro-lazy-src', 'data-aload', 'data-echo', 'data-srcset'].map(
      (name) => [`in ${name}`, madara(each((path) => box(`<img src="/up/x.png" ${name}=" ${path}">`)))],
    ),
    [
      'beside a thumbnail and a neighbour',
      madara(each((path) => box(`<img data-thumb="/t${path}" data-next="/c/9.png" src="${path}">`))),
    ],
    [
      'where the lazy attribute holds the placeholder',
      madara(each((path) => box(`<img data-src="/up/x.png" src="${path}">`))),
    ],
    [
      'in a picture',
      madara(each((path) => box(`<picture><source data-srcset="${path} 2x"><img src="data:,"></picture>`))),
    ],
    [
      'in twins of an unnamed blank',
      madara(each((path) => box(`${img('/up/dot.png')}<noscript>${img(path)}</noscript>`))),
    ],
    [
      'in twins that come first',
      madara(each((path) => `<noscript>${img(path)}</noscript><img src="data:," data-src="${path}">`)),
    ],
    [
      'in twins of small previews',
      madara(each((path) => box(`${img(`/small${path}`)}<noscript>${img(path)}</noscript>`))),
    ],
    [
      'in one twin among eager images',
      madara(each(boxed, PAGES.slice(0, 2)) + box(`${img('/up/dot.png')}<noscript>${img(PAGES[2])}</noscript>`)),
    ],
    [
      'in images that hide until they load',
      madara(each((path) => box(`<img data-cfsrc="${path}" style="display:none"><noscript>${img(path)}</noscript>`))),
    ],
    ...['data-tiny-src', 'data-src-xs', 'data-backup-src', 'data-blurred'].map((name) => [
      `beside a copy in ${name}`,
      madara(each((path) => box(`<img ${name}="/t${path}" data-flow-src="${path}">`))),
    ]),
    ['where the lazy attribute has a preview', madara(each((path) => `<img data-src="/blur${path}" src="${path}">`))],
    ['in images that are marked as loading', madara(each((path) => box(`<img class="loading" src="${path}">`)))],
    ['in a box that has an advert', madara(each(boxed, PAGES.slice(0, 2)) + `<p class="has-ad">${img(PAGES[2])}</p>`)],
    ['with its end folded away', madara(each((path, index) => box(img(path), index === 2 ? 'hidden' : '')))],
    ['without a notice in noscript', themesia(`${each(img)}<noscript>${img('/up/turn-on.png')}</noscript>`)],
    ['without an emoji', themesia(`${each(img)}<img class="emoji" src="/up/1f600.png">`)],
    ['without an icon', themesia(`${each(img)}<img src="/up/chat.png" width="64" height="64">`)],
    ['without a button that lies with the pages', madara(each(boxed) + img('/c/discord.png'))],
    ['beside a canvas that is no page', themesia(`${each(img)}<canvas id="snow"></canvas>`)],
    [
      'in noscript, where the script stops short',
      themesia(`<noscript>${each(img)}</noscript>`, script(PAGES.slice(0, 2))),
    ],
    [
      'on the mirror that has all of it',
      themesia(
        '',
        `<script>ts_reader.run(${JSON.stringify({ sources: [{ images: PAGES.slice(0, 2) }, { images: PAGES }] })})</script>`,
      ),
    ],
    ['in a text block', madara(`<div class="text-left"><p>${each(img)}</p></div>`)],
    ['with no box', madara(each(img))],
    ['partly in boxes', madara(boxed(PAGES[0]) + boxed(PAGES[1]) + `<div class="text-left">${img(PAGES[2])}</div>`)],
    ['in a reader that shows one at a time', madara(each((path, index) => box(img(path), index ? 'hidden' : '')))],
    [
      'where each links to its own page',
      themesia(each((path, index) => `<a href="/attachment/${index}/">${img(path)}</a>`)),
    ],
    ['without a linked banner', themesia(BANNER + each(img))],
    ['without a banner in a box', madara(box(BANNER) + each(boxed))],
    ['without an advert outside the boxes', madara(img('/up/summer.png') + each(boxed))],
    ['without a marked advert', madara(`<div class="code-block">${img('/up/summer.png')}</div>${each(img)}`)],
    ['without an empty advert box', madara(each(boxed) + box('<ins class="adsbygoogle"></ins>'))],
    ['without a loading picture', themesia(img('/up/loading.gif') + each(img))],
    ["without each box's spinner", madara(each((path) => box(img('/up/spinner.gif') + img(path))))],
    [
      'without hidden decoys',
      madara(each((path, index) => boxed(path) + box(img(`/c/${index + 7}.png`), 'style="display: none"'))),
    ],
    ['without a declared counter', themesia(`${each(img)}<img src="/count.png" width="1" height="1">`)],
    [
      'without a counter that only its size betrays',
      themesia(img(PAGES[0]) + img('/up/dot.png') + each(img, PAGES.slice(1))),
    ],
    ['in a script, beside an unmarked banner', themesia(img('/up/summer.png') + each(img), script())],
    ['in a script, beside a lone picture', themesia(img('/up/summer.png'), script())],
    ['in a script, beside the first page', themesia(img(PAGES[0]), script())],
    ['in a script that lists the banner too', themesia(BANNER + each(img), script(['/up/summer.png', ...PAGES]))],
    ['in a script with an empty last line', themesia('', script([...PAGES, '']))],
    ['in a base64 URL', themesia('', `<script src="data:text/javascript;base64,${btoa(run(PAGES))}"></script>`)],
    [
      'in an escaped URL',
      themesia('', `<script src="data:text/javascript,${encodeURIComponent(run(PAGES))}"></script>`),
    ],
    [
      'in a minified script',
      themesia('', `<script>ts_reader.run({lazy:!0,sources:[{images:['${PAGES.join("','")}',]}]})</script>`),
    ],
    ['in the page, where the script stops short', themesia(each(img), script(PAGES.slice(0, 2)))],
    ['in the page, where the script is a decoy', themesia(each(img), script(PAGES.map(() => '/up/no.png')))],
    [
      "in a paged reader's script",
      madara(`${boxed(PAGES[0])}<script>var chapter_preloaded_images = ${JSON.stringify(PAGES)};</script>`),
    ],
  ])('%s', async (_, html) => {
    expect(areImages(await fetchChapter(html), PAGES)).toBe(true);
  });

  it.each([
    ['a credit page at both ends of one page', ['/up/credit.png', '/c/1.png', '/up/credit.png']],
    ['a repeated divider', ['/c/1.png', '/up/line.png', '/c/2.png', '/up/line.png', '/c/3.png']],
    ['one page', ['/c/1.png']],
    ['a title with a suspect word', ['/c/banner-of-rain-1.png', '/c/banner-of-rain-2.png', '/c/banner-of-rain-3.png']],
    ['a page that is called an advert', ['/c/1.png', '/c/2-ad.png', '/c/3.png']],
    ['two pages of a series with a suspect word', ['/c/ad-astra-01.png', '/c/ad-astra-02.png']],
    ['a page that is called like a spacer', ['/c/01-pixel.png', '/c/02.png']],
    ['a page that is called blank', ['/c/1.png', '/c/blank.png', '/c/3.png']],
  ])('with %s', async (_, paths) => {
    expect(areImages(await fetchChapter(madara(each(boxed, paths))), paths)).toBe(true);
  });

  it('with a last slice that is one pixel high', async () => {
    expect(await fetchChapter(madara(each(boxed)), { '/c/3.png': { body: png('slice', 800, 1) } })).toHaveLength(3);
  });

  it('in a reader that shows one page at a time, whatever is asked for', async () => {
    const pager = `<select id="single-pager">${each((_, index) => `<option data-redirect="/s/c/p/${index + 1}/">`)}</select>`;
    const part = (index) => pager + madara(boxed(PAGES[index])) + pager;
    expect(areImages(await fetchChapter(part(0), { '/s/c/p/2/': part(1), '/s/c/p/3/': part(2) }), PAGES)).toBe(true);
  });
});

describe('the chapter is refused, with the cause', () => {
  const sealed = '<img src="/up/x.png" data-sealed="c2VhbGVk">';
  it.each([
    ['an empty box', madara(each(boxed) + box('')), /no address for some of the images \(1 of 4\)/],
    ['a box with a loading picture', madara(each(boxed) + boxed('/up/loading.gif')), /1 of 4/],
    ['loading pictures after the first pages', themesia(each(img) + img('/up/loading.gif').repeat(2)), /2 of 5/],
    [
      'a placeholder that others replace',
      madara(each((path) => box(`<img src="/up/x.png" data-src="${path}">`)) + box(sealed)),
      /1 of 4/,
    ],
    ['one address for all', madara(each(() => box(sealed))), /one address stands for 3 of its 3 pages/],
    ['one address for most', madara(boxed(PAGES[0]) + box(sealed).repeat(2)), /one address stands for 2 of its 3/],
    ['a script with a hole', themesia('', script([PAGES[0], '', PAGES[2]])), /1 of 3/],
    ['a loading picture between pages', themesia(img(PAGES[0]) + img('/up/loading.gif') + img(PAGES[2])), /1 of 3/],
    [
      'an empty lazy attribute',
      themesia(each((path) => `<img data-src="${path}">`) + '<img data-src="" src="/up/x.png">'),
      /1 of 4/,
    ],
    ['more placeholders than the script has pages', themesia('<img src="data:,">'.repeat(5), script()), /5 of 5/],
    [
      'only adverts',
      themesia(`<div class="ads">${each(img, ['/up/1.png', '/up/2.png', '/up/3.png'])}</div>`),
      /no images/,
    ],
    ['only a banner', themesia(BANNER), /finds no images/],
    ['only a loading picture', themesia(img('/wp-content/themes/a/assets/img/readerarea.svg')), /finds no images/],
    [
      'a scrambled page among plain ones',
      themesia(`${each(img)}<div class="displayImage"></div><script>draw()</script>`),
      /encrypted/,
    ],
  ])('for %s, and no image is asked for', async (_, html, cause) => {
    const { message } = await fetchChapter(html).catch((error) => error);
    expect(message).toMatch(cause);
    expect(message).toContain('127.0.0.2, asked for the chapter page,');
    expect([callsTo('/c/'), callsTo('/up/')]).toEqual([[], []]);
  });

  it.each([
    [
      'blanks under different names',
      madara(each(boxed, ['/c/dot1.png', '/c/dot2.png'])),
      /image \d of 2.*blank of a pixel/,
    ],
    ['one blank among the pages', themesia(each(img, ['/c/1.png', '/c/dot.png', '/c/3.png'])), /image 2 of 3.*blank/],
    [
      'blanks from many places',
      themesia(each(img, ['/c/1.png', '/a/dot.png', '/b/dot.png'])),
      /2 of its 3 images are blanks/,
    ],
  ])('for %s', async (_, html, cause) => {
    await expect(fetchChapter(html)).rejects.toThrow(cause);
  });

  it("for a page that leads to its host's notice", async () => {
    const gone = { '/c/2.png': { status: 302, headers: { location: '/up/removed.png' } } };
    await expect(fetchChapter(madara(each(boxed)), gone)).rejects.toThrow('Page 2 leads to removed.png');
  });

  it('for one picture under every address', async () => {
    const notice = Object.fromEntries(PAGES.map((path) => [path, { body: png('no hotlinking') }]));
    await expect(fetchChapter(madara(each(boxed)), notice)).rejects.toThrow(/3 of its 3 pages are one and the same/);
  });
});
