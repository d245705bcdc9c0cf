import { foldText } from './fold-text.js';
import { SeriesNames } from './series-names.js';
import { readTitle, type TitleReading } from './title-number.js';
import { readUrlNumber } from './url-number.js';
import { type ChapterNumber, toChapterNumber, withoutFloatNoise } from './written-number.js';

export type { ChapterNumber };

export interface ChapterClues {
  /** The source's own number field. */
  field?: string | null;
  title?: string | null;
  url?: string | null;
  /** The series' titles and its URL slug. A number in them is not the chapter's. */
  seriesNames?: readonly string[];
  /** The title is only the chapter's name ("100 Nights"), so a number in it counts only with a chapter word. */
  titleIsName?: boolean;
}

const PLAIN_FIELD = /^(\d+)(?:\.(\d+))?([a-z])?$/;

/**
 * The chapter's number, from the source's own field, else the title, else the URL.
 * Null when in doubt, as a wrong number is worse than none, and for an entry that spans several chapters.
 */
export function readChapterNumber(clues: ChapterClues): ChapterNumber | null {
  const fieldText = withoutFloatNoise(foldText(clues.field ?? ''));
  const [, whole, fraction, letter] = PLAIN_FIELD.exec(fieldText) ?? [];
  const plainField = whole === undefined ? null : toChapterNumber(whole, fraction, letter);
  if (plainField) return plainField;

  const series = new SeriesNames(clues.seriesNames ?? []);
  const field = readTitle(fieldText, series);
  if (field.basis === 'stated' || (field.basis === 'sure' && field.number !== null)) return singleNumber(field);

  const title = readTitle(series.mask(foldText(clues.title ?? '').replaceAll('_', ' ')), series);
  const isSure = title.basis === 'sure' && !clues.titleIsName;
  if (title.basis === 'stated' || (isSure && title.pair.length === 0)) return singleNumber(title);

  const fromUrl = readUrlNumber(withoutNameStart(clues.url ?? '', title), series, title.namesVolume);
  const ofPair = title.pair.find(({ value }) => Math.floor(value) === Math.floor(fromUrl?.value ?? NaN));
  if (ofPair && !clues.titleIsName) return ofPair;
  if (isSure) return singleNumber(title);

  const titled = clues.titleIsName ? null : singleNumber(title);
  // A URL may drop the fraction that the title has.
  if (titled && fromUrl?.value === Math.floor(titled.value)) return titled;
  // Sites put side stories under the usual slug, so "Extra 2" at `chapter-2` is still not chapter 2.
  if (fromUrl && ![...field.sideCounts, ...title.sideCounts].includes(fromUrl.value)) return fromUrl;

  return titled;
}

/** The slug of "12 - 3 Wishes" would be read as 12.3. */
function withoutNameStart(url: string, { pair: [first, second] }: TitleReading): string {
  return first && second ? url.replace(`${first.written}-${second.written}-`, `${first.written}-`) : url;
}

function singleNumber({ number }: TitleReading): ChapterNumber | null {
  return number === 'range' ? null : number;
}
