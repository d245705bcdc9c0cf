import type { Mention } from './mentions.js';
import { parseRange, type Range } from './ranges.js';

/** What a file of several chapters says that it holds. */
export interface VolumeContents {
  chapters: Range[];
  volumes: Range[];
}

const NUMBER = String.raw`(\d+(?:\.\d+)?)`;
const SPAN_END = new RegExp(String.raw`^(?: ?[~-] ?(?:\p{L}{1,10}\.? ?|#)?| (?:to|al|bis) )${NUMBER}`, 'u');
const LIST_ITEM = new RegExp(String.raw`(?: ?[&+,] ?| (?:and|y|et|dan) )${NUMBER}(?![\d~-])`, 'guy');
const YEAR = /^(?:19|20)\d\d(?!\d)/;

/** The numbers that a mention stands for: all from 1 to 8 for "1-8", but only two for "1 & 8". */
export function rangesOf({ number, digits, after }: Mention): Range[] {
  if (number === null || YEAR.test(digits)) return [];
  if (number !== 'range') return [[number.value, number.value]];
  const spanEnd = SPAN_END.exec(after)?.[1];
  const listed = [...after.matchAll(LIST_ITEM)].map(([, item]) => item);
  const written = spanEnd && !/[,-]/.test(digits) ? [`${digits}-${spanEnd}`] : [...digits.split(','), ...listed];
  return written.map(parseRange).filter((range) => range !== null);
}
