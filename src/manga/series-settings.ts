import { type Difference, differenceOf } from '../history/difference.js';
import type { Series } from '../sync/index.js';
import type { SeriesChanges } from './dto/series-input.js';
import { columnsFrom } from './series-columns.js';

export type SeriesSettings = Required<SeriesChanges>;

/** All that a person can set. */
export function settingsOf(series: Series): SeriesSettings {
  return {
    manga_url: series.mangaUrl,
    series_title: series.seriesTitle,
    auto_sync_enabled: series.autoSyncEnabled,
    blocked: series.blocked,
    check_interval_minutes: series.checkIntervalMinutes,
    check_mode: series.checkMode,
    priority: series.priority,
    language: series.language,
    preferred_groups: series.preferredGroups,
    excluded_groups: series.excludedGroups,
    start_chapter: series.startChapter,
    ignored_chapters: series.ignoredChapters,
    fallback_urls: series.fallbackUrls,
    folder: series.folder,
    chapter_overrides: series.chapterOverrides,
    numbering: series.numbering,
    number_offset: series.numberOffset,
    extras: series.extras,
    guard: series.guard,
    needs_approval: series.needsApproval,
    delay_minutes: series.delayMinutes,
    upgrade: series.upgrade,
    tags: series.tags,
  };
}

/** What this request would change. Null if nothing. */
export function differenceMadeBy(input: SeriesChanges, series: Series): Difference<SeriesSettings> | null {
  return differenceOf(settingsOf(series), settingsOf({ ...series, ...columnsFrom(input) }));
}
