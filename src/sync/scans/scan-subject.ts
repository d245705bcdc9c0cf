import type { SeriesDetails } from '../../sources/source.js';
import type { ChapterRules } from '../plan/chapter-rules.js';
import type { ChapterPlan } from '../plan/plan.js';
import type { ChapterRecord } from '../store/chapter-record.entity.js';
import type { Memos } from '../store/memo.repository.js';
import type { ScanReport, Series } from '../store/series.entity.js';

/** What a scan is to list and compare. */
export interface ScanSubject {
  mangaId: string;
  /** The first source, then the fallbacks. */
  urls: [string, ...string[]];
  /** The registered series' own address, if a job scans another. */
  firstUrl?: string;
  title: string;
  /** The title only stands in until a source gives one. */
  needsTitle: boolean;
  language: string;
  folder: string | null;
  rules: ChapterRules;
  /** Chapters have been seen there, so an empty list is a fault and not news. */
  expectsAtSource: boolean;
  expectsInLibrary: boolean;
  /** What its sources kept from the last scan. */
  memos?: Memos;
  /** It may stop reading a list where the rest is as it was. */
  isRoutine?: boolean;
  expectsNews?: boolean;
}

export interface ScanOutcome {
  plan: ChapterPlan;
  /** As they were before the scan. */
  records: ChapterRecord[];
  title: string;
  details: SeriesDetails | null;
  /** Set if the address was a chapter's: the series' own. */
  ledTo?: string;
  /** As it was before the scan. */
  report: ScanReport;
  /** What the trusted sources call the series, and how many entries each lists. */
  sightings: Pick<ScanReport, 'names' | 'entryCounts'>;
  pageCounts: ReadonlyMap<string, number>;
  memos: Record<'before' | 'after', Memos>;
  isRoutine: boolean;
}

export function subjectOf(series: Series, defaultLanguage: string): ScanSubject {
  return {
    mangaId: series.mangaId,
    urls: [series.mangaUrl, ...series.fallbackUrls.filter((url) => url !== series.mangaUrl)],
    title: series.seriesTitle,
    needsTitle: series.needsTitle,
    language: series.language ?? defaultLanguage,
    folder: series.folder,
    rules: series,
    expectsAtSource: series.sourceChapterCount > 0,
    expectsInLibrary: series.backendChapterCount > 0,
  };
}
