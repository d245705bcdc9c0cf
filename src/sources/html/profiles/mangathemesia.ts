import { LABELS, LAST_RESORT_TITLES, NOT_HIDDEN, SCRAMBLED_PAGE } from './shared-rules.js';
import type { FieldRule, Profile, Selector } from './profile.js';

const CHAPTER_LIST = ':is(#chapterlist, .eplister, div.bxcl, div.cl)';
const READER = ':is(#readerarea, #readerArea)';

/** Sidebars use the same classes for other series. */
function inDetails(selector: Selector): Selector {
  return `:is(div.bigcontent, div.animefull, div.main-info, div.postbody, .seriestucon) ${selector}`;
}

function detail(label: string[]): FieldRule[] {
  return [
    { selector: inDetails('.tsinfo .imptdt'), label, value: 'i' },
    { selector: inDetails('.infotable tr'), label, value: 'td:last-child' },
    { selector: inDetails('.fmed'), label, value: 'b + span' },
    { selector: '.imptdt', label, value: 'i' },
  ];
}

export const MANGATHEMESIA: Profile = {
  name: 'mangathemesia',
  recognise: {
    series: `${CHAPTER_LIST} :is(.chapternum, .eph-num), .eplister#chapterlist, li div.chbox div.eph-num`,
    chapter: `${READER}, #lockedChapterModal, script:contains("ts_reader.run")`,
    site: 'link[href*="/themes/mangareader" i], link[href*="/themes/mangastream" i], .listupd :is(.bsx, .uta)',
  },
  series: {
    title: [inDetails('h1.entry-title'), 'h1.entry-title', '.ts-breadcrumb li:last-child span', ...LAST_RESORT_TITLES],
    other_titles: [
      inDetails(':is(.alternative, .alter, .seriestualt)'),
      '.infox .alternative',
      ...detail(LABELS.otherTitles),
    ],
    description: [inDetails('.entry-content[itemprop=description]'), inDetails('.desc')],
    status: detail(LABELS.status),
    authors: detail(LABELS.author),
    artists: detail(LABELS.artist),
    genres: [inDetails(':is(.mgen, .seriestugenre, div.gnr) a'), '.mgen a'],
    cover: [inDetails('.thumb img'), ':is(.infomanga > div, .thumb)[itemprop=image] img'],
    year: detail(LABELS.year),
  },
  chapters: {
    row: [
      '#chapterlist li',
      '.eplister li',
      'div.bxcl li',
      'div.cl li',
      'ul li:has(div.chbox):has(div.eph-num)',
      `${CHAPTER_LIST} div.chbox`,
    ],
    heading: `${CHAPTER_LIST} :is(h2, h3, h4)`,
    title: ['.chapternum', '.lch a', 'a'],
    date: '.chapterdate',
    locked: [
      '[data-bs-target="#lockedChapterModal"], li:is(.premium, .locked, [data-num*="🔒"]), .chapternum:contains(🔒)',
      `:is(.locked-badge, .gem-price-icon, .mcl-price-num, .text-gold:not(.fa-star), .fa-lock, .fa-coins)${NOT_HIDDEN}`,
    ].join(', '),
    empty: '#chapterlist, .eplister',
  },
  pages: {
    images: `${READER} img`,
    script: [
      {
        after: 'ts_reader.run(',
        mirrors: { list: 'sources', name: 'source', default: 'defaultSource' },
        images: 'images',
        protected: 'protected',
      },
      // A minifier leaves settings that are no longer data, but the list of images still is.
      { selector: 'script:contains("ts_reader")', after: '"images"' },
      { selector: 'script:contains("ts_reader")', after: 'images' },
    ],
    locked_if_empty: '#lockedChapterModal',
    encrypted: `${READER} :is(${SCRAMBLED_PAGE})`,
    series_link: ['.allc a', '.ts-breadcrumb li:nth-last-child(2) a'],
  },
  latest: {
    url: '{folder}/?order=update',
    later_url: '{folder}/?order=update&page={page}',
    row: ['.listupd .bs .bsx', '.utao .uta', '.listo .bs .bsx', '.bsx'],
    title: { selector: 'a', attribute: 'title' },
    chapter: ['.epxs', '.fivchap', '.luf li a'],
  },
  search: {
    url: '/?s={title}',
    row: ['.listupd .bs .bsx', '.utao .uta .imgu', '.listo .bs .bsx'],
    title: [{ selector: 'a', attribute: 'title' }, '.tt'],
    cover: 'img',
    chapter: '.epxs',
    next_page: 'div.pagination a.next, div.hpage a.r',
  },
};
