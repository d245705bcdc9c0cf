import { distinct } from '../../common/lists.js';
import { foldCase, searchKey } from '../../common/text/text.js';

const BRACKETS_AT_END = /\s*(?:\(([^()]*)\)|\[([^[\]]*)\]|\{([^{}]*)\})$/;
const GROUP_AT_START = /^\[([^[\]]*)\]\s*(?=[\p{L}\p{N}])/u;
const YEAR = /^(?:19|20)\d\d(?: ?[-–] ?(?:\d{2,4}|present|ongoing)?)?$/i;
const SPAN = String.raw`(?:v|vols?\.?|volumes?|c|ch\.?|chapters?) ?\d+(?:\.\d)?(?: ?[-–] ?(?:v|c)?\d+(?:\.\d)?)?`;
const SPAN_AT_END = new RegExp(String.raw`(?:\s+-)?\s+(?=\S.*[-–]|[vc]\d\d)${SPAN}(?: ?\+ ?${SPAN})?$`, 'i');
/** One book's number and all after it. "Title Vol. 2" may also be a sequel's name. */
const FROM_A_BOOK_ON = /[\s,-]+(?:(?:vol(?:ume)?|ch(?:apter)?)s?[. -]{0,2}\d|[vc]\d\d|0\d+\b)/i;
/** What collectors and tools say of their copy, and not of the series. */
const ABOUT_THE_COPY = new RegExp(
  String.raw`\b(?:digital|compilation|completed?|ongoing|finished|hiatus|official|scanlations?|scans?|en|eng|english|manga|manhwa|manhua|webtoon|cbz|cbr|hd|hq|mangadex|${SPAN})\b|[\s,+-]`,
  'gi',
);
/** A publisher's subtitle or name for a reprint, which catalogues often lack. */
const SUBTITLE = / - |: | ~| (?:omnibus|(?:\d+th )?\S+ edition)\b/i;
/** As in "Don_t". */
const LOST_APOSTROPHE = /(?<=\p{L})_(?=(?:s|t|m|d|ll|re|ve)(?:[_ ]|$))/gu;
const MAX_ADDITIONS = 10;
/** Words that set a work apart from the one that it is named after. */
export const OF_ANOTHER_WORK =
  /\b(?:\d+(?:st|nd|rd|th)?|i{2,3}|iv|part|season|sequel|prequel|remake|reboot|novel|ln|colou?r(?:ed)?|dj|doujin(?:shi)?|antholog\w+|spin-?off|side|gaiden|extras?|special|one-?shot|pilot|promo|bonus|pre-serialization|web ?comic|4-?koma|artbook|edition|version)\b/i;

/** A title as it stands in a folder's name or a list. */
export interface Name {
  /** What it may be the title of, from the whole text to the barest. */
  readings: string[];
  /** Without any additions. It is good for a search, but may be another work's title. */
  core: string;
  year: number | null;
}

export function readName(written: string): Name {
  const readings = [withSpaces(written.normalize('NFC'))];
  const text = readings[0] ?? '';
  const yearAt = text.search(/[([](?:19|20)\d\d\b/);
  let [rest, isSafe, year] = [text, true, null as number | null];
  for (let count = 0; count < MAX_ADDITIONS; count++) {
    const step = takeAddition(rest, yearAt);
    if (!step) break;
    rest = step.rest;
    year = step.year ?? year;
    isSafe &&= step.isSafe;
    if (isSafe) readings.push(rest);
  }
  const [, body, article] = /^(.+), (the|a|an)$/i.exec(readings.at(-1) ?? '') ?? [];
  if (article) readings.push(`${article} ${body ?? ''}`);
  return { readings, core: isSafe ? (readings.at(-1) ?? rest) : rest, year };
}

/**
 * What to type into a site's search: the name as it is, then without doubtful additions, then as bare words, since
 * sites differ in their punctuation, and last its beginning.
 */
export function queriesFor({ readings, core }: Name): string[] {
  const words =
    searchKey(core)
      .replace(/'\p{L}{1,2}\b/gu, '')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const bare = words.join(' ');
  const [head = ''] = core.split(SUBTITLE);
  return distinct([readings.at(-1) ?? '', core, bare === foldCase(core) ? '' : bare, head].filter(Boolean));
}

/** Tools write an underscore for a space or for a sign that a file name cannot have, and a dot for a space. */
function withSpaces(text: string): string {
  const isDotted = !/[\s_]/.test(text) && (text.match(/\.(?=[\p{L}(]{2})/gu)?.length ?? 0) > 1;
  const spaced = (isDotted ? text.replaceAll('.', ' ') : text).replace(LOST_APOSTROPHE, "'").replace(/_+(?!_*$)/g, ' ');
  return spaced.replace(/\s+/g, ' ').trim();
}

function takeAddition(text: string, yearAt: number): { rest: string; isSafe: boolean; year?: number } | null {
  const closing = BRACKETS_AT_END.exec(text);
  if (closing && closing.index > 0) {
    const [, round, square, curly] = closing;
    const [rest, inside] = [text.slice(0, closing.index), (round ?? square ?? curly ?? '').trim()];
    if (YEAR.test(inside)) return { rest, isSafe: true, year: Number.parseInt(inside) };
    // Round brackets name a release group only after a year. Before it, they may tell namesakes apart.
    const isGroup = round === undefined || (yearAt >= 0 && closing.index > yearAt);
    const isAboutTheCopy = inside.replace(ABOUT_THE_COPY, '') === '';
    return { rest, isSafe: isAboutTheCopy || (isGroup && !OF_ANOTHER_WORK.test(inside)) };
  }
  const span = SPAN_AT_END.exec(text);
  if (span && span.index > 0) return { rest: text.slice(0, span.index), isSafe: true };
  const opening = GROUP_AT_START.exec(text);
  if (opening) return { rest: text.slice(opening[0].length), isSafe: !OF_ANOTHER_WORK.test(opening[1] ?? '') };
  const bookAt = text.search(FROM_A_BOOK_ON);
  return bookAt > 0 ? { rest: text.slice(0, bookAt), isSafe: false } : null;
}
