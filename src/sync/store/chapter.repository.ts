import { isDeepStrictEqual } from 'node:util';
import type { Reader } from '../../database/reader.js';
import { sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { above } from '../../database/where.js';
import type { Candidate, ChapterIdentity } from '../../model/chapter.js';
import type { ChapterPlan } from '../plan/plan.js';
import { blankRecord, ChapterRecord } from './chapter-record.entity.js';
import type { Task } from './task.entity.js';

export const chapterQueries = {
  /** Lowest number first. */
  ofSeries: (reader: Reader, mangaId: string): Promise<ChapterRecord[]> =>
    reader.find(ChapterRecord, { mangaId }, { orderBy: ['number'] }),

  find: (reader: Reader, { mangaId, chapterNumber }: ChapterIdentity): Promise<ChapterRecord | null> =>
    reader.findOne(ChapterRecord, { mangaId, number: chapterNumber }),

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

  /** Notes that a task's chapter is in the library, and says whether that is news. */
  async recordArrival(
    tx: Transaction,
    task: Task,
    candidate: Candidate,
    libraryId: string,
    at: string,
  ): Promise<boolean> {
    const before = (await chapterQueries.find(tx, task)) ?? blankRecord(task.mangaId, task.chapterNumber);
    const { url, title, releasedAt } = candidate;
    const published = task.status === 'completed' && { publishedAt: at, publishedUrl: url, title, releasedAt };
    await tx.upsert(ChapterRecord, { ...before, ...published, inLibrary: true, libraryId, seenAt: at });
    return !before.inLibrary;
  },

  /** Brings a series' records in line with a scan, writing only those that change. Gives the new releases' numbers. */
  async recordScan(
    tx: Transaction,
    mangaId: string,
    plan: ChapterPlan,
    records: ChapterRecord[],
  ): Promise<Set<number>> {
    const known = new Map(records.map((record) => [record.number, record]));
    const listed = new Map(plan.chapters.map((chapter) => [chapter.number, chapter]));
    const isFirstScan = !records.some(({ listedUrl }) => listedUrl !== null);
    const releases = new Set<number>();

    for (const number of new Set([...known.keys(), ...listed.keys(), ...plan.inLibrary.keys()])) {
      const [before, chapter] = [known.get(number), listed.get(number)];
      const record = { ...(before ?? blankRecord(mangaId, number)), inLibrary: plan.inLibrary.has(number) };
      record.libraryId = plan.inLibrary.get(number) ?? null;
      if (chapter) {
        const { title, url, releasedAt, candidates } = chapter;
        record.isRelease ||= record.listedUrl === null && !isFirstScan;
        Object.assign(record, { title, listedUrl: url, releasedAt, candidates, isListed: true });
      } else if (plan.isComplete) {
        Object.assign(record, { candidates: [], isListed: false });
      }
      if (record.isRelease) releases.add(number);

      const isEmpty = !record.isListed && !record.inLibrary && record.publishedAt === null;
      if (isEmpty) await tx.remove(ChapterRecord, record);
      else if (!isDeepStrictEqual(record, before)) await tx.upsert(ChapterRecord, record);
    }
    return releases;
  },

  change: (tx: Transaction, record: ChapterRecord, changes: Partial<ChapterRecord>): Promise<ChapterRecord> =>
    tx.change(ChapterRecord, record, changes),

  removeSeries: (tx: Transaction, mangaId: string): Promise<number> => tx.removeWhere(ChapterRecord, { mangaId }),

  forgetLibrary: (tx: Transaction): Promise<number> =>
    tx.changeWhere(
      ChapterRecord,
      {},
      { inLibrary: false, libraryId: null, seenAt: null, publishedAt: null, publishedUrl: null },
    ),

  /** For after the clock was set back. */
  forgetSightingsAfter: (tx: Transaction, now: string): Promise<number> =>
    tx.changeWhere(ChapterRecord, { seenAt: above(now) }, { seenAt: null }),
};
