// A WordPress site on the Madara or the MangaThemesia theme, simulated on loopback.
import { png } from './files.js';
import { pause, serve } from './http.js';

const BLANK = 'data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==';
const SUMMARY = '<p>A courier &amp; her crow cross the salt flats.</p>\n<p>It&#8217;s a long way.</p>';
const ENTITIES = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#039;',
  '’': '&#8217;',
  '–': '&#8211;',
};
const UPDATES_PER_PAGE = 10;
const LONG_DATE = new Intl.DateTimeFormat('en-US', { dateStyle: 'long', timeZone: 'UTC' });

const escape = (text) => String(text).replace(/[&<>"'’–]/g, (character) => ENTITIES[character]);
const each = (items, render) => items.map(render).join('\n');
const slugOf = (number) => `chapter-${String(number).replace('.', '-')}`;
const showDate = (date) => (/^\d{4}-\d\d-\d\d$/.test(date) ? LONG_DATE.format(new Date(date)) : escape(date));

/** A theme's first variant is its default. */
export async function startWordPressSite(
  world,
  { theme: name, host = '127.0.0.2', latency = {}, side = 64, robots = '', variant } = {},
) {
  const theme = { madara, themesia }[name];
  variant ??= theme?.variants[0];
  if (!theme?.variants.includes(variant)) throw new Error(`no such theme and variant: ${name}, ${variant}`);
  const allSeries = new Map(); // path → series
  const readers = new Map(); // path → { series, chapter }
  const uploads = new Set(['/wp-content/uploads/logo.png', '/wp-content/uploads/advert.png']); // image paths
  let lastPostId = 1000;

  const origin = await serve(world, `site:${host}`, route, host);
  const pathOf = (url) => new URL(url).pathname;
  const image = (url) => png(`${host}${pathOf(url)}`, side);

  function upload(file) {
    uploads.add(`/wp-content/uploads/${file}`);
    return `${origin}/wp-content/uploads/${file}`;
  }

  /**
   * `chapters` holds numbers or `{ title, slug, date?, pages?, locked?, encrypted? }`, oldest first.
   * A `date` is YYYY-MM-DD, or text to show as it is ("2 days ago"). Locked and encrypted chapters show no pages.
   */
  function addSeries({ slug, title = slug, chapters, pages = 3, status = 'Ongoing' }) {
    const id = ++lastPostId;
    const series = {
      id,
      url: `${origin}/manga/${slug}/`,
      slug,
      title,
      status,
      coverUrl: upload(`2026/01/cover-${id}.png`),
      chapters: [],
    };
    series.release = (chapter) => {
      const given =
        typeof chapter === 'number' ? { number: chapter, title: `Chapter ${chapter}`, slug: slugOf(chapter) } : chapter;
      const item = {
        date: '2026-02-15',
        pages,
        ...given,
        id: ++lastPostId,
        url: theme.chapterUrl(origin, series, given.slug),
      };
      item.imageUrls = Array.from({ length: item.pages }, (_, index) =>
        upload(`${theme.imageFolder}/${id}/${item.id}/${index + 1}.png`),
      );
      series.chapters.push(item);
      readers.set(pathOf(item.url), { series, chapter: item });
      return item;
    };
    series.pagesOf = (key) => {
      const chapter =
        series.chapters.find((c) => c.slug === key) ?? series.chapters.find((c) => c.slug === slugOf(key));
      if (!chapter) throw new Error(`${title} has no such chapter: ${key}`);
      return chapter.imageUrls.map(image);
    };
    chapters.forEach(series.release);
    allSeries.set(pathOf(series.url), series);
    return series;
  }

  async function route(call) {
    const { method, path, query, headers, url } = call;
    if (uploads.has(path)) {
      await pause(latency.image);
      if (!URL.canParse(headers.referer) || new URL(headers.referer).origin !== origin) {
        return { status: 403, body: '<h1>403 Forbidden</h1>' };
      }
      return { headers: { 'content-type': 'image/png' }, body: image(url) };
    }
    if (path === '/robots.txt') return { headers: { 'content-type': 'text/plain; charset=utf-8' }, body: robots };
    await pause(latency.page);
    if (path === '/wp-admin/admin-ajax.php') return adminAjax(call);
    const listed = allSeries.get(path.match(/^(.*\/)ajax\/chapters\/?$/)?.[1]);
    if (listed && method === 'POST' && variant === 'ajax') return { body: madara.chapterList(listed) };
    if (allSeries.has(`${path}/`) || readers.has(`${path}/`)) {
      return { status: 301, headers: { location: `${origin}${path}/${url.search}` } };
    }
    if (path === '/' && query.has('s')) return listResults(query);
    const updatesPage = theme.updatesPageOf(call);
    if (updatesPage) return listUpdates(updatesPage);
    const series = allSeries.get(path);
    if (series) return page(series.title, theme.seriesClass, theme.series(series, variant), series);
    const reader = readers.get(path);
    if (reader) {
      return page(
        `${reader.series.title} ${reader.chapter.title}`,
        theme.readerClass,
        theme.reader(reader, variant, query),
        reader.series,
      );
    }
    return path === '/'
      ? page('Home', 'home', '<h1>Latest updates</h1>')
      : { ...page('Page not found', 'error404', '<h1>Nothing here</h1>'), status: 404 };
  }

  function listResults(query) {
    const words = query.get('s').toLowerCase().split(/\s+/);
    const number = Number(query.get('paged') ?? 1);
    const found = [...allSeries.values()].filter(({ title }) =>
      words.every((word) => title.toLowerCase().includes(word)),
    );
    const shown = found.slice((number - 1) * UPDATES_PER_PAGE, number * UPDATES_PER_PAGE);
    const nextUrl = escape(`/?${new URLSearchParams({ ...Object.fromEntries(query), paged: `${number + 1}` })}`);
    const next = found.length > number * UPDATES_PER_PAGE ? theme.nextLink(nextUrl) : '';
    return page('Search', 'search', `<div class="listupd">${each(shown, theme.result)}</div>${next}`);
  }

  function listUpdates(number) {
    const lastPostOf = ({ chapters, id }) => chapters.at(-1)?.id ?? id;
    const inOrder = [...allSeries.values()].sort((a, b) => lastPostOf(b) - lastPostOf(a));
    const shown = inOrder.slice((number - 1) * UPDATES_PER_PAGE, number * UPDATES_PER_PAGE);
    return shown.length > 0
      ? page('Latest', 'archive', `<div class="listupd">${each(shown, theme.update)}</div>`)
      : undefined;
  }

  /** WordPress answers an action it does not know with 400 and "0". */
  function adminAjax({ method, headers, raw }) {
    const form = new URLSearchParams(
      method === 'POST' && headers['content-type']?.startsWith('application/x-www-form-urlencoded') ? raw : '',
    );
    const series = [...allSeries.values()].find(({ id }) => String(id) === form.get('manga'));
    const known = variant === 'admin-ajax' && form.get('action') === 'manga_get_chapters' && series;
    return known ? { body: madara.chapterList(series) } : { status: 400, body: '0' };
  }

  function page(title, bodyClass, main, current) {
    const others = [...allSeries.values()].filter((series) => series !== current).slice(0, 5);
    const advert = `<div class="ad"><a href="https://shop.example/"><img src="${origin}/wp-content/uploads/advert.png" alt="Advert"></a></div>`;
    return {
      body: `<!DOCTYPE html>
<html lang="en-US"><head><meta charset="UTF-8"><title>${escape(title)} &#8211; Example Scans</title>
<meta name="generator" content="WordPress 6.7">
<link rel="stylesheet" href="${origin}/wp-content/themes/${theme.folder}/style.css?ver=2.1">
</head><body class="${bodyClass}">
<header><a class="logo" href="${origin}/"><img src="${origin}/wp-content/uploads/logo.png" alt="Example Scans"></a>
<nav><ul class="menu"><li><a href="${origin}/">Home</a></li><li><a href="${origin}/manga/?status=completed">Completed</a></li></ul></nav></header>
${advert}\n${main}\n${advert}
<aside id="sidebar"><h4>Popular</h4>${theme.sidebar(others)}</aside>
<footer>&copy; 2026 Example Scans</footer></body></html>`,
    };
  }

  addSeries({ slug: 'sidebar-favourite', title: 'Sidebar Favourite', chapters: [9411, 9412] }); // the sidebar is never empty
  return { origin, domain: host, addSeries };
}

const madara = {
  variants: ['inline', 'ajax', 'admin-ajax'],
  folder: 'madara',
  imageFolder: 'WP-manga/data',
  seriesClass: 'wp-manga-template-default single single-wp-manga wp-manga-page manga-page',
  readerClass: 'wp-manga-template-default single single-wp-manga wp-manga-page reading-manga',
  chapterUrl: (origin, series, slug) => `${series.url}${slug}/`,
  updatesPageOf: ({ path, query }) => query.get('m_orderby') === 'latest' && Number(/page\/(\d+)/.exec(path)?.[1] ?? 1),
  update: ({
    url,
    title,
    chapters,
  }) => `<div class="page-item-detail"><h3 class="post-title"><a href="${url}">${escape(title)}</a></h3>
<div class="chapter-item"><span class="chapter">${escape(chapters.at(-1)?.title ?? '')}</span>
<span class="post-on">${Math.round(performance.now())} seconds ago</span></div></div>`,
  result: ({ url, title, coverUrl, chapters }) => `<div class="row c-tabs-item__content">
<a href="${url}"><img src="${BLANK}" data-src="${coverUrl}" alt=""></a>
<div class="post-title"><h3><a href="${url}">${escape(title)}</a></h3></div>
<div class="meta-item latest-chap"><span class="chapter">${escape(chapters.at(-1)?.title ?? '')}</span></div></div>`,
  nextLink: (url) => `<div class="nav-previous"><a href="${url}">Older Posts</a></div>`,

  series(series, variant) {
    const row = (label, value) => `<div class="post-content_item">
  <div class="summary-heading"><h5>\n\t${label}\t</h5></div>\n  <div class="summary-content">\n\t${value}\t</div></div>`;
    const links = (kind, names) =>
      `<div class="${kind}-content">${names.map((name) => `<a href="/manga-${kind}/" rel="tag">${name}</a>`).join(', ')}</div>`;
    return `<div class="profile-manga">
<div class="post-title"><h1>\n\t<span class="manga-title-badges hot">HOT</span>\n\t${escape(series.title)}\t</h1></div>
<div class="tab-summary">
<div class="summary_image"><a href="${series.url}"><img class="img-responsive lazyload" src="${BLANK}" data-src="${series.coverUrl}" alt=""></a></div>
<div class="summary_content"><div class="post-content">
${row('Alternative', 'Updating')}
${row('Author(s)', links('author', ['Aoi Writer']))}
${row('Artist(s)', links('artist', ['Ren Painter']))}
${row('Genre(s)', links('genres', ['Action', 'Fantasy']))}
${row('Type', 'Manhwa')}
</div><div class="post-status">${row('Release', '2024')}${row('Status', escape(series.status))}</div>
<div id="init-links"><a id="btn-read-first" class="c-btn" href="${series.chapters[0]?.url ?? '#'}">Read First</a></div>
</div></div></div>
<div class="c-page-content"><div class="description-summary"><div class="summary__content show-more">${SUMMARY}</div>
<div class="c-content-readmore"><span class="content-readmore">Show more</span></div></div>
${variant === 'inline' ? madara.chapterList(series) : `<div id="manga-chapters-holder" data-id="${series.id}"><i class="fas fa-spinner fa-spin"></i></div>`}
</div>`;
  },

  chapterList(series) {
    const date = (chapter) =>
      chapter.date.endsWith('ago')
        ? `<span class="c-new-tag"><a href="${chapter.url}" title="${escape(chapter.date)}"><img src="${BLANK}" alt="${escape(chapter.date)}"></a></span>`
        : `<i>${showDate(chapter.date)}</i>`;
    const item = (chapter) => `<li class="wp-manga-chapter ${chapter.locked ? 'premium premium-block' : ''}  ">
  <a href="${chapter.locked ? '#' : chapter.url}">\n\t\t${escape(chapter.title)}\t\t</a>
  <span class="chapter-release-date">\n\t\t${date(chapter)}\t</span></li>`;
    return `<div class="listing-chapters_wrap"><ul class="main version-chap no-volumn">\n${each(series.chapters.toReversed(), item)}\n</ul></div>`;
  },

  reader({ series, chapter }, variant, query) {
    const shown = query.get('style') === 'paged' ? chapter.imageUrls.slice(0, 1) : chapter.imageUrls;
    let content = each(
      shown,
      (url, index) => `<div class="page-break no-gaps">
  <img id="image-${index}" ${index ? `src="${BLANK}" data-src` : 'src'}="\t\t\t\n\t\t\t${url}" class="wp-manga-chapter-img${index ? ' lazyload' : ''}"></div>`,
    );
    if (chapter.encrypted) {
      content = '<div class="page-break"></div><script id="chapter-protector-data">/* unreadable */</script>';
    }
    if (chapter.locked) {
      content = '<div class="content-blocked premium-block login-required">Sign in to buy this chapter.</div>';
    }
    return `<h1 id="chapter-heading">${escape(series.title)} - ${escape(chapter.title)}</h1>
<ol class="breadcrumb"><li><a href="/">Home</a></li><li><a href="${series.url}">${escape(series.title)}</a></li><li class="active">${escape(chapter.title)}</li></ol>
<div class="read-container"><div class="reading-content">
<input type="hidden" id="wp-manga-current-chap" data-id="${chapter.id}" value="${escape(chapter.slug)}">\n${content}\n</div></div>`;
  },

  sidebar: (others) =>
    each(
      others,
      (series) => `<div class="popular-item-wrap">
<div class="popular-img widget-thumbnail"><img src="${series.coverUrl}" alt=""></div>
<h5 class="widget-title"><a href="${series.url}">${escape(series.title)}</a></h5><div class="list-chapter">
${each(
  series.chapters.slice(-2).reverse(),
  (
    chapter,
  ) => `<div class="chapter-item"><span class="chapter"><a href="${chapter.url}">${escape(chapter.title)}</a></span>
<span class="post-on">${showDate(chapter.date)}</span></div>`,
)}</div></div>`,
    ),
};

const themesia = {
  variants: ['images', 'script'],
  folder: 'mangareader',
  imageFolder: '2026/02',
  seriesClass: 'darkmode',
  readerClass: 'darkmode',
  chapterUrl: (origin, series, slug) => `${origin}/${series.slug}-${slug}/`,
  updatesPageOf: ({ query }) => query.get('order') === 'update' && Number(query.get('page') ?? 1),
  update: ({ url, title, chapters }) => `<div class="bs"><div class="bsx"><a href="${url}" title="${escape(title)}">
<div class="epxs">${escape(chapters.at(-1)?.title ?? '')}</div></a></div></div>`,
  result: ({
    url,
    title,
    coverUrl,
    chapters,
  }) => `<div class="bs"><div class="bsx"><a href="${url}" title="${escape(title)}">
<img src="${coverUrl}" alt=""><div class="epxs">${escape(chapters.at(-1)?.title ?? '')}</div></a></div></div>`,
  nextLink: (url) => `<div class="hpage"><a class="r" href="${url}">Next</a></div>`,

  series(series) {
    const link = (chapter) =>
      chapter.locked ? 'data-bs-toggle="modal" data-bs-target="#lockedChapterModal"' : `href="${chapter.url}"`;
    const item = (
      chapter,
    ) => `<li data-num="${escape(chapter.title.replace(/^Chapter /, ''))}"><div class="chbox"><div class="eph-num">
  <a ${link(chapter)}>\n<span class="chapternum">${escape(chapter.title).replace(' ', '\n\t\t')}</span>
  <span class="chapterdate">${showDate(chapter.date)}</span></a></div>
  <div class="dt"><a class="dload" href="https://files.example/${chapter.id}" rel="nofollow"></a></div></div></li>`;
    const shortcut = (label, chapter) =>
      chapter
        ? `<div class="inepcx"><a ${link(chapter)}><span>${label}</span> <span class="epcur">${escape(chapter.title)}</span></a></div>`
        : '';
    return `<div class="postbody"><article id="post-${series.id}" class="hentry"><div class="main-info">
<div class="info-left"><div class="thumb" itemprop="image"><img src="${BLANK}" data-lazy-src="${series.coverUrl}" class="wp-post-image" alt=""></div>
<div class="tsinfo">
<div class="imptdt">\n\tStatus <i>${escape(series.status)}</i></div>
<div class="imptdt">\n\tType <a href="/manga/?type=manhwa">Manhwa</a></div>
<div class="imptdt">\n\tAuthor <i>Aoi Writer</i></div>
<div class="imptdt">\n\tArtist <i>Ren Painter</i></div>
<div class="imptdt">\n\tSerialization <i>-</i></div>
</div></div>
<div class="info-right"><h1 class="entry-title" itemprop="name">${escape(series.title)}</h1>
<div class="wd-full"><span class="mgen"><a href="/genres/action/" rel="tag">Action</a> <a href="/genres/fantasy/" rel="tag">Fantasy</a></span></div>
<div class="entry-content entry-content-single" itemprop="description">${SUMMARY}</div></div></div>
<span id="series-history-tpl" hidden><li data-num="{{number}}"><div class="chbox"><div class="eph-num">
<a href="#/chapter-{{number}}"><span class="chapternum">Chapter {{number}}</span></a></div></div></li></span>
<div class="bixbox bxcl epcheck"><div class="lastend">${shortcut('First:', series.chapters[0])}${shortcut('Latest:', series.chapters.at(-1))}</div>
<div class="eplister" id="chapterlist"><ul>\n${each(series.chapters.toReversed(), item)}\n</ul></div></div>
</article></div>`;
  },

  reader({ series, chapter }, variant) {
    const images = chapter.locked || chapter.encrypted ? [] : chapter.imageUrls;
    const tags = each(
      images,
      (url, index) =>
        `<img class="size-full" ${index ? `src="${BLANK}" ${index % 2 ? 'data-lazy-src' : 'data-src'}` : 'src'}=" ${url}" alt="">`,
    );
    const neighbour = (step) => series.chapters[series.chapters.indexOf(chapter) + step]?.url ?? '';
    const settings = {
      post_id: chapter.id,
      noimagehtml: '<h4>Nothing yet (sorry);</h4>',
      prevUrl: neighbour(-1),
      nextUrl: neighbour(1),
      mode: 'full',
      sources: [{ source: 'Server 1', images }],
      lazyload: true,
      defaultSource: 'Server 1',
      protected: Boolean(chapter.encrypted),
    };
    const script = `<script>ts_reader.run(${JSON.stringify(settings).replaceAll('/', '\\/')});</script>`;
    return `<div class="chapterbody"><div class="headpost"><h1 class="entry-title">${escape(series.title)} ${escape(chapter.title)}</h1>
<div class="allc">More in <a href="${series.url}">${escape(series.title)}</a></div></div>
<div id="readerarea">${variant === 'images' ? `<p>${tags}</p>` : ''}</div>
<div id="readerarea-loading"><img src="/wp-content/themes/mangareader/assets/img/readerarea.svg" alt=""></div>
${chapter.locked ? '<div id="lockedChapterModal">Sign in to buy this chapter.</div>' : ''}
</div>${variant === 'script' || chapter.encrypted ? script : ''}`;
  },

  sidebar: (others) =>
    `<div class="serieslist"><ul>${each(
      others,
      (series) => `<li>
<div class="imgseries"><img src="${series.coverUrl}" alt=""></div>
<div class="leftseries"><h2><a class="series" href="${series.url}">${escape(series.title)}</a></h2>
<ul class="chfiv">${each(series.chapters.slice(-2).reverse(), (chapter) => `<li><a href="${chapter.url}"><span class="fivchap">${escape(chapter.title)}</span></a></li>`)}</ul>
</div></li>`,
    )}</ul></div>`,
};
