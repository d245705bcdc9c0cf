import { foldText } from '../../../chapter-numbers/fold-text.js';
import { sameUrlKey } from '../../../common/urls.js';
import type { Review } from '../../store/review.entity.js';
import { type Entry, isNumbered } from '../entries.js';
import type { KnownEntries } from '../known-entries.js';
import { type Doubt, sourceOf } from './doubt.js';

/** What sites add to a title: "(Official)", "Manhwa". */
const ADDITIONS = /[([][^)\]]*[)\]]|\b(?:the|manga|manhwa|manhua|webtoon|comic|raw|official|bahasa indonesia)\b/g;

const MIN_CHAPTER_NAMES = 3;

/** One source, as a scan found it. */
export interface Sighting {
  seriesUrl: string;
  /** Its title first. Empty if the source gave none. */
  names: string[];
  entries: readonly Entry[];
}

export interface Acquaintance {
  /** What the series has been called, by the operator and by its trusted sources. */
  names: readonly string[];
  known: KnownEntries;
  /** Of the chapters that are known. */
  chapterTitles: readonly (string | null)[];
  /** How many entries this source listed before. */
  countBefore: number | undefined;
  isFallback: boolean;
  isLibraryEmpty: boolean;
  /** This list has yet to be judged, and the series' sources are ones that give titles. */
  expectsTitle: boolean;
  /** Open and answered, the oldest first. */
  reviews: readonly Review[];
}

export function doubtOtherSeries(
  { seriesUrl, names, entries }: Sighting,
  { known, countBefore, isFallback, isLibraryEmpty, ...series }: Acquaintance,
): Doubt | null {
  if (entries.length === 0 || entries.some((entry) => known.of(entry).length > 0)) return null;
  const isNew = countBefore === undefined && !known.hasSource(seriesUrl);
  // A first source that the operator has just chosen is the series, unless the library has another's chapters.
  if (isNew ? !isFallback && (known.isEmpty || isLibraryEmpty) : known.isEmpty) return null;
  if (hasKnownChapterNames(entries, series.chapterTitles)) return null;

  const { domain, key } = sourceOf({ seriesUrl });
  const held = { reason: 'other_series', entries: entries.filter(isNumbered) } as const;
  const [title] = names;
  const asked = lastReviewOf(key, held.entries, series.reviews);
  // A scan that lacks the title has learnt nothing, and no title overrules a rejection.
  if (asked && (title === undefined || asked.decision === 'rejected')) {
    return { ...held, cause: asked.cause, message: asked.message };
  }

  // With no strange name to go by, an answer is about this list alone.
  const doubt = (finding: string, cause = asked?.cause ?? `${key} ${entries[0]?.key ?? ''}`): Doubt => ({
    ...held,
    cause,
    message: `${domain} ${finding}, and has none of the entries that are known of "${series.names[0] ?? ''}". Is it the same series?`,
  });
  const ownKeys = new Set(series.names.map(keyOfName));
  if (title !== undefined && !names.some((name) => ownKeys.has(keyOfName(name)))) {
    return doubt(`calls it "${title}"`, `${key} ${keyOfName(title)}`);
  }
  if (countBefore && entries.length > 2 * countBefore) {
    return doubt(`now lists ${entries.length} entries in place of ${countBefore}`);
  }
  return title === undefined && series.expectsTitle ? doubt('did not give its title') : null;
}

function lastReviewOf(sourceKey: string, entries: readonly Entry[], reviews: readonly Review[]): Review | undefined {
  const listed = new Set(entries.map(({ key }) => key));
  const isOfList = ({ entries: held }: Review): boolean =>
    held.length === 0 ? listed.size === 0 : held.some(({ url }) => listed.has(sameUrlKey(url)));
  return reviews.findLast(
    (review) => review.reason === 'other_series' && review.cause.startsWith(`${sourceKey} `) && isOfList(review),
  );
}

/** Any series has a "Chapter 3", but only this one has the same names for most of its chapters. */
function hasKnownChapterNames(entries: readonly Entry[], knownTitles: Acquaintance['chapterTitles']): boolean {
  const listed = new Set(entries.map(({ title }) => title));
  const shared = knownTitles.filter((title): title is string => title !== null && listed.has(title));
  const names = new Set(shared.map((title) => title.replace(/[\d.]/g, '')));
  return names.size >= MIN_CHAPTER_NAMES && names.size > shared.length / 2 && shared.length > knownTitles.length / 2;
}

function keyOfName(name: string): string {
  const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');
  return lettersOf(foldText(name).replace(ADDITIONS, '')) || lettersOf(foldText(name));
}
