import type { Reader } from '../database/reader.js';
import { allOf, sql, type Sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { above, below, type Slice } from '../database/where.js';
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

  async newestFirst(reader: Reader, filter: EntryFilter, slice: Slice): Promise<Entry[]> {
    const { key, where, afterId } = walkOf(filter);
    const entries = await reader.find(Entry, where, { orderBy: [`${key} DESC`, 'id DESC'], ...slice });
    return entries.filter(({ id }) => id > afterId);
  },

  count(reader: Reader, filter: EntryFilter): Promise<number> {
    const { afterId, endId } = spanOf(filter);
    return reader.count(Entry, [valuesOf(filter), { id: above(afterId) }, { id: below(endId) }]);
  },

  async countUpTo(reader: Reader, filter: EntryFilter, limit: number): Promise<number> {
    const { key, where, afterId } = walkOf(filter);
    const newest = sql`SELECT id FROM history WHERE ${where} ORDER BY ${COLUMNS[key]} DESC, id DESC LIMIT ${limit}`;
    const [row] = await reader.rows<{ count: number }>(
      sql`SELECT COUNT(*) AS count FROM (${newest}) AS newest WHERE id > ${afterId}`,
    );
    return row?.count ?? 0;
  },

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

  removeSteps: (tx: Transaction, mangaId: string, chapterNumber: number): Promise<number> =>
    tx.removeWhere(ChapterStep, { mangaId, chapterNumber }),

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

const COLUMNS = { mangaId: sql`manga_id`, type: sql`type`, actor: sql`actor`, bulkId: sql`bulk_id` };
const ABOVE_EVERY_ID = 'g';

interface Walk {
  /** The last column before the id, in the index that fits the filter. */
  key: keyof typeof COLUMNS;
  where: Sql;
  /** Applied after the limit, since PostgreSQL would not stop its walk there. */
  afterId: string;
}

/**
 * The key is given as a range, and is part of the order, so that only its index can serve. Given an equality, PostgreSQL
 * takes the values to be spread evenly, and walks back through all ids to one that was common long ago.
 */
function walkOf(filter: EntryFilter): Walk {
  const values = valuesOf(filter);
  const { afterId, endId } = spanOf(filter);
  const given = (['mangaId', 'type', 'actor', 'bulkId'] as const).filter((name) => values[name] !== undefined);
  const [key = 'bulkId', ...others] = given;
  const column = COLUMNS[key];
  // A series has few entries, so its index needs no forcing, and the others are only kept from the planner.
  const isOfSeries = key === 'mangaId';
  const where = allOf(
    isOfSeries
      ? sql`${column} = ${values[key]} AND id < ${endId}`
      : sql`${column} >= ${values[key]} AND (${column}, id) <= (${values[key]}, ${endId}) AND id <> ${endId}`,
    ...others.map((name) => sql`${COLUMNS[name]} ${isOfSeries ? sql`|| ''` : sql``} = ${values[name]}`),
  );
  return { key, where, afterId };
}

/** A series' own history shows the parts of bulk changes, and every other list their one entry. */
function valuesOf({ mangaId, type, actor, bulkId }: EntryFilter): Pick<EntryFilter, Walk['key']> {
  return { mangaId, type, actor, bulkId: bulkId ?? (mangaId ? undefined : NO_BULK) };
}

/** One bound at each end, since SQLite starts at only one of two. */
function spanOf({ sinceMs, untilMs, beforeId }: EntryFilter): { afterId: string; endId: string } {
  const untilId = untilMs === undefined ? ABOVE_EVERY_ID : firstIdAt(untilMs + 1);
  return {
    afterId: sinceMs === undefined ? '' : firstIdAt(sinceMs),
    endId: beforeId !== undefined && beforeId < untilId ? beforeId : untilId,
  };
}
