import { LABELS } from './labels.js';
import type { FieldRule, Profile } from './profile.js';

const LIST_HOLDER = 'div[id^=manga-chapters-holder]';

function detail(label: string[]): FieldRule {
  return { selector: 'div.summary-heading', label, value: '+ div.summary-content' };
}

export const MADARA: Profile = {
  name: 'madara',
  recognise: {
    series: `li.wp-manga-chapter, ${LIST_HOLDER}, script#wp-manga-js-extra, body.single-wp-manga`,
    chapter: '.reading-content, #chapter-protector-data, body.reading-manga, script#wp-manga-js-extra',
  },
  series: {
    title: [
      { selector: 'div.post-title h1, #manga-title > h1', own_text: true },
      'div.post-title h1, #manga-title > h1',
      { selector: 'div.post-title h3', own_text: true },
    ],
    other_titles: detail(LABELS.otherTitles),
    description: ['div.description-summary div.summary__content', 'div.manga-excerpt'],
    status: [detail(LABELS.status), 'div.summary-content:last'],
    authors: 'div.author-content > a',
    artists: 'div.artist-content > a',
    genres: 'div.genres-content a',
    cover: 'div.summary_image img',
  },
  chapters: {
    row: 'li.wp-manga-chapter',
    date: [
      'span.chapter-release-date',
      // A new chapter has a badge in place of its date.
      { selector: 'span.chapter-release-date img, .c-new-tag img', attribute: 'alt' },
      { selector: 'span.chapter-release-date a, .c-new-tag a', attribute: 'title' },
    ],
    locked: 'li.premium-block, li.premium, li.vip-permission',
    empty: '.listing-chapters_wrap, .page-content-listing.single-page',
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
    images: '.reading-content div.page-break img, .reading-content li.blocks-gallery-item img',
    query: { style: 'list' },
    locked: '.content-blocked, .login-required',
    encrypted: '#chapter-protector-data',
  },
};
