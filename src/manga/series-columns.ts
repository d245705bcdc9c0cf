import { randomUUID } from 'node:crypto';
import { distinct } from '../common/lists.js';
import { normaliseSeriesUrl, titleFromUrl } from '../common/urls.js';
import {
  DEFAULT_INTERVAL_MINUTES,
  NO_RULES,
  type Series,
  tagColumns,
  titleColumns,
  urlColumns,
} from '../sync/index.js';
import type { NewSeries, SeriesChanges } from './dto/series-input.js';

/** The columns that a request sets. What it leaves out is not among them. */
export function columnsFrom(input: SeriesChanges): Partial<Series> {
  const { manga_url: url, series_title: title } = input;
  const columns: Partial<Series> = {
    ...(url && urlColumns(url)),
    ...(title && { ...titleColumns(title), needsTitle: false }),
    ...(input.tags && tagColumns(input.tags)),
    autoSyncEnabled: input.auto_sync_enabled,
    blocked: input.blocked,
    checkIntervalMinutes: input.check_interval_minutes,
    checkMode: input.check_mode,
    priority: input.priority,
    language: input.language,
    preferredGroups: input.preferred_groups?.map((name) => name.trim()),
    excludedGroups: input.excluded_groups?.map((name) => name.trim()),
    startChapter: input.start_chapter,
    ignoredChapters: input.ignored_chapters,
    fallbackUrls: input.fallback_urls && distinct(input.fallback_urls.flatMap((one) => normaliseSeriesUrl(one) ?? [])),
    folder: input.folder,
    chapterOverrides: input.chapter_overrides,
    numbering: input.numbering,
    numberOffset: input.number_offset,
    extras: input.extras,
    guard: input.guard,
    needsApproval: input.needs_approval,
    delayMinutes: input.delay_minutes,
    upgrade: input.upgrade,
  };
  return Object.fromEntries(Object.entries<unknown>(columns).filter(([, value]) => value !== undefined));
}

export function newSeries(input: NewSeries, mangaId: string, now: string): Series {
  return {
    id: randomUUID(),
    mangaId,
    ...urlColumns(input.manga_url),
    ...titleColumns(titleFromUrl(input.manga_url)),
    needsTitle: true,
    autoSyncEnabled: true,
    blocked: false,
    checkIntervalMinutes: DEFAULT_INTERVAL_MINUTES,
    checkMode: 'fixed',
    priority: 0,
    language: null,
    ...NO_RULES,
    fallbackUrls: [],
    folder: null,
    ...tagColumns([]),

    publicationStatus: 'unknown',
    sourceChapterCount: 0,
    sourceLastChapter: null,
    backendChapterCount: 0,
    backendLastChapter: null,
    status: 'idle',
    round: null,
    syncProgressTotal: 0,
    syncProgressCompleted: 0,
    syncProgressFailed: 0,
    openReviews: 0,
    lacksChapters: false,
    needsAttention: false,
    delayedUntil: null,
    lastScanAttemptAt: null,
    lastScannedAt: null,
    lastFullScanAt: null,
    expectedAt: null,
    lastSyncedAt: null,
    nextScanAt: null,
    scanError: null,
    lastError: null,
    lastErrorAt: null,
    consecutiveFailures: 0,
    createdAt: now,
    updatedAt: now,
    ...columnsFrom(input),
  };
}
