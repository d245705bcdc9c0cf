import type { WrittenDay } from './calendar.js';
import { monthNamed, wordsOf } from './month-names.js';

const TIME_OF_DAY = /\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\b)?(?: ?(?:gmt|utc)?[+-]\d\d:?\d\d)?/g;
const JOINING_WORDS = new Set(['st', 'nd', 'rd', 'th', 'er', 'o', 'of', 'de', 'del', 'at', 'on', 'le', 'el']);
const LONGEST_NAME_WORDS = 3;

/** A day whose month is a word, in any order: "February 15, 2026", "15 de febrero de 2026". `text` is folded. */
export function readNamedDay(text: string): WrittenDay | null {
  const words = wordsOf(text.replace(TIME_OF_DAY, ' '));
  const found = findMonth(words);
  if (!found) return null;
  const numbers = words.filter(isNumber);
  const fullYear = numbers.find((number) => number.length === 4);
  const [day, shortYear, ...rest] = numbers.filter((number) => number !== fullYear);
  if (day === undefined || day.length > 2 || rest.length > 0) return null;
  if (fullYear) return shortYear ? null : { year: Number(fullYear), month: found.month, day: Number(day) };

  // Without a full year, any stray word is a doubt: "2 moons ago" is not the second of agosto.
  const otherWords = words.filter((word) => !isNumber(word) && !JOINING_WORDS.has(word));
  if (otherWords.length > found.wordCount || (shortYear && shortYear.length !== 2)) return null;
  return { year: shortYear ? Number(shortYear) : undefined, month: found.month, day: Number(day) };
}

/** The last name counts, since a weekday comes first and may look like a month, as "mar" for martes does. */
function findMonth(words: readonly string[]): { month: number; wordCount: number } | null {
  for (let end = words.length; end > 0; end--) {
    for (let wordCount = Math.min(LONGEST_NAME_WORDS, end); wordCount > 0; wordCount--) {
      const month = monthNamed(words.slice(end - wordCount, end).join(' '));
      if (month) return { month, wordCount };
    }
  }
  return null;
}

function isNumber(word: string): boolean {
  return /^\d/.test(word);
}
