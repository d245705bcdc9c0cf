import { startsWithAmount } from './labels.js';

const NUMBER_CHAIN = /(\d+)((?:[-_]\d+(?![a-z]{2}|\d))+)/g;
const MAX_RANGE_OF_TWO_DIGITS = 10;

/** Turns a folded slug back into a title: `chapter-7-1-rain` becomes `chapter 7.1 rain`. */
export function slugToTitle(slug: string): string {
  return slug
    .replace(NUMBER_CHAIN, (chain: string, first: string, tail: string, offset: number) => {
      const second = tail.split(/[-_]/)[1] ?? '';
      const followsPoint = /\d\.$/.test(slug.slice(0, offset));
      const joint = followsPoint ? ' ' : jointBetween(first, second, slug.slice(offset + chain.length));
      return first + joint + second;
    })
    .replace(/[-_+ ]+/g, ' ')
    .trim();
}

/** A slug has one sign for the decimal point, the range and the space. */
function jointBetween(first: string, second: string, rest: string): '.' | '~' | ' ' {
  if (startsWithAmount(rest.replace(/^_+/, ' '))) return ' ';
  if (second.length === 1) return '.';

  const span = Number(second) - Number(first);
  if (second.length === 2) {
    const isRange = span === 1 || (first.length === 2 && span > 0 && span <= MAX_RANGE_OF_TWO_DIGITS);
    return isRange ? '~' : '.';
  }
  const couldEndRange = second.length === 3 || second.length === first.length;
  return span === 1 || (couldEndRange && span > 0 && rest === '') ? '~' : ' ';
}
