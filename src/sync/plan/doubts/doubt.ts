import { describeRanges, toRanges } from '../../../chapter-numbers/ranges.js';
import { distinct } from '../../../common/lists.js';
import { oneLine } from '../../../common/text/text.js';
import { domainOf, sameUrlKey } from '../../../common/urls.js';
import type { ReviewReason } from '../../../model/review.js';
import type { Entry, NumberedEntry } from '../entries.js';

/** A question about some of a source's entries, which are not published until it is settled. */
export interface Doubt {
  reason: ReviewReason;
  /** The same from one scan to the next, for as long as its cause lasts. */
  cause: string;
  message: string;
  entries: NumberedEntry[];
  /** For `renumbered`: what brings the source's new entries in line with the library. */
  offset?: number;
}

/** These are decided for a source as a whole, and the others for each entry. */
export const OF_A_SOURCE: readonly ReviewReason[] = ['numbers_restart', 'renumbered', 'other_series'];

export function describeNumbers(entries: readonly { number: number }[]): string {
  const numbers = distinct(entries.map(({ number }) => number));
  return `${numbers.length === 1 ? 'chapter' : 'chapters'} ${oneLine(describeRanges(toRanges(numbers)), 200)}`;
}

export function sourceOf({ seriesUrl }: Pick<Entry, 'seriesUrl'>): { domain: string; key: string } {
  return { domain: domainOf(seriesUrl), key: sameUrlKey(seriesUrl) };
}
