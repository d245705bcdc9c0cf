import { groupBy } from '../../common/lists.js';
import { sameUrlKey } from '../../common/urls.js';
import type { Move } from '../../library/library.js';
import type { Notice } from '../../model/notice.js';
import type { Binding, ChapterRecord } from '../store/chapter-record.entity.js';
import { describeEntry } from './entries.js';
import { following } from './following.js';
import { bindingsOf } from './known-entries.js';
import { noticeOfMisnumbered } from './number-notices.js';
import { type Displaced, isUndone, type Pinned } from './pinning.js';
import type { WeighedSource } from './source-weigher.js';

export interface MovePlan {
  /** Files that we wrote, and that are to follow their entries. */
  moves: Move[];
  /** The new bindings of the entries that they follow, by the number that each file leaves. */
  rebindings: Map<number, Binding[]>;
  /** What the operator must remove, since it cannot be moved. */
  notices: Notice[];
  /** Overridden entries whose copy stays behind, by their keys: they are fetched anew under this number. */
  released: Map<string, number>;
}

/** What to do about the chapters that the operator has given other numbers. `ours` are the files that can be moved. */
export function planMoves(
  sources: readonly WeighedSource[],
  ours: readonly ChapterRecord[],
  inLibrary: ReadonlyMap<number, string>,
): MovePlan {
  const reruled = sources.flatMap((source) => source.reruled);
  const isOurs = new Set(ours.map(({ number }) => number));
  // An override is about one entry, and an option about whichever copy of that chapter the library has.
  const isOwnCopy = (displaced: Displaced): boolean =>
    isOurs.has(displaced.known.record.number) &&
    (isPublishedFrom(displaced) || !(displaced.entry.isOverridden || isUndone(displaced)));
  const wishes = [
    ...reruled
      .filter(isOwnCopy)
      .sort((a, b) => Number(isPublishedFrom(b)) - Number(isPublishedFrom(a)))
      .map(({ known: { record }, wanted }) => toMove(record, wanted)),
    ...movesAlong(
      sources.find(({ isFallback }) => !isFallback),
      ours,
    ),
  ];
  const firstOfEach = (moves: Move[], key: 'from' | 'to'): Move[] =>
    [...groupBy(moves, (move) => move[key]).values()].map(([first]) => first);
  let moves = firstOfEach(firstOfEach(wishes, 'from'), 'to').sort((a, b) => a.from - b.from);
  // A file can take the place only of one that moves too.
  for (let count = -1; count !== moves.length;) {
    count = moves.length;
    const vacated = new Set(moves.map(({ from }) => from));
    moves = moves.filter(({ to }) => !inLibrary.has(to) || vacated.has(to));
  }

  const moving = new Set(moves.map(({ from }) => from));
  const left = reruled.filter((displaced) => {
    const {
      entry,
      known: { record },
    } = displaced;
    const isOtherEntrysCopy =
      record.publishedUrl !== null && !isPublishedFrom(displaced) && !entry.isOverridden && isUndone(displaced);
    return !moving.has(record.number) && !isOtherEntrysCopy;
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
  const byNumber = groupBy(reruled, ({ known }) => known.record.number);
  const overridden = left.filter((displaced) => displaced.entry.isOverridden && !isOwnCopy(displaced));
  const rebindings = new Map(
    moves.map(({ from, to }) => [
      from,
      (byNumber.get(from) ?? []).filter(({ wanted }) => wanted === to).map(({ fresh }) => fresh),
    ]),
  );
  return { moves, rebindings, notices, released: new Map(overridden.map(({ entry, wanted }) => [entry.key, wanted])) };
}

/** Extras, and what came from a fallback or is listed no more, keep their distance from the chapter before them. */
function movesAlong(first: Pinned | undefined, ours: readonly ChapterRecord[]): Move[] {
  const byOption = first?.reruled.filter((one) => !one.entry.isOverridden && !isUndone(one)) ?? [];
  if (!first || byOption.length === 0) return [];
  const anchors = [
    ...byOption.map(({ known, wanted }) => ({ at: known.record.number, given: wanted })),
    ...first.anchors.map(({ given }) => ({ at: given, given })),
  ];
  const [follow, anchored] = [following(anchors), new Set(anchors.map(({ at }) => at))];
  const hasOwnNumber = ({ number, bindings }: ChapterRecord): boolean =>
    anchored.has(number) || bindings.some(({ rule }) => rule?.startsWith('override'));
  return ours.flatMap((record) => {
    const to = hasOwnNumber(record) ? null : follow(record.number);
    return to === null || to === record.number ? [] : [toMove(record, to)];
  });
}

function isPublishedFrom({ entry, known: { record } }: Displaced): boolean {
  return record.publishedUrl !== null && sameUrlKey(record.publishedUrl) === entry.key;
}

function toMove({ publishedUrl, number }: ChapterRecord, to: number): Move {
  return { url: publishedUrl ?? '', from: number, to };
}

/** The options may change again before a scan is stored, and the next must know which ones moved the file. */
export function withRebindings(record: ChapterRecord, rebindings: readonly Binding[]): Binding[] {
  return bindingsOf(record).map((binding) => ({
    ...binding,
    afterMove: rebindings.find(({ url }) => sameUrlKey(url) === sameUrlKey(binding.url)),
  }));
}

/** The records of the files that move, under their new numbers. What only moved along is bound as the next scan finds it. */
export function movedRecords(records: readonly ChapterRecord[], moves: readonly Move[]): ChapterRecord[] {
  const targets = new Map(moves.map(({ from, to }) => [from, to]));
  return records.flatMap((record) => {
    const number = targets.get(record.number);
    if (number === undefined) return [];
    const bindings = bindingsOf(record).map((binding) => binding.afterMove ?? { ...binding, rule: null });
    return [{ ...record, number, bindings, libraryId: null, seenAt: null, movingTo: null }];
  });
}
