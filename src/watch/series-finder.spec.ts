import { expect, it } from '@jest/globals';
import { SeriesFinder } from './series-finder.js';

const ID = '0f8fad5b-d9cb-469f-a165-70867728950e';
const PATHS = {
  Tale: '/manga/tale/',
  'Tale of More': '/manga/tale-of-more/',
  'Tale Season 2': '/manga/tale-s2/',
  'Level 9': '/manga/1234567-level-9/',
  "The Clerk's Café": '/read.php?id=12',
  Dex: `/title/${ID}/dex`,
  Numbered: '/series/77',
  鴉: `/manga/${encodeURIComponent('鴉')}/`,
};
const finder = new SeriesFinder(
  Object.entries(PATHS).map(([title, path]) => ({
    mangaId: title,
    title,
    url: `https://comics.example${path}`,
    language: null,
    isFollowed: true,
  })),
);

it.each([
  ['/manga/tale', 'Tale'],
  ['/manga/tale/chapter-2/?utm_source=rss', 'Tale'],
  ['/tale-chapter-2/', 'Tale'],
  ['/tale-ch2-5/', 'Tale'],
  ['/tale-vol-3-chapter-20-the-end/', 'Tale'],
  ['/tale-12/', 'Tale'],
  ['/2026/02/tale-capitulo-4.html', 'Tale'],
  ['/tale-epilogue/', 'Tale'],
  ['/read/tale/en/ch/4', 'Tale'],
  ['/tale-season-2-chapter-5/', 'Tale Season 2'],
  ['/tale-season-3-chapter-5/', 'Tale'],
  ['/tale-of-more-chapter-2/', 'Tale of More'],
  ['/manga/tale-of-more/chapter-2/', 'Tale of More'],
  ['/7654321-level-9-chapter-3/', 'Level 9'],
  ['/series/r2311170-level-9', 'Level 9'],
  ['/level-9-3/', 'Level 9'],
  ['/read.php?id=12&chapter=3', "The Clerk's Café"],
  ['/the-clerks-cafe-chapter-3/', "The Clerk's Café"],
  [`/title/${ID}`, 'Dex'],
  ['/series/77/4', 'Numbered'],
  [`/${encodeURIComponent('鴉').toLowerCase()}-chapter-2/`, '鴉'],
  ['/tale-of-less-chapter-2/', undefined],
  ['/tale-2-chapter-5/', undefined],
  ['/manga/tale-2/', undefined],
  ['/manga/tale-2/chapter-5/', undefined],
  ['/fairy-tale-chapter-2/', undefined],
  ['/read.php?id=123', undefined],
  ['/chapter/77', undefined],
  ['/%zz', undefined],
])('%s is of %s', (path, title) => {
  expect(finder.find({ url: `https://www.comics.example${path}` })[0]?.title).toBe(title);
});

it.each([
  ['Tale of More – Chapter 3', 'Tale of More'],
  ['TALE Ch. 3: Rain', 'Tale'],
  ['A Tale Chapter 3', undefined],
])('a link that names no series goes by its title, %s', (title, found) => {
  expect(finder.find({ url: 'https://comics.example/?p=991', title })[0]?.title).toBe(found);
});

it.each([`/title/${ID}`, `/title/${ID}/dex`])('%s is of each language, however its address was written', (path) => {
  const languages = [
    { language: 'en', url: `https://comics.example/title/${ID}` },
    { language: 'es', url: `https://comics.example/title/${ID}/dex` },
  ].map((address) => ({ ...address, mangaId: address.language, title: 'Dex', isFollowed: true }));
  const found = new SeriesFinder(languages).find({ url: `https://comics.example${path}` });
  expect(found.map(({ language }) => language).sort()).toEqual(['en', 'es']);
});
