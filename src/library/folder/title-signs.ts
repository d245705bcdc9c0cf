import { foldCase } from '../../common/text/text.js';

/** Symbols, and the punctuation that sequels are named with. */
const SIGN = /[\p{Sm}\p{So}#'″†‡]/gu;
/** These decorate or frame a title, or cannot be in a file name. */
const ORNAMENT = /[~〜∼|<>=™®©♪♫♥♡❤]/gu;
/** Quotes around words, and the apostrophe of "The Sisters'". */
const PLAIN_APOSTROPHES = /(?<=^| )'(.*)'|(?<=\p{L}{2}s)'$/gu;
const WORDS = /[\p{L}\p{M}\p{N}](?:.*[\p{L}\p{M}\p{N}])?/su;
/** As in "Title+ Second Year". Any other sign between words is decoration. */
const PLUS_ENDING_A_WORD = /(?<=[\p{L}\p{N}])\++(?![\p{L}\p{N}+])/gu;

/** How a name's signs stand to a title's. A name that `lacks` some may be a prequel's, or one that a tool has stripped. */
export function compareSigns(name: string, title: string): 'same' | 'lacks' | 'differs' {
  if (foldCase(name).replaceAll(' ', '') === foldCase(title).replaceAll(' ', '')) return 'same';
  const [ofName, ofTitle] = [signsOf(name), signsOf(title)];
  if (ofName === ofTitle) return 'same';
  if (ofName !== '' || (ofTitle.includes('!') && name.includes('!'))) return 'differs';
  // Some tools write an underscore for each sign.
  return name.endsWith('_') ? 'same' : 'lacks';
}

/** Kavita ignores all other signs when it groups series by name. */
export function signsKeptByKavita(name: string): string {
  return foldCase(name).replace(/[^+!]/g, '');
}

/** The signs that may tell a series from its sequel. */
function signsOf(name: string): string {
  const text = foldCase(name.replace(ORNAMENT, '')).replace(/[’′]/g, "'").replace(PLAIN_APOSTROPHES, '$1');
  const { 0: words = '', index = 0 } = WORDS.exec(text) ?? {};
  const [opening, closing] = [text.slice(0, index), text.slice(index + words.length)];
  return [
    // New folders lose a leading #.
    ...(opening.replaceAll('#', '').match(SIGN) ?? []),
    ...(words.match(PLUS_ENDING_A_WORD) ?? []),
    ...(closing.match(SIGN) ?? []),
    // Sites and tools add or drop one exclamation mark freely, but "K-On!!" is not "K-On!".
    ...(closing.match(/!{2,}/g) ?? []),
  ].join('');
}
