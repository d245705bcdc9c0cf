import { foldText } from '../../chapter-numbers/fold-text.js';

const LANGUAGES = 'en es pt fr de it nl pl ro tr id ms fil ru uk ar ar-SY th hi'.split(' ');
const STYLES: Intl.DateTimeFormatOptions[] = [
  { month: 'long' },
  { month: 'short' },
  // Beside a day, Slavic names take another ending.
  { month: 'long', day: 'numeric' },
  { month: 'short', day: 'numeric' },
];
/** WordPress spells these out, where the runtime's locale data has digits. */
const VIETNAMESE = 'mot,hai,ba,tu,nam,sau,bay,tam,chin,muoi,muoi mot,muoi hai'.split(',');
const OTHER_SPELLINGS = { sept: 9, setiembre: 9, pebruari: 2, nopember: 11, agt: 8, agst: 8, mrz: 3, fevr: 2 };

let monthsByName: Map<string, number> | undefined;

/** The words of a folded text, and its numbers. Full stops join, for abbreviations such as the Thai ก.พ. */
export function wordsOf(text: string): string[] {
  return text.replace(/(?<=[\u0e00-\u0e7f])\./g, '').match(/\d+|\p{L}[\p{L}\p{M}]*/gu) ?? [];
}

/** The month, from 1, that `name` stands for: folded words joined by spaces. */
export function monthNamed(name: string): number | undefined {
  // Asking the runtime for every language takes a moment, so it waits for the first date that needs it.
  monthsByName ??= collectNames();
  return monthsByName.get(name);
}

function collectNames(): Map<string, number> {
  const names = new Map(Object.entries(OTHER_SPELLINGS));
  for (const [index, name] of VIETNAMESE.entries()) names.set(`thang ${name}`, index + 1);
  for (const language of LANGUAGES) {
    for (const style of STYLES) {
      const format = new Intl.DateTimeFormat(language, { ...style, calendar: 'gregory', timeZone: 'UTC' });
      for (let month = 1; month <= 12; month++) {
        const parts = format.formatToParts(Date.UTC(2001, month - 1, 15));
        const name = wordsOf(foldText(parts.find(({ type }) => type === 'month')?.value ?? '')).join(' ');
        if (/^\D+$/.test(name) && !names.has(name)) names.set(name, month);
      }
    }
  }
  return names;
}
