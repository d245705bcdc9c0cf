import { LABELS, LAST_RESORT_TITLES } from './shared-rules.js';
import type { FieldRule, Profile, RequestRule } from './profile.js';

const DETAILS = '.grid.gtc-235fr';
const PAGE_BOXES = ['div.check-box div.separator', '#reader div.separator'];
/** Blogger gives at most 150 posts at a time, and fewer if they are large. */
const FEED_QUERY = { alt: 'json', 'max-results': '150' };
const CHAPTER_LABELS = ['Chapter', 'Manga Chapter', 'Capítulo', 'Capitulo', 'Cap', 'Chapitre', 'Bölüm', 'فصل'];
/** A series' posts share a label, which the theme's script names in one of two ways. */
const SERIES_LABEL: FieldRule[] = [
  { selector: '#clwd > script', own_text: true, pattern: String.raw`clwd\.run\(\s*["'](.*?)["']\s*\)` },
  {
    selector: '#latest > script',
    own_text: true,
    pattern: String.raw`label\s*=\s*["'](.*?)["']\s*(?:[;,]|var |let |$)`,
  },
];

function detail(label: string[]): FieldRule {
  return { selector: '.y6x11p', label, value: 'span.dt' };
}

function feed(path: string): RequestRule {
  return { url: `/feeds/posts/default/-/${path}`, query: FEED_QUERY, values: { label: SERIES_LABEL } };
}

export const ZEISTMANGA: Profile = {
  name: 'zeistmanga',
  recognise: {
    series: `#clwd > script, #myUL > script[src*="/feeds/posts/"], #latest > script:contains("label")`,
    chapter: `${PAGE_BOXES.join(', ')}, div.check-box img`,
  },
  series: {
    title: [`${DETAILS} h1`, 'main h1', ...LAST_RESORT_TITLES],
    other_titles: `${DETAILS} header > p`,
    description: '#synopsis',
    status: [detail(LABELS.status), 'span[data-status]'],
    authors: [detail(LABELS.author), 'span#author'],
    artists: [detail(LABELS.artist), 'span#artist'],
    genres: 'div.mt-15 > a[rel=tag]',
    cover: `${DETAILS} img`,
  },
  chapters: {
    row: '$.feed.entry',
    // The series' own post has the label too, and so may its anime.
    only: `$.category[term=${CHAPTER_LABELS.join('|')}]`,
    link: '$.link[rel=alternate].href',
    title: '$.title.$t',
    date: '$.published.$t',
    empty: '$.feed',
    offset: { parameter: 'start-index', first: 1 },
    total: '$.feed.openSearch$totalResults.$t',
    requests: [
      { ...feed('Chapter/{label}'), when: '#clwd > script' },
      { url: { selector: '#myUL > script', attribute: 'src', pattern: '^[^?]+' }, query: FEED_QUERY },
      feed('{label}'),
    ],
  },
  pages: { images: [...PAGE_BOXES.map((box) => `${box} img`), 'div.check-box img'] },
};
