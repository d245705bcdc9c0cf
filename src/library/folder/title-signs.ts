import { foldCase } from '../../common/text/text.js';

/** Symbols, and the punctuation that sequels are named with. */
const SIGN = /[\p{Sm}\p{So}#'’′″†‡]/gu;
/** These join, quote or frame a title, or cannot be in a file name. */
const ORNAMENT = /[~〜∼|<>=™®©]/gu;
const WORDS = /[\p{L}\p{M}\p{N}](?:.*[\p{L}\p{M}\p{N}])?/su;

/** What tells a series from its sequel where their letters are the same. */
interface Signs {
  /** Before the first word and after the last, and each plus that ends a word between. Inside, the rest is decoration. */
  symbols: string;
  /** After the last word. */
  exclamations: number;
}

/** How a name's signs stand to a title's. A name that `lacks` some may be a prequel's, or one that a tool has stripped. */
export function compareSigns(name: string, title: string): 'same' | 'lacks' | 'differs' {
  const [ofName, ofTitle] = [signsOf(name), signsOf(title)];
  // Sites and tools add or drop an exclamation mark freely. "K-On!" and "K-On!!" both keep theirs.
  const isAsLoud = [0, ofTitle.exclamations || 1].includes(ofName.exclamations);
  if (!isAsLoud) return 'differs';
  if (ofName.symbols === ofTitle.symbols) return 'same';
  return ofName.symbols === '' ? 'lacks' : 'differs';
}

/** Kavita ignores all other signs when it groups series by name. */
export function signsKeptByKavita(name: string): string {
  return foldCase(name).replace(/[^+!]/g, '');
}

function signsOf(name: string): Signs {
  const text = foldCase(name.replace(ORNAMENT, '')).replace(/[’′]/g, "'");
  const { 0: words = '', index = 0 } = WORDS.exec(text) ?? {};
  // New folders lose a leading #, and an opening quote makes the last one a quote too.
  const opening = text.slice(0, index).replace(/[#']/g, '');
  const closing = text.slice(index + words.length).replace(/(?:^| )'/.test(text) ? /'/g : /^$/, '');
  const inner = words.match(/(?<=[\p{L}\p{N}])\++(?![\p{L}\p{N}+])/gu) ?? [];
  return {
    symbols: [...(opening.match(SIGN) ?? []), ...inner, ...(closing.match(SIGN) ?? [])].join(''),
    exclamations: closing.split('!').length - 1,
  };
}
