import type { Reader } from '../database/reader.js';
import { sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { above, below, type Slice, type Where } from '../database/where.js';
import type { ChapterIdentity } from '../model/chapter.js';
import type { Pruning } from '../runtime/pruning.js';
import { ChapterStep, Entry, HoldPeriod, NO_BULK, UndoData } from './history.entities.js';
import { firstIdAt } from './ordered-id.js';

export interface EntryFilter {
  mangaId?: string;
  type?: string;
  actor?: string;
  bulkId?: string;
  sinceMs?: number;
  untilMs?: number;
  beforeId?: string;
}

export const historyRepository = {
  byId: (reader: Reader, id: string): Promise<Entry | null> => reader.findOne(Entry, { id }),

  newestFirst: (reader: Reader, filter: EntryFilter, slice: Slice): Promise<Entry[]> =>
    reader.find(Entry, matching(filter), { orderBy: ['id DESC'], ...slice }),

  count: (reader: Reader, filter: EntryFilter): Promise<number> => reader.count(Entry, matching(filter)),

  countUpTo: (reader: Reader, filter: EntryFilter, limit: number): Promise<number> =>
    reader.countUpTo(Entry, matching(filter), limit),

  insert: (tx: Transaction, entry: Entry): Promise<Entry> => tx.insert(Entry, entry),

  /** Stores a bulk's entry, or counts one more part of it. */
  countPart: (tx: Transaction, bulk: Entry): Promise<Entry> =>
    tx.insert(
      Entry,
      bulk,
      sql`ON CONFLICT (id) DO UPDATE SET part_count = history.part_count + 1, can_undo = history.can_undo OR excluded.can_undo`,
    ),

  keepUndoData: (tx: Transaction, id: string, data: object): Promise<UndoData> => tx.insert(UndoData, { id, data }),

  undoDataOf: async (reader: Reader, id: string): Promise<object | undefined> =>
    (await reader.findOne(UndoData, { id }))?.data,

  undoablePartsOf: (reader: Reader, bulkId: string): Promise<string[]> =>
    reader.column(Entry, 'id', { bulkId, canUndo: true }, { orderBy: ['id DESC'] }),

  async noteUndone(tx: Transaction, id: string, undoneAt: string): Promise<void> {
    await tx.changeWhere(Entry, { id }, { undoneAt, canUndo: false });
    await tx.removeWhere(UndoData, { id });
  },

  insertStep: (tx: Transaction, step: ChapterStep): Promise<ChapterStep> => tx.insert(ChapterStep, step),

  stepsOf: (reader: Reader, { mangaId, chapterNumber }: ChapterIdentity): Promise<ChapterStep[]> =>
    reader.find(ChapterStep, { mangaId, chapterNumber }, { orderBy: ['id'] }),

  countSteps: (reader: Reader, { mangaId, chapterNumber }: ChapterIdentity): Promise<number> =>
    reader.count(ChapterStep, { mangaId, chapterNumber }),

  latestPeriod: (reader: Reader, key: string): Promise<HoldPeriod | null> =>
    reader.findOne(HoldPeriod, { key }, { orderBy: ['since DESC'] }),

  savePeriod: (tx: Transaction, period: HoldPeriod): Promise<HoldPeriod> => tx.upsert(HoldPeriod, period),

  periodsWithin: (reader: Reader, keys: readonly string[], fromMs: number, toMs: number): Promise<HoldPeriod[]> =>
    reader.find(HoldPeriod, [{ key: keys, since: below(toMs) }, sql`until IS NULL OR until > ${fromMs}`], {
      orderBy: ['since'],
    }),

  pruneWith(pruning: Pruning, oldestMs: () => number): void {
    pruning.addRows(Entry, () => ({ id: below(firstIdAt(oldestMs())) }));
    pruning.addRows(UndoData, () => ({ id: below(firstIdAt(oldestMs())) }));
    pruning.addRows(ChapterStep, () => ({ at: below(oldestMs()) }));
    pruning.addRows(HoldPeriod, () => ({ until: below(oldestMs()) }));
  },
};

/** A series' own history shows the parts of bulk changes, and every other list their one entry. */
function matching({ mangaId, type, actor, bulkId, sinceMs, untilMs, beforeId }: EntryFilter): Where<Entry> {
  const span = [
    { id: sinceMs === undefined ? undefined : above(firstIdAt(sinceMs)) },
    { id: untilMs === undefined ? undefined : below(firstIdAt(untilMs + 1)) },
    { id: beforeId === undefined ? undefined : below(beforeId) },
  ];
  // Nearly all entries have one type, so it is kept from the planner where another index is narrower.
  const ofType = type === undefined ? {} : (mangaId ?? actor) ? sql`type || '' = ${type}` : { type };
  return [{ mangaId, actor, bulkId: bulkId ?? (mangaId ? undefined : NO_BULK) }, ofType, ...span];
}
