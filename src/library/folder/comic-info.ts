import { Parser } from 'htmlparser2';
import type { LibrarySeries, NewChapter } from '../library.js';

export const COMIC_INFO = 'ComicInfo.xml';
export const isComicInfoName = (name: string): boolean => name.toLowerCase() === COMIC_INFO.toLowerCase();

const NOT_IN_XML = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
/** MangaDex's codes that are not BCP 47, or mean something else there. */
const LANGUAGE_TAGS: Record<string, string> = {
  'es-la': 'es-419',
  'ja-ro': 'ja-Latn',
  'ko-ro': 'ko-Latn',
  'zh-ro': 'zh-Latn',
};
const AGE_RATINGS = { everyone: 'Everyone', teen: 'Teen', mature: 'Mature 17+', adult: 'Adults Only 18+' };

/**
 * Version 2.0 of the schema, in the order that it fixes. `Volume` is left out because Komga would add it to the
 * series' title, and `Count` because Kavita would take the series for ended.
 */
export function writeComicInfo(
  seriesName: string,
  { details }: LibrarySeries,
  chapter: NewChapter,
  pageCount: number,
): string {
  const released = chapter.releasedAt === null ? undefined : new Date(chapter.releasedAt);
  const fields = {
    Title: chapter.title,
    Series: seriesName,
    Number: chapter.number,
    Summary: details?.description,
    Year: released?.getUTCFullYear(),
    Month: released && released.getUTCMonth() + 1,
    Day: released?.getUTCDate(),
    Writer: details?.authors.join(', '),
    Penciller: details?.artists.join(', '),
    Genre: details?.genres.join(', '),
    Web: toWebField(chapter.url),
    PageCount: pageCount,
    LanguageISO: chapter.language && (LANGUAGE_TAGS[chapter.language] ?? chapter.language),
    Manga: details?.readsRightToLeft ? 'YesAndRightToLeft' : undefined,
    ScanInformation: chapter.groups.join(', '),
    AgeRating: details?.ageRating && AGE_RATINGS[details.ageRating],
  };
  const elements = Object.entries(fields)
    .map(([name, value]) => [name, escapeXml(String(value ?? ''))] as const)
    .filter(([, text]) => text !== '')
    .map(([name, text]) => `  <${name}>${text}</${name}>\n`);
  return `<?xml version="1.0" encoding="utf-8"?>\n<ComicInfo>\n${elements.join('')}</ComicInfo>\n`;
}

/** Komga splits this field at spaces, and Kavita at commas. */
export function toWebField(url: string): string {
  return url.replace(/[ ,]/g, encodeURIComponent);
}

/** Shared by a URL and its `Web` field. The host is left out, since the site may have moved since. */
export function webKey(url: string): string {
  return toWebField(url).replace(/^\w+:\/\/[^/]*/, '');
}

function escapeXml(text: string): string {
  return text.replace(NOT_IN_XML, '').replace(/[&<>]/g, (character) => ESCAPES[character] ?? '');
}

/** The text of each top-level element, by its name in lower case. Forgiving, as other tools' files need. */
export function readComicInfo(xml: string): Map<string, string> {
  const fields = new Map<string, string>();
  let [depth, text] = [0, ''];
  const parser = new Parser(
    {
      onopentag() {
        text = '';
        // The parser's work for each tag grows with the depth, and no real file is deep.
        if (++depth > 20) parser.pause();
      },
      ontext: (part) => (text += part),
      onclosetag(name) {
        if (depth-- === 2) fields.set(name.toLowerCase(), text.trim());
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  return fields;
}
