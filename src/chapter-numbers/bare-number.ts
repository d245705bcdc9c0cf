import { startsWithAmount } from './labels.js';
import type { Mention } from './mentions.js';
import { SERIES_MARK, type SeriesNames } from './series-names.js';
import { COUNTER_MARK } from './shorthand.js';
import { mentionsSideStory } from './side-stories.js';

/** A `likely` number gives way to one that the URL states. */
export type Confidence = 'sure' | 'likely';

const YEAR_OR_ID = /^(?:(?:19|20)\d\d(?!\d)|[1-9]\d{4}|\d{6})/;
const DATE_TIME_OR_WORD = /^(?:[/:]\d|(?!\.?(?:end|fin)\b)[a-z]|-\p{L})/u;
const BRACKETED = /[([{【][^)\]}】]*[)\]}】]/g;
export const OPEN_BRACKET = /[([{【][^)\]}】]*$/;
const NUMBERED_SERIES = new RegExp(String.raw`^[. -]+${SERIES_MARK} #?\d`);
const MAX_PARTS = 4;
const PHRASE_END = /^(?:$| ?[^\p{L}\p{N} ])/u;

/**
 * How far to trust a number that no chapter word labels, going by where it stands. Null if it is something else.
 * `earlierWords` is the text before it, less other numbers and their labels.
 */
export function judgeBareNumber(
  mention: Mention,
  earlierWords: string,
  series: SeriesNames,
): Confidence | 'ambiguous' | null {
  const { digits, before, after } = mention;
  if (mentionsSideStory(earlierWords)) return null;

  const words = earlierWords.replace(BRACKETED, ' ').match(/[\p{L}\p{M}]+/gu) ?? [];
  if (mention.kind === 'instalment') {
    if (YEAR_OR_ID.test(digits) && mentionsSideStory(after)) return null;
    if (mention.prefix === COUNTER_MARK) return 'likely';
    if (words.length === 0) return 'sure';
    return continuesPhrase(mention) ? null : 'likely';
  }
  if (YEAR_OR_ID.test(digits) || DATE_TIME_OR_WORD.test(after) || /(?:[a-z/]|\d:)$/.test(before)) return null;
  // "1. <Series> #2" has a place in a reading order before it.
  if (before === '' && NUMBERED_SERIES.test(after)) return null;
  if (OPEN_BRACKET.test(before)) {
    const isCount = words.length === 0 && isBracketedCount(mention);
    return isCount || (closesTitle(mention, words.length > 0) && !series.holdsNumber(digits)) ? 'likely' : null;
  }

  // "03 - 019" is a volume and its chapter.
  if ((/^ - (0\d+)(?![\d\p{L}])/u.exec(after)?.[1]?.length ?? 0) > digits.length) return null;

  const looksNumbered = /^0\d|\.\d/.test(digits);
  if (startsWithAmount(after) && !looksNumbered) return null;

  const endsPhrase = PHRASE_END.test(after);
  if (words.length > 0) {
    // A series may have its own word for a chapter. More words make a sentence, or another name of the series.
    const followsOneWord = words.length === 1 && (endsPhrase || /^\p{L}+\.$/u.test(before)) && !isSequelName(mention);
    return (looksNumbered || followsOneWord) && !series.holdsNumber(digits) ? 'likely' : null;
  }
  // "3 - 19 Rain" may be chapter 19 of volume 3, or chapter 3 called "19 Rain". Only the URL can tell.
  if (opensPair(mention)) return (numberAfterDash(after) ?? 0) < Number(digits) ? 'likely' : 'ambiguous';
  if (endsPhrase || looksNumbered) return 'sure';

  const opensText = before === '' || before.trim() === SERIES_MARK;
  const repeatsSeries = before === '' && series.holdsNumber(digits);
  const isAmount = digits.includes(',');
  return opensText && !repeatsSeries && !isAmount && !mentionsSideStory(after) ? 'likely' : null;
}

/** "[12] Rain" and "(2 of 3)", but not the "(2)" that marks a copy. */
function isBracketedCount({ before, after }: Mention): boolean {
  return /^ of \d/.test(after) || (before.length === 1 && /^[)\]】]/.test(after));
}

/** "Rain [7]" and "Rain (12)". After a name, a low number says which part of it this is. */
function closesTitle({ digits, before, after }: Mention, followsName: boolean): boolean {
  const isAlone = /^[^\d]*[([【] ?$/.test(before) && /^ ?[)\]】]$/.test(after);
  return isAlone && (!followsName || digits.length > 1 || Number(digits) > MAX_PARTS);
}

/** Whether the text opens with this plain number, a dash and another. */
export function opensPair({ digits, before, after }: Mention): boolean {
  return /^[1-9]\d*$/.test(digits) && before.replace(SERIES_MARK, '').trim() === '' && numberAfterDash(after) !== null;
}

/** Null if there is none, or it is plainly the start of a name: an amount, an ordinal or a year. */
function numberAfterDash(after: string): number | null {
  const [, digits, rest = ''] = /^ [-/] (\d+(?:\.\d+)?)(?![\d\p{L}])(.*)/u.exec(after) ?? [];
  return digits === undefined || YEAR_OR_ID.test(digits) || startsWithAmount(rest) ? null : Number(digits);
}

/** In "Apartment No. 5" the label is part of a name. */
function continuesPhrase({ prefix, gap }: Mention): boolean {
  return prefix !== '' && !prefix.startsWith('#') && /\p{L} $/u.test(gap);
}

/** "Halloween 2" is more often the second of its name than chapter 2. */
function isSequelName({ digits, before, after }: Mention): boolean {
  return digits.length === 1 && after === '' && !before.endsWith('.');
}
