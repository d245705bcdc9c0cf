import { groupBy } from '../../common/lists.js';
import { sameUrlKey } from '../../common/urls.js';
import type { Move } from '../../library/library.js';
import type { Notice } from '../../model/notice.js';
import type { ChapterRecord } from '../store/chapter-record.entity.js';
import { describeEntry } from './entries.js';
import { bindingsOf } from './known-entries.js';
import { noticeOfMisnumbered } from './number-notices.js';
import { type Displaced, isUndone, type Pinned } from './pinning.js';

export interface MovePlan {
  /** Files that we wrote, and that are to follow their entries. */
  moves: Move[];
  /** What the operator must remove, since it cannot be moved. */
  notices: Notice[];
  /** Overridden entries whose copy stays behind, by their keys: they are fetched anew under this number. */
  released: Map<string, number>;
}

/** What to do about the chapters that the operator has given other numbers. */
export function planMoves(
  reruled: Pinned['reruled'],
  inLibrary: ReadonlyMap<number, string>,
  keepsBooks: boolean,
): MovePlan {
  const isOwnCopy = ({ entry, known }: Displaced): boolean =>
    keepsBooks && known.record.publishedUrl !== null && sameUrlKey(known.record.publishedUrl) === entry.key;
  let movable = [...groupBy(reruled.filter(isOwnCopy), ({ wanted }) => wanted).values()].map(([first]) => first);
  // A file can take the place only of one that moves too.
  for (let count = -1; count !== movable.length;) {
    count = movable.length;
    const vacated = new Set(movable.map(({ known }) => known.record.number));
    movable = movable.filter(({ wanted }) => !inLibrary.has(wanted) || vacated.has(wanted));
  }
  const moves = movable.map(({ known: { record }, wanted }) => ({
    url: record.publishedUrl ?? '',
    from: record.number,
    to: wanted,
  }));

  const moving = new Set(moves.map(({ from }) => from));
  const left = reruled.filter(({ entry, known: { record } }) => {
    const isOtherEntrysCopy =
      record.publishedUrl !== null && sameUrlKey(record.publishedUrl) !== entry.key && !entry.isOverridden;
    return !moving.has(record.number) && !isOtherEntrysCopy && inLibrary.has(record.number);
  });
  const notices = [...groupBy(left, ({ known }) => known.record.number)].map(([number, [displaced]]) => {
    const { entry, wanted } = displaced;
    if (isUndone(displaced) && inLibrary.has(wanted)) {
      const message = `${describeEntry(entry)} shares the number ${wanted} with another chapter, and is in the library as chapter ${number}.`;
      return { kind: 'duplicate_number' as const, message, chapter_url: entry.url };
    }
    if (!isOwnCopy(displaced)) return noticeOfMisnumbered(entry, number, inLibrary, `is now to be chapter ${wanted}`);
    const message = `${describeEntry(entry)} stays chapter ${number}, since the library has another chapter ${wanted}. Remove "${inLibrary.get(wanted) ?? ''}", or choose a free number.`;
    return { kind: 'misnumbered' as const, message, chapter_url: entry.url };
  });
  const overridden = left.filter((displaced) => displaced.entry.isOverridden && !isOwnCopy(displaced));
  return { moves, notices, released: new Map(overridden.map(({ entry, wanted }) => [entry.key, wanted])) };
}

/** The records of the files that move, under their new numbers. The next scan binds them as it finds them. */
export function movedRecords(records: readonly ChapterRecord[], moves: readonly Move[]): ChapterRecord[] {
  const targets = new Map(moves.map(({ from, to }) => [from, to]));
  return records.flatMap((record) => {
    const number = targets.get(record.number);
    if (number === undefined) return [];
    const bindings = bindingsOf(record).map((binding) => ({ ...binding, rule: null }));
    return [{ ...record, number, bindings, libraryId: null, seenAt: null, movingTo: null }];
  });
}
