import { foldText } from './fold-text.js';
import { labelAtEnd, labelAtStart, namesChapter, unitAtStart } from './labels.js';
import { SPACED_LETTER } from './words.js';

/** Stands where the series' name stood. Folded text holds no control characters, so no input can imitate it. */
export const SERIES_MARK = '\u0001';

const MAX_NAMES = 50;
const NAME_CHARACTERS = /[\p{L}\p{M}\p{N}]/gu;
const LETTER = new RegExp(SPACED_LETTER, 'u');
const CLOSES_BRACKET = /^[^([{【]*[)\]}】]/;
const SLUG_ID = /^\d{4,}-(?=\p{L})/u;

/** Finds a series' names in folded text whatever their punctuation, which slugs and file names change. */
export class SeriesNames {
  private readonly names: readonly string[];
  private readonly keys: readonly string[];

  constructor(names: readonly string[]) {
    this.names = names.slice(0, MAX_NAMES).map(foldText);
    // Some sites put a changing number before the slug.
    const keys = this.names.flatMap((name) => [name, name.replace(SLUG_ID, '')]).map(keyOf);
    this.keys = [...new Set(keys)].filter((key) => key !== '').sort((a, b) => b.length - a.length);
  }

  /** Replaces the first occurrence of each name with SERIES_MARK. A second may be the number: "86 - 86". */
  mask(text: string): string {
    return this.keys.reduce(maskName, text);
  }

  holdsNumber(digits: string): boolean {
    return this.names.some((name) => name.split(/\D+/).includes(digits));
  }
}

function keyOf(text: string): string {
  return text.match(NAME_CHARACTERS)?.join('') ?? '';
}

function maskName(text: string, key: string): string {
  const keyAt = keyOf(text).indexOf(key);
  if (keyAt < 0) return text;

  const offsets = [...text.matchAll(NAME_CHARACTERS)].flatMap(({ 0: character, index }) => {
    return character.length === 1 ? [index] : [index, index + 1];
  });
  const start = offsets[keyAt] ?? 0;
  const end = (offsets[keyAt + key.length - 1] ?? 0) + 1;
  const [before, name, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)];

  if (runsInto(before, name) || runsInto(name, after) || isChapterNumber(before, name, after)) return text;
  const closingSigns = /^[!?.)\]]+(?!\d)/.exec(after)?.[0] ?? '';
  // A bracket that closes in the name goes with it, or all that follows would seem to be in brackets.
  const lead = CLOSES_BRACKET.test(name + closingSigns) ? before.replace(/[([{【] ?$/, '') : before;
  return lead + SERIES_MARK + after.slice(closingSigns.length);
}

/** Whether the two texts meet inside a word or a number. */
function runsInto(left: string, right: string): boolean {
  const insideNumber = /\d\.?$/.test(left) && /^\.?\d/.test(right);
  return insideNumber || (LETTER.test(left.slice(-1)) && LETTER.test(right.slice(0, 1)));
}

/** A series called "86" has a chapter 86 too. */
function isChapterNumber(before: string, name: string, after: string): boolean {
  if (/^\d/.test(name) && namesChapter(labelAtEnd(before)?.kind)) return true;
  if (!/^[\d.-]+$/.test(name)) return false;
  return /\d-$/.test(before) || namesChapter((unitAtStart(after) ?? labelAtStart(after))?.kind);
}
