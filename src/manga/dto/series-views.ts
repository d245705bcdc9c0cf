import { ApiProperty } from '@nestjs/swagger';
import { Page } from '../../api/paging.js';
import { ListOf, NumberOrNull, TextOrNull, Time, TimeOrNull } from '../../api/properties.js';
import { Notice } from '../../model/notice.js';
import { type Extras, EXTRAS, type Numbering, NUMBERINGS, type Upgrade, UPGRADES } from '../../model/numbering.js';
import { PUBLICATION_STATUSES, type PublicationStatus } from '../../sources/publication-status.js';
import {
  CHECK_MODES,
  type CheckMode,
  Progress,
  progressOf,
  type Series,
  SERIES_STATUSES,
  type SeriesStatus,
  TaskView,
} from '../../sync/index.js';
import { settingsOf } from '../series-settings.js';

export class SeriesView {
  @ApiProperty() id!: string;
  @ApiProperty() manga_id!: string;
  @ApiProperty() manga_url!: string;
  @ApiProperty() source_domain!: string;
  @ApiProperty() manga_slug!: string;
  @ApiProperty() series_title!: string;

  @ApiProperty() auto_sync_enabled!: boolean;
  @ApiProperty() blocked!: boolean;
  @ApiProperty() check_interval_minutes!: number;
  @ApiProperty({ enum: CHECK_MODES }) check_mode!: CheckMode;
  @ApiProperty() priority!: number;
  @TextOrNull() language!: string | null;
  @ListOf(String) preferred_groups!: string[];
  @ListOf(String) excluded_groups!: string[];
  @NumberOrNull() start_chapter!: number | null;
  @ApiProperty({ type: 'array', items: { oneOf: [{ type: 'number' }, { type: 'string' }] } })
  ignored_chapters!: (number | string)[];
  @ListOf(String) fallback_urls!: string[];
  @TextOrNull() folder!: string | null;
  @ApiProperty({ type: 'object', additionalProperties: { type: 'number', nullable: true }, selfRequired: true })
  chapter_overrides!: Record<string, number | null>;
  @ApiProperty({ enum: NUMBERINGS }) numbering!: Numbering;
  @ApiProperty() number_offset!: number;
  @ApiProperty({ enum: EXTRAS }) extras!: Extras;
  @ApiProperty() guard!: boolean;
  @ApiProperty() needs_approval!: boolean;
  @ApiProperty() delay_minutes!: number;
  @ApiProperty({ enum: UPGRADES }) upgrade!: Upgrade;
  @ListOf(String) tags!: string[];

  @ApiProperty({ enum: SERIES_STATUSES }) status!: SeriesStatus;
  @TextOrNull('When the first chapter that waits for `delay_minutes` is due.') delayed_until!: string | null;
  @ApiProperty({ description: 'A notice says so, and has not been dismissed.' }) lacks_chapters!: boolean;
  @ApiProperty() open_reviews!: number;
  @ApiProperty({ description: 'It has a failure, a review, or a notice that chapters are lacking.' })
  needs_attention!: boolean;
  @TextOrNull('The service or limit that its work waits for.') waiting_for!: string | null;
  @ApiProperty({ description: 'Of the latest round that had work.' }) sync_progress!: Progress;
  @ApiProperty({ enum: PUBLICATION_STATUSES }) publication_status!: PublicationStatus;
  @ApiProperty() source_chapter_count!: number;
  @NumberOrNull() source_last_chapter!: number | null;
  @ApiProperty({ description: 'In the library, of either kind.' }) backend_chapter_count!: number;
  @NumberOrNull() backend_last_chapter!: number | null;
  @ApiProperty({ description: 'Files in the folder library that are known not to be whole.' }) damaged_files!: number;
  @NumberOrNull('Of its files in the folder library, as they were last seen. Null if it has none.')
  size_bytes!: number | null;

  @TimeOrNull() last_scanned_at!: string | null;
  @TimeOrNull() last_synced_at!: string | null;
  @TimeOrNull('Null while a scan is under way or in line, and with auto-sync off.') next_scan_at!: string | null;
  @TextOrNull() last_error!: string | null;
  @ApiProperty({
    enum: ['scan_failed', 'sync_failed'],
    nullable: true,
    description: 'Whether `last_error` is of the scan, or of chapters.',
  })
  last_error_code!: 'scan_failed' | 'sync_failed' | null;
  @TimeOrNull() last_error_at!: string | null;
  @ApiProperty() consecutive_failures!: number;
  @Time() created_at!: string;
  @Time() updated_at!: string;
}

export class SeriesDetail extends SeriesView {
  @ListOf(TaskView) failed_tasks!: TaskView[];
  @ListOf(Notice, 'From the latest scan, and of files that are known to be damaged.') notices!: Notice[];
  @TextOrNull() description!: string | null;
  @ListOf(String) authors!: string[];
  @TextOrNull('Its folder, from the root of the folder library.') library_folder!: string | null;
}

export class SeriesPage extends Page {
  @ListOf(SeriesView) manga!: SeriesView[];
}

export function toSeriesView(
  series: Series,
  waitingFor: string | null = null,
  damagedFiles = 0,
  sizeBytes: number | null = null,
): SeriesView {
  return {
    id: series.id,
    manga_id: series.mangaId,
    source_domain: series.sourceDomain,
    manga_slug: series.mangaSlug,
    ...settingsOf(series),
    status: series.status,
    delayed_until: series.delayedUntil,
    lacks_chapters: series.lacksChapters,
    open_reviews: series.openReviews,
    needs_attention: series.needsAttention,
    waiting_for: waitingFor,
    sync_progress: progressOf(series),
    publication_status: series.publicationStatus,
    source_chapter_count: series.sourceChapterCount,
    source_last_chapter: series.sourceLastChapter,
    backend_chapter_count: series.backendChapterCount,
    backend_last_chapter: series.backendLastChapter,
    damaged_files: damagedFiles,
    size_bytes: sizeBytes,
    last_scanned_at: series.lastScannedAt,
    last_synced_at: series.lastSyncedAt,
    next_scan_at: series.nextScanAt,
    last_error: series.lastError,
    last_error_code: series.lastError === null ? null : series.scanError === null ? 'sync_failed' : 'scan_failed',
    last_error_at: series.lastErrorAt,
    consecutive_failures: series.consecutiveFailures,
    created_at: series.createdAt,
    updated_at: series.updatedAt,
  };
}
