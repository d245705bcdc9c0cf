import { UUID_PATTERN } from '../common/uuid.js';
import { foldText } from './fold-text.js';
import { labelAtEnd, namesChapter } from './labels.js';
import { SERIES_MARK, type SeriesNames } from './series-names.js';
import { endsWithSideWord } from './side-stories.js';
import { slugToTitle } from './slug.js';
import { readTitle } from './title-number.js';
import type { ChapterNumber } from './written-number.js';

const MAX_URL_LENGTH = 4096;
const MAX_SEGMENTS = 8;
/** Higher numbers in a URL are post ids, and the less labels a number, the sooner it is taken for one. */
const MAX_LABELLED = 9999;
const MAX_BARE = 999;

const BASE_FOR_RELATIVE_URLS = 'https://site.example/';
const SERIES_FOLDER = /^(?:manga|manhwa|manhua|series|comics?|webtoons?|komik|title|truyen)$/;
const CHAPTER_PARAMETERS = ['chapter', 'chap', 'ch', 'episode', 'ep'];
const PAGE_EXTENSION = /\.(?:html?|php|aspx?)$/;
const HASH_PATTERN = String.raw`(?<![a-z\d])(?=\d*[a-f])[\da-f]{6,}(?![a-z\d])`;
const UUID_OR_HASH = new RegExp(`${UUID_PATTERN}|${HASH_PATTERN}`, 'g');
const ONLY_A_NUMBER = /^\d+(?:\.\d+)?$/;

/** If the entry `mayBeVolume`, a number counts only with a chapter word. */
export function readUrlNumber(address: string, series: SeriesNames, mayBeVolume: boolean): ChapterNumber | null {
  if (address.length > MAX_URL_LENGTH || !URL.canParse(address, BASE_FOR_RELATIVE_URLS)) return null;
  const url = new URL(address, BASE_FOR_RELATIVE_URLS);
  const segments = readSegments(url, series);
  const stated = readLabelled(segments, series) ?? readParameter(url, series);
  return (
    stated ?? (mayBeVolume ? null : readAfterVolume(segments, series)) ?? readAfterSeries(segments, series, mayBeVolume)
  );
}

/** The path's segments as titles, with the series' own reduced to SERIES_MARK. */
function readSegments(url: URL, series: SeriesNames): string[] {
  const slugs = url.pathname
    .split('/')
    .filter((segment) => segment !== '')
    .slice(-MAX_SEGMENTS)
    .map((segment) => foldText(decode(segment)).replace(PAGE_EXTENSION, ''));

  return slugs.map((slug, index) => {
    const isSeries = index < slugs.length - 1 && SERIES_FOLDER.test(slugs[index - 1] ?? '');
    const title = slugToTitle(series.mask(slug).replace(UUID_OR_HASH, 'id'));
    return isSeries && !namesChapter(labelAtEnd(title.replace(/[\d. ]+$/, ''))?.kind) ? SERIES_MARK : title;
  });
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    // The digits of a broken escape are no number.
    return segment.replace(/%[\da-f]{0,2}/gi, '-');
  }
}

/** `/rain-chapter-12/`, `/rain/c012/3.html` */
function readLabelled(segments: readonly string[], series: SeriesNames): ChapterNumber | null {
  for (const [index, segment] of [...segments.entries()].reverse()) {
    const reading = readTitle(segment, series);
    if (reading.basis === 'stated') {
      return endsWithSideWord(segments[index - 1] ?? '') ? null : atMost(MAX_LABELLED, reading.number);
    }
    if (reading.sideCounts.length > 0) return null;
  }
  return null;
}

/** `/read?chapter=12` */
function readParameter(url: URL, series: SeriesNames): ChapterNumber | null {
  const value = CHAPTER_PARAMETERS.map((name) => url.searchParams.get(name)).find((given) => given !== null);
  return readLoneNumber(slugToTitle(foldText(value ?? '')), MAX_LABELLED, series);
}

/** `/vol3/19` */
function readAfterVolume(segments: readonly string[], series: SeriesNames): ChapterNumber | null {
  const [, label = '', number = ''] = /(?:^|\/)([^/\d]+)\d+\/([^/]+)$/.exec(segments.join('/')) ?? [];
  const volumeLabel = labelAtEnd(label);
  if (volumeLabel?.kind !== 'volume' || volumeLabel.text !== label) return null;
  // Without the series before it, `/v1/` is an API's version.
  return label.length > 1 || segments.includes(SERIES_MARK) ? readLoneNumber(number, MAX_BARE, series) : null;
}

/** `/rain/12/`, `/rain-12/` and `/rain/chapter/12`. Without the series before it, such a number is an id. */
function readAfterSeries(segments: readonly string[], series: SeriesNames, mayBeVolume: boolean): ChapterNumber | null {
  const path = segments.join(' ');
  if (!path.includes(SERIES_MARK)) return null;

  const rest = path.slice(path.lastIndexOf(SERIES_MARK) + 1).trim();
  const [, word = '', number = ''] = /^(\p{L}+) (\S+)(?: (?:page )?\d+)?$/u.exec(rest) ?? [];
  if (namesChapter(labelAtEnd(word)?.kind)) return readLoneNumber(number, MAX_LABELLED, series);
  return mayBeVolume ? null : readLoneNumber(rest, MAX_BARE, series);
}

function readLoneNumber(text: string, limit: number, series: SeriesNames): ChapterNumber | null {
  return ONLY_A_NUMBER.test(text) ? atMost(limit, readTitle(`chapter ${text}`, series).number) : null;
}

function atMost(limit: number, number: ChapterNumber | 'range' | null): ChapterNumber | null {
  return number !== null && number !== 'range' && Math.floor(number.value) <= limit ? number : null;
}
