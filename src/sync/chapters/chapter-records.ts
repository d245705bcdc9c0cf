import { isDeepStrictEqual } from 'node:util';
import type { Reader } from '../../database/reader.js';
import { sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import type { ChapterPlan } from '../plan/plan.js';
import { candidateOf } from '../tasks/candidates.js';
import type { Task } from '../tasks/task.entity.js';
import { blankRecord, ChapterRecord } from './chapter-record.entity.js';

export function recordsOf(reader: Reader, mangaId: string): Promise<ChapterRecord[]> {
  return reader.find(ChapterRecord, sql`manga_id = ${mangaId} ORDER BY number`);
}

export function recordOf(reader: Reader, mangaId: string, number: number): Promise<ChapterRecord | null> {
  return reader.findOne(ChapterRecord, sql`manga_id = ${mangaId} AND number = ${number}`);
}

/** Notes that a task's chapter is in the library, and says whether that is news. */
export async function recordArrival(tx: Transaction, task: Task, libraryId: string, at: string): Promise<boolean> {
  const before =
    (await recordOf(tx, task.mangaId, task.chapterNumber)) ?? blankRecord(task.mangaId, task.chapterNumber);
  const { url, title, releasedAt } = candidateOf(task);
  const published = task.status === 'completed' && { publishedAt: at, publishedUrl: url, title, releasedAt };
  await tx.upsert(ChapterRecord, { ...before, ...published, inLibrary: true, libraryId, seenAt: at });
  return !before.inLibrary;
}

/** Brings a series' records in line with a scan, writing only those that change. Gives the new releases' numbers. */
export async function recordScan(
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
}
