import { isDeepStrictEqual } from 'node:util';
import type { Reader } from '../../database/reader.js';
import { sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { above, atMost, below, not } from '../../database/where.js';
import type { LibraryChapter, Move } from '../../library/library.js';
import type { Candidate, ChapterIdentity } from '../../model/chapter.js';
import { type MovePlan, movedRecords, withRebindings } from '../plan/moves.js';
import { withNumbersAccepted } from '../plan/pinning.js';
import type { ChapterPlan } from '../plan/plan.js';
import { recordsAfter } from '../plan/records-after.js';
import { blankRecord, ChapterRecord } from './chapter-record.entity.js';
import type { Task } from './task.entity.js';

export const chapterQueries = {
  /** Lowest number first. */
  ofSeries: (reader: Reader, mangaId: string): Promise<ChapterRecord[]> =>
    reader.find(ChapterRecord, { mangaId }, { orderBy: ['number'] }),

  find: (reader: Reader, { mangaId, chapterNumber }: ChapterIdentity): Promise<ChapterRecord | null> =>
    reader.findOne(ChapterRecord, { mangaId, number: chapterNumber }),

  /** The whole-numbered ones, nearest first. */
  async before(reader: Reader, { mangaId, chapterNumber }: ChapterIdentity, limit: number): Promise<ChapterRecord[]> {
    const earlier = await reader.find(
      ChapterRecord,
      { mangaId, number: below(chapterNumber) },
      { orderBy: ['number DESC'], limit: 3 * limit },
    );
    return earlier.filter(({ number }) => Number.isInteger(number)).slice(0, limit);
  },

  async begunMoves(reader: Reader, mangaId: string): Promise<Move[]> {
    const records = await reader.find(ChapterRecord, { mangaId, movingTo: not(null) }, { orderBy: ['number'] });
    return records.map(({ number, movingTo, publishedUrl }) => ({
      url: publishedUrl ?? '',
      from: number,
      to: movingTo ?? number,
    }));
  },

  async inLibrary(reader: Reader, mangaId: string): Promise<LibraryChapter[]> {
    return reader.rows(sql`
    SELECT number, library_id AS id FROM chapters WHERE manga_id = ${mangaId} AND in_library = TRUE AND library_id IS NOT NULL`);
  },

  /** The library's chapters up to this one, nearest first. */
  inLibraryUpTo: (
    reader: Reader,
    { mangaId, chapterNumber }: ChapterIdentity,
    limit: number,
  ): Promise<ChapterRecord[]> =>
    reader.find(
      ChapterRecord,
      { mangaId, inLibrary: true, number: atMost(chapterNumber) },
      { orderBy: ['number DESC'], limit },
    ),

  /** Of the entries that were too short, unless their chapter has arrived from elsewhere. */
  async shortUrls(reader: Reader, mangaId: string): Promise<string[]> {
    const records = await reader.find(ChapterRecord, [
      { mangaId },
      sql`short_entries <> '{}' AND (in_library = FALSE OR newer IS NOT NULL)`,
    ]);
    return records.flatMap(({ shortEntries }) => Object.keys(shortEntries));
  },

  any: (reader: Reader): Promise<boolean> => reader.exists(ChapterRecord),

  listedButAbsent: (reader: Reader, mangaId: string): Promise<ChapterRecord[]> =>
    reader.find(ChapterRecord, { mangaId, isListed: true, inLibrary: false }),

  /** The latest first. */
  async releaseTimes(reader: Reader, mangaId: string, limit: number): Promise<number[]> {
    const rows = await reader.rows<{ released_at: string }>(sql`
      SELECT released_at FROM chapters WHERE manga_id = ${mangaId} AND released_at IS NOT NULL
      ORDER BY released_at DESC LIMIT ${limit}`);
    return rows.map((row) => Date.parse(row.released_at));
  },

  async publishedSince(
    reader: Reader,
    mangaId: string,
    since: string,
  ): Promise<{ count: number; firstAt: string | null }> {
    const recent = { mangaId, publishedAt: above(since) };
    return {
      count: await reader.count(ChapterRecord, recent),
      firstAt: await reader.min(ChapterRecord, 'publishedAt', recent),
    };
  },
};

export const chapterRepository = {
  ...chapterQueries,

  /** Notes that a task's chapter is in the library. Gives its record as it was. */
  async recordArrival(
    tx: Transaction,
    task: Task,
    candidate: Candidate,
    libraryId: string,
    at: string,
  ): Promise<ChapterRecord> {
    const before = (await chapterQueries.find(tx, task)) ?? blankRecord(task.mangaId, task.chapterNumber);
    const { url, title, releasedAt, groups } = candidate;
    const published = task.status === 'completed' && {
      publishedAt: at,
      publishedUrl: url,
      title,
      releasedAt,
      groups,
      pageCount: task.pageCount,
      newer: null,
    };
    await tx.upsert(ChapterRecord, { ...before, ...published, inLibrary: true, libraryId, seenAt: at, withheld: null });
    return before;
  },

  /** Brings a series' records in line with a scan, writing only those that change. Gives the new releases' numbers. */
  async recordScan(
    tx: Transaction,
    mangaId: string,
    plan: ChapterPlan,
    records: ChapterRecord[],
    pageCounts: ReadonlyMap<string, number> = new Map(),
  ): Promise<Set<number>> {
    const known = new Map(records.map((record) => [record.number, record]));
    const after = recordsAfter(mangaId, plan, records, pageCounts);
    for (const record of after) {
      const isEmpty = !record.isListed && !record.inLibrary && record.publishedAt === null;
      if (isEmpty) await tx.remove(ChapterRecord, record);
      else if (!isDeepStrictEqual(record, known.get(record.number))) await tx.upsert(ChapterRecord, record);
    }
    return new Set(after.filter(({ isRelease }) => isRelease).map(({ number }) => number));
  },

  async beginMoves(
    tx: Transaction,
    mangaId: string,
    moves: readonly Move[],
    rebindings: MovePlan['rebindings'],
  ): Promise<void> {
    for (const { from, to } of moves) {
      const record = await chapterQueries.find(tx, { mangaId, chapterNumber: from });
      if (!record) continue;
      await tx.change(ChapterRecord, record, {
        movingTo: to,
        bindings: withRebindings(record, rebindings.get(from) ?? []),
      });
    }
  },

  /** The library has renumbered these files. Each takes along what is known of it. False if another scan has seen to that. */
  async endMoves(tx: Transaction, mangaId: string, made: readonly Move[]): Promise<boolean> {
    const moves = await chapterQueries.begunMoves(tx, mangaId);
    if (!isDeepStrictEqual(moves, made)) return false;
    const moved = movedRecords(await chapterQueries.ofSeries(tx, mangaId), moves);
    for (const { from } of moves) await tx.removeWhere(ChapterRecord, { mangaId, number: from });
    for (const record of moved) await tx.upsert(ChapterRecord, record);
    return true;
  },

  async acceptNumbers(tx: Transaction, mangaId: string, sourceKey: string, offset: number): Promise<void> {
    for (const record of await chapterQueries.ofSeries(tx, mangaId)) {
      await tx.change(ChapterRecord, record, { bindings: withNumbersAccepted(record, sourceKey, offset) });
    }
  },

  async noteShort(
    tx: Transaction,
    chapter: ChapterIdentity,
    url: string,
    pageCount: number,
    isHeld: boolean,
  ): Promise<void> {
    const record = (await chapterQueries.find(tx, chapter)) ?? blankRecord(chapter.mangaId, chapter.chapterNumber);
    const shortEntries = { ...record.shortEntries, [url]: pageCount };
    await tx.upsert(ChapterRecord, {
      ...record,
      shortEntries,
      ...(isHeld && { withheld: 'held' as const, candidates: [] }),
    });
  },

  change: (tx: Transaction, record: ChapterRecord, changes: Partial<ChapterRecord>): Promise<ChapterRecord> =>
    tx.change(ChapterRecord, record, changes),

  removeSeries: (tx: Transaction, mangaId: string): Promise<number> => tx.removeWhere(ChapterRecord, { mangaId }),

  /** What a job has learnt meanwhile is newer, and stays. */
  async restore(tx: Transaction, records: readonly ChapterRecord[]): Promise<void> {
    for (const record of records) await tx.insertUnlessThere(ChapterRecord, record);
  },

  forgetLibrary: (tx: Transaction): Promise<number> =>
    tx.changeWhere(
      ChapterRecord,
      {},
      {
        inLibrary: false,
        libraryId: null,
        seenAt: null,
        publishedAt: null,
        publishedUrl: null,
        groups: null,
        newer: null,
        movingTo: null,
      },
    ),

  /** For after the clock was set back. */
  forgetSightingsAfter: (tx: Transaction, now: string): Promise<number> =>
    tx.changeWhere(ChapterRecord, { seenAt: above(now) }, { seenAt: null }),
};
