import { distinct } from '../../common/lists.js';
import { searchKey } from '../../common/text/text.js';
import { compareSigns } from '../../library/folder/title-signs.js';
import { type Name, OF_ANOTHER_WORK } from './read-name.js';

const FILLERS = new Set(['the', 'a', 'an', 'of', 'and']);

/** Whether a source's title is this name, apart from case, accents, punctuation and a year. */
export function isSameName(name: Name, title: string): boolean {
  return readingsOf(title).some((own) => {
    const key = keyOf(own);
    return name.readings.some((reading) => keyOf(reading) === key && compareSigns(reading, own) === 'same');
  });
}

/** Catalogues tell namesakes apart by an author in brackets. */
export function isNamesake(name: Name, title: string): boolean {
  const [, bare, addition = ''] = /^(.+?)\s*\(([^()]+)\)$/.exec(title) ?? [];
  return bare !== undefined && !OF_ANOTHER_WORK.test(addition) && isSameName(name, bare);
}

/** Whether the name is the title with more words after it, or with another edition's in brackets. */
export function isSequelName(name: Name, title: string): boolean {
  const [words, ofTitle] = [wordsOf(name.readings.at(-1) ?? ''), wordsOf(title)];
  const beginsAlike = ofTitle.every((word, index) => word === words[index]);
  if (!beginsAlike || ofTitle.length === 0) return false;
  return wordsOf(name.core).length > ofTitle.length || OF_ANOTHER_WORK.test(words.slice(ofTitle.length).join(' '));
}

/** From 0, for no word in common, to 1 for the same words. */
export function likenessOf({ core }: Name, title: string): number {
  if (keyOf(core) === keyOf(title)) return 1;
  const [own, other] = [tokensOf(core), tokensOf(title)];
  const shared = [...own].filter((token) => other.has(token)).length;
  // A title that goes on after the name is nearer to it than its length suggests.
  return shared === 0 ? 0 : (shared / own.size + shared / other.size) / 2;
}

/** A source's brackets are a part of its title, unless they hold only a year or a word such as "Official". */
function readingsOf(title: string): string[] {
  const addition = /\s*[([](?:(?:19|20)\d\d|official|manga|manhwa|manhua)[)\]]$/i;
  return distinct([title, title.replace(addition, '') || title]);
}

function wordsOf(text: string): string[] {
  const plain = searchKey(text).replaceAll('&', ' and ').replaceAll('×', ' x ').replaceAll("'", '');
  return plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

function keyOf(text: string): string {
  return wordsOf(text).join('') || searchKey(text);
}

/** Scripts without spaces are compared by their characters. */
function tokensOf(text: string): Set<string> {
  const words = wordsOf(text).flatMap((word) => word.split(/(\p{sc=Han}|\p{sc=Hiragana}|\p{sc=Katakana})/u));
  const telling = words.filter((word) => word !== '' && !FILLERS.has(word));
  return new Set(telling.length > 0 ? telling : words);
}
