import { LABELS } from './labels.js';
import type { FieldRule, Profile, Selector } from './profile.js';

const CHAPTER_LIST = ':is(#chapterlist, .eplister, div.bxcl, div.cl)';

/** Sidebars use the same classes for other series. */
function inDetails(selector: Selector): Selector {
  return `:is(div.bigcontent, div.animefull, div.main-info, div.postbody) ${selector}`;
}

function detail(label: string[]): FieldRule[] {
  return [
    { selector: inDetails('.tsinfo .imptdt'), label, value: 'i' },
    { selector: inDetails('.infotable tr'), label, value: 'td:last-child' },
    { selector: inDetails('.fmed'), label, value: 'b + span' },
  ];
}

export const MANGATHEMESIA: Profile = {
  name: 'mangathemesia',
  recognise: {
    series: `${CHAPTER_LIST} :is(.chapternum, .eph-num), .eplister#chapterlist`,
    chapter: '#readerarea, #lockedChapterModal, script:contains("ts_reader.run")',
  },
  series: {
    title: [inDetails('h1.entry-title'), 'h1.entry-title'],
    other_titles: inDetails(':is(.alternative, .seriestualt)'),
    description: [inDetails('.entry-content[itemprop=description]'), inDetails('.desc')],
    status: detail(LABELS.status),
    authors: detail(LABELS.author),
    artists: detail(LABELS.artist),
    genres: inDetails(':is(.mgen, .seriestugenre, div.gnr) a'),
    cover: inDetails('.thumb img'),
  },
  chapters: {
    row: ['#chapterlist li', '.eplister li', 'div.bxcl li', 'div.cl li'],
    title: ['.chapternum', 'a'],
    date: '.chapterdate',
    locked: 'a[data-bs-target="#lockedChapterModal"], .locked-badge, li.premium',
    empty: '#chapterlist, .eplister',
  },
  pages: {
    images: 'div#readerarea img',
    script: {
      after: 'ts_reader.run(',
      mirrors: { list: 'sources', name: 'source', default: 'defaultSource' },
      images: 'images',
      protected: 'protected',
    },
    locked_if_empty: '#lockedChapterModal',
  },
};
