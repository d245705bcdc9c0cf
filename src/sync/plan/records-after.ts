import { distinct } from '../../common/lists.js';
import { blankRecord, type ChapterRecord } from '../store/chapter-record.entity.js';
import { mayBeTooShort } from './doubts/placeholders.js';
import type { ChapterPlan, PlannedChapter } from './plan.js';

/** What is known of each number once a scan's plan has been made. `pageCounts` are those of short entries, counted anew. */
export function recordsAfter(
  mangaId: string,
  plan: ChapterPlan,
  records: readonly ChapterRecord[],
  pageCounts: ReadonlyMap<string, number>,
): ChapterRecord[] {
  const known = new Map(records.map((record) => [record.number, record]));
  const listed = new Map(plan.chapters.map((chapter) => [chapter.number, chapter]));
  const isFirstScan = !records.some(({ listedUrl }) => listedUrl !== null);

  return distinct([...known.keys(), ...listed.keys(), ...plan.inLibrary.keys()]).map((number) => {
    const [before, chapter] = [known.get(number) ?? blankRecord(mangaId, number), listed.get(number)];
    const inLibrary = plan.inLibrary.has(number);
    const recounted = Object.entries(before.shortEntries).map(
      ([url, count]) => [url, pageCounts.get(url) ?? count] as const,
    );
    const record = {
      ...before,
      inLibrary,
      libraryId: plan.inLibrary.get(number) ?? null,
      shortEntries: Object.fromEntries(recounted.filter(([, count]) => mayBeTooShort(number, count))),
    };
    if (chapter) return asListed(record, chapter, isFirstScan);
    const unlisted = plan.isComplete && { candidates: [], isListed: false, withheld: null, newer: null };
    // What was known of a copy that has gone says nothing of the next one.
    return { ...record, ...unlisted, bindings: inLibrary ? before.bindings : [] };
  });
}

function asListed(record: ChapterRecord, chapter: PlannedChapter, isFirstScan: boolean): ChapterRecord {
  const { title, url, releasedAt, candidates, bindings, firstSeenAt, state, newer } = chapter;
  return {
    ...record,
    ...{ title, listedUrl: url, releasedAt, candidates, bindings, firstSeenAt, isListed: true },
    isRelease: record.isRelease || (record.listedUrl === null && !isFirstScan),
    withheld: state === 'held' || state === 'rejected' || state === 'delayed' ? state : null,
    newer: newer ? { url: newer.url, isPreferred: newer.isPreferred } : null,
    groups: record.groups ?? record.candidates.find((one) => one.url === record.publishedUrl)?.groups ?? null,
  };
}
