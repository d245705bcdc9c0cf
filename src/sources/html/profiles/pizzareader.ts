import type { FieldRule, Profile } from './profile.js';

/** Every address gives the same empty page, which a script fills from the API. */
const APP = 'script:contains("API_BASE_URL = BASE_URL"), html:has(script[src*="js/reader.js"]):has(#app)';

/** The reader may be installed in a folder, and its API mirrors the addresses that visitors see. */
function inApi(route: string): FieldRule {
  return { from: 'url', pattern: `^(.*?)/(${route}/[^?#]*[^?#/])`, template: '{1}/api/{2}' };
}

export const PIZZAREADER: Profile = {
  name: 'pizzareader',
  recognise: { series: APP, chapter: APP },
  series: {
    request: { url: inApi('comics') },
    title: '$.comic.title',
    other_titles: '$.comic.alt_titles',
    description: '$.comic.description',
    // It is free text, often with a remark after it.
    status: ['$.comic.status', { selector: '$.comic.status', pattern: '^[^(,-]+' }],
    authors: '$.comic.author',
    artists: '$.comic.artist',
    genres: '$.comic.genres.name',
    cover: '$.comic.thumbnail',
  },
  chapters: {
    row: '$.comic.chapters',
    link: { from: 'url', pattern: '^(.*?)/comics/', template: '{1}{$.url}' },
    title: '$.full_title',
    number: [{ template: '{$.chapter}.{$.subchapter}' }, '$.chapter'],
    volume: '$.volume',
    language: '$.language',
    groups: '$.teams.name',
    date: '$.published_on',
    locked: '$.licensed',
  },
  pages: {
    requests: [{ url: inApi('read') }],
    images: '$.chapter.pages',
    // Such a chapter has one picture, which says that it has gone.
    locked: '$.chapter.licensed',
    series_link: { from: 'url', pattern: '^(.*?)/read/([^/]+)/', template: '{1}/comics/{2}' },
  },
};
