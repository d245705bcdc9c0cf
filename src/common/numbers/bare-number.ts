import { startsWithAmount } from './labels.js';
import type { Mention } from './mentions.js';
import { SERIES_MARK, type SeriesNames } from './series-names.js';
import { mentionsSideStory } from './side-stories.js';

/** A `likely` number gives way to one that the URL states. */
export type Confidence = 'sure' | 'likely';

const YEAR_OR_ID = /^(?:(?:19|20)\d\d(?!\d)|[1-9]\d{4}|\d{6})/;
const DATE_TIME_OR_WORD = /^(?:[/:]\d|(?!\.?(?:end|fin)\b)[a-z]|-\p{L})/u;
const BRACKETED = /[([{【][^)\]}】]*[)\]}】]/g;
const OPEN_BRACKET = /[([{【][^)\]}】]*$/;
const PHRASE_END = /^(?:$| ?[^\p{L}\p{N} ])/u;

/**
 * How far to trust a number that no chapter word labels, going by where it stands. Null if it is something else.
 * `earlierWords` is the text before it, less other numbers and their labels.
 */
export function judgeBareNumber(mention: Mention, earlierWords: string, series: SeriesNames): Confidence | null {
  const { digits, before, after } = mention;
  if (mentionsSideStory(earlierWords)) return null;

  const words = earlierWords.replace(BRACKETED, ' ').match(/[\p{L}\p{M}]+/gu) ?? [];
  if (mention.kind === 'instalment') {
    if (words.length === 0) return 'sure';
    return continuesPhrase(mention) ? null : 'likely';
  }
  if (YEAR_OR_ID.test(digits) || DATE_TIME_OR_WORD.test(after) || /(?:[a-z/]|\d:)$/.test(before)) return null;
  if (OPEN_BRACKET.test(before)) return words.length === 0 && isBracketedCount(mention) ? 'likely' : null;

  const looksNumbered = /^0\d|\.\d/.test(digits);
  if (startsWithAmount(after) && !looksNumbered) return null;

  const endsPhrase = PHRASE_END.test(after);
  if (words.length > 0) {
    // A series may have its own word for a chapter. More words make a sentence, or another name of the series.
    const followsOneWord = words.length === 1 && endsPhrase && !isSequelName(mention);
    return (looksNumbered || followsOneWord) && !series.holdsNumber(digits) ? 'likely' : null;
  }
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

/** In "Apartment No. 5" the label is part of a name. */
function continuesPhrase({ prefix, gap }: Mention): boolean {
  return prefix !== '' && !prefix.startsWith('#') && /\p{L} $/u.test(gap);
}

/** "Halloween 2" is more often the second of its name than chapter 2. */
function isSequelName({ digits, after }: Mention): boolean {
  return digits.length === 1 && after === '';
}
