import { LABELS, LAST_RESORT_TITLES, NOT_HIDDEN, SCRAMBLED_PAGE } from './shared-rules.js';
import type { FieldRule, Profile } from './profile.js';

const LIST_HOLDER = 'div[id^=manga-chapters-holder]';
const ROW = '.wp-manga-chapter:not(body, ul, :is(aside, .sidebar-col, .related-manga) *)';
const READER = ':is(.reading-content, .read-content, .read-container)';
const PAGE_BOX = ':is(div.page-break, li.blocks-gallery-item)';

function detail(label: string[]): FieldRule {
  return { selector: 'div.summary-heading', label, value: '+ div.summary-content' };
}

export const MADARA: Profile = {
  name: 'madara',
  recognise: {
    series: `${ROW}, ${LIST_HOLDER}, .listing-chapters_wrap, script#wp-manga-js-extra, body.single-wp-manga`,
    chapter:
      '.reading-content, .wp-manga-chapter-img, #chapter-protector-data, body.reading-manga, script#wp-manga-js-extra',
    site: 'link[href*="/themes/madara" i], link[href*="/plugins/madara-core" i], body.wp-manga-page, .page-item-detail',
  },
  series: {
    title: [
      { selector: 'div.post-title h1, #manga-title > h1', own_text: true },
      'div.post-title h1, #manga-title > h1',
      { selector: 'div.post-title h3', own_text: true },
      { selector: 'h1.post-title, #manga-title', own_text: true },
      ...LAST_RESORT_TITLES,
    ],
    other_titles: detail(LABELS.otherTitles),
    description: [
      'div.description-summary div.summary__content',
      'div.manga-excerpt',
      'div.summary_content div.post-content_item > h5 + div',
    ],
    status: [detail(LABELS.status), 'div.summary-content:last'],
    authors: 'div.author-content > a, div.manga-authors > a',
    artists: 'div.artist-content > a',
    genres: 'div.genres-content a',
    cover: 'div.summary_image img',
    year: detail(LABELS.year),
  },
  chapters: {
    row: ROW,
    heading: '.listing-chapters_wrap :is(li.has-child, li.parent) > a, .listing-chapters_wrap :is(h2, h3, h4)',
    date: [
      'span.chapter-release-date',
      // A new chapter has a badge in place of its date.
      { selector: 'span.chapter-release-date img, .c-new-tag img', attribute: 'alt' },
      { selector: 'span.chapter-release-date a, .c-new-tag a', attribute: 'title' },
    ],
    locked: [
      `${ROW}:is(.premium-block, .premium, .vip-permission, .locked, :contains(🔒))`,
      `${ROW}:not(.free-chap) :is(.fa-lock, .coin:not(.free, :icontains(free)))${NOT_HIDDEN}`,
    ].join(', '),
    empty: '.listing-chapters_wrap, .page-content-listing.single-page, ul.version-chap',
    numbered_pages: { parameter: 't', numbers: { selector: '.pagination a', attribute: 'data-page' } },
    requests: [
      { when: LIST_HOLDER, method: 'POST', url: 'ajax/chapters/' },
      {
        when: LIST_HOLDER,
        method: 'POST',
        url: '/wp-admin/admin-ajax.php',
        form: { action: 'manga_get_chapters', manga: '{id}' },
        values: { id: { selector: LIST_HOLDER, attribute: 'data-id' } },
      },
    ],
  },
  pages: {
    images: ['.reading-content img', `${PAGE_BOX} img, img.wp-manga-chapter-img`, `${READER} img`],
    boxes: `${READER} ${PAGE_BOX}`,
    // These two are there if the site shows one page at a time, whatever is asked for.
    script: { after: 'chapter_preloaded_images' },
    paged: {
      when: '#single-pager option[data-redirect]',
      links: { selector: '#single-pager option', attribute: 'data-redirect' },
    },
    query: { style: 'list' },
    locked: '.content-blocked, .login-required',
    encrypted: `#chapter-protector-data, ${READER} :is(${SCRAMBLED_PAGE})`,
    series_link: 'ol.breadcrumb li:not(.active) a:last',
  },
  latest: {
    url: '{folder}/?m_orderby=latest',
    // Sites that load more by a script answer these addresses too.
    later_url: '{folder}/page/{page}/?m_orderby=latest',
    row: ['div.page-item-detail', '.manga__item'],
    link: ['.post-title a', 'a'],
    // Some sites keep changing a suffix of their slugs.
    title: '.post-title a',
    chapter: ['.chapter-item .chapter', '.chapter-item a:first', '.chapter a'],
  },
  search: {
    url: '/?s={title}&post_type=wp-manga',
    row: ['div.c-tabs-item__content', '.manga__item', 'div.page-item-detail'],
    link: ['.post-title a', 'a'],
    // A badge such as "HOT" may stand inside the link.
    title: [{ selector: '.post-title a', own_text: true }, '.post-title a', { selector: 'a', attribute: 'title' }],
    cover: 'img',
    chapter: ['.latest-chap .chapter', '.chapter-item .chapter'],
    next_page: 'div.nav-previous a, a.nextpostslink',
  },
};
