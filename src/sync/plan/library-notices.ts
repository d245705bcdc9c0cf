import { ascending, groupBy } from '../../common/lists.js';
import type { Notice } from '../../model/notice.js';
import { describeRanges, toRanges } from '../../chapter-numbers/ranges.js';
import type { LibraryChapter } from '../../library/library.js';

const MAX_COPIES_NAMED = 5;

export function noticesOfDoubles(chapters: readonly LibraryChapter[]): Notice[] {
  const copies = groupBy(chapters, ({ number }) => number);
  return ascending(copies.keys()).flatMap((number): Notice[] => {
    const ids = copies.get(number)?.map(({ id }) => id) ?? [];
    if (ids.length < 2) return [];
    const named = ids.slice(0, MAX_COPIES_NAMED).join(', ');
    const message = `The library holds chapter ${number} ${ids.length} times: ${named}.`;
    return [{ kind: 'duplicate_in_library', message }];
  });
}

export function noticesOfRemoved(numbers: number[]): Notice[] {
  if (numbers.length === 0) return [];
  const message = `The library has chapter ${describeRanges(toRanges(numbers))}, which no source lists.`;
  return [{ kind: 'removed_at_source', message }];
}
