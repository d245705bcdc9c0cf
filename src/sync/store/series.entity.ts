import { Entity, Index } from 'typeorm';
import { foldCase, searchKey } from '../../common/text/text.js';
import { domainOf, slugOf } from '../../common/urls.js';
import {
  BooleanColumn,
  IntegerColumn,
  JsonColumn,
  NumberColumn,
  TextColumn,
  TimeColumn,
} from '../../database/columns.js';
import type { Notice } from '../../model/notice.js';
import type { Extras, Numbering, Upgrade } from '../../model/numbering.js';
import type { PublicationStatus } from '../../sources/publication-status.js';
import type { SeriesDetails } from '../../sources/source.js';

export const SERIES_STATUSES = ['idle', 'scanning', 'syncing', 'error'] as const;
export const CHECK_MODES = ['fixed', 'adaptive'] as const;

export type SeriesStatus = (typeof SERIES_STATUSES)[number];
export type CheckMode = (typeof CHECK_MODES)[number];

/** A scan and its chapters. `failed` has had a failure that is yet to be counted, and `counted` one that has been. */
export type Round = 'clean' | 'failed' | 'counted';

@Entity('manga_registry')
@Index('ix_series_manga_id', ['mangaId'], { unique: true })
@Index('ix_series_url', ['mangaUrl'])
@Index('ix_series_domain', ['sourceDomain', 'mangaSlug'])
// Every scan rewrites these two, and a partial index has fewer pages to write.
@Index('ix_series_due', ['nextScanAt'], { where: 'next_scan_at IS NOT NULL' })
@Index('ix_series_status', ['status'], { where: `status <> 'idle'` })
@Index('ix_series_fallbacks', ['fallbackUrls'], { where: `fallback_urls <> '[]'` })
@Index('ix_series_expected', ['expectedAt'])
@Index('ix_series_attention', ['needsAttention'])
@Index('ix_series_title', ['titleKey', 'id'])
@Index('ix_series_synced', ['lastSyncedAt', 'id'])
@Index('ix_series_priority', ['priority', 'id'])
@Index('ix_series_created', ['createdAt', 'id'])
export class Series {
  @TextColumn({ primary: true }) id!: string;
  @TextColumn() mangaId!: string;
  @TextColumn() mangaUrl!: string;
  @TextColumn() sourceDomain!: string;
  @TextColumn() mangaSlug!: string;
  @TextColumn() seriesTitle!: string;
  /** The title in the form that is searched and sorted. */
  @TextColumn() titleKey!: string;
  /** Nobody has given a title and no scan has found one, so the slug stands in. */
  @BooleanColumn() needsTitle!: boolean;

  @BooleanColumn() autoSyncEnabled!: boolean;
  @BooleanColumn() blocked!: boolean;
  @IntegerColumn() checkIntervalMinutes!: number;
  @TextColumn() checkMode!: CheckMode;
  @IntegerColumn() priority!: number;
  /** Null follows `DEFAULT_LANGUAGE`. */
  @TextColumn({ nullable: true }) language!: string | null;
  @JsonColumn() preferredGroups!: string[];
  @JsonColumn() excludedGroups!: string[];
  @NumberColumn({ nullable: true }) startChapter!: number | null;
  @JsonColumn() ignoredChapters!: (number | string)[];
  @JsonColumn() fallbackUrls!: string[];
  @TextColumn({ nullable: true }) folder!: string | null;
  @JsonColumn() chapterOverrides!: Record<string, number | null>;
  @TextColumn({ default: 'as_listed' }) numbering!: Numbering;
  @NumberColumn({ default: 0 }) numberOffset!: number;
  @TextColumn({ default: 'skip' }) extras!: Extras;
  @BooleanColumn({ default: true }) guard!: boolean;
  @BooleanColumn({ default: false }) needsApproval!: boolean;
  @IntegerColumn({ default: 0 }) delayMinutes!: number;
  @TextColumn({ default: 'never' }) upgrade!: Upgrade;
  @JsonColumn({ default: '[]' }) tags!: string[];
  /** The tags in the form that is searched: see `tagKey`. */
  @TextColumn({ default: '' }) tagKeys!: string;

  @TextColumn() publicationStatus!: PublicationStatus;
  @IntegerColumn() sourceChapterCount!: number;
  @NumberColumn({ nullable: true }) sourceLastChapter!: number | null;
  @IntegerColumn() backendChapterCount!: number;
  @NumberColumn({ nullable: true }) backendLastChapter!: number | null;

  @TextColumn() status!: SeriesStatus;
  @TextColumn({ nullable: true }) round!: Round | null;
  @IntegerColumn() syncProgressTotal!: number;
  @IntegerColumn() syncProgressCompleted!: number;
  @IntegerColumn() syncProgressFailed!: number;
  @IntegerColumn({ default: 0 }) openReviews!: number;
  /** A notice that has not been dismissed says so. */
  @BooleanColumn({ default: false }) lacksChapters!: boolean;
  @BooleanColumn({ default: false }) needsAttention!: boolean;
  /** When the first chapter that `delayMinutes` keeps back is due. */
  @TimeColumn({ nullable: true }) delayedUntil!: string | null;

  @TimeColumn({ nullable: true }) lastScanAttemptAt!: string | null;
  @TimeColumn({ nullable: true }) lastScannedAt!: string | null;
  /** When a scan last read every page of every list. */
  @TimeColumn({ nullable: true }) lastFullScanAt!: string | null;
  @TimeColumn({ nullable: true }) lastSyncedAt!: string | null;
  /** Null while a scan is asked for, and for a series that is not scanned by itself. */
  @TimeColumn({ nullable: true }) nextScanAt!: string | null;

  /** When its next chapter is likely, by the rhythm of the last ones. */
  @TimeColumn({ nullable: true }) expectedAt!: string | null;
  /** Why the latest scan failed, if it did. */
  @TextColumn({ nullable: true }) scanError!: string | null;
  @TextColumn({ nullable: true }) lastError!: string | null;
  @TimeColumn({ nullable: true }) lastErrorAt!: string | null;
  @IntegerColumn() consecutiveFailures!: number;

  @TimeColumn() createdAt!: string;
  @TimeColumn() updatedAt!: string;
}

/** The bulky things that the latest scan learnt, kept apart from the row that every chapter updates. */
@Entity('scan_reports')
export class ScanReport {
  @TextColumn({ primary: true }) mangaId!: string;
  @JsonColumn({ nullable: true }) details!: SeriesDetails | null;
  @JsonColumn() notices!: Notice[];
  /** The notices of a lack that the operator has accepted. */
  @JsonColumn({ default: '[]' }) dismissed!: string[];
  /** What its trusted sources have called the series. */
  @JsonColumn({ default: '[]' }) names!: string[];
  /** How many entries each of them listed, by its URL. */
  @JsonColumn({ default: '{}' }) entryCounts!: Record<string, number>;
}

export function blankReport(mangaId: string): ScanReport {
  return { mangaId, details: null, notices: [], dismissed: [], names: [], entryCounts: {} };
}

export function urlColumns(mangaUrl: string): Pick<Series, 'mangaUrl' | 'sourceDomain' | 'mangaSlug'> {
  return { mangaUrl, sourceDomain: domainOf(mangaUrl), mangaSlug: slugOf(mangaUrl) };
}

export function titleColumns(seriesTitle: string): Pick<Series, 'seriesTitle' | 'titleKey'> {
  return { seriesTitle, titleKey: searchKey(seriesTitle) };
}

/** A line of its own, so that `week` is not found in `weekly`. */
export function tagKey(tag: string): string {
  return `\n${foldCase(tag.trim())}\n`;
}

/** Of two spellings of one tag, the first is kept. */
export function tagColumns(given: readonly string[]): Pick<Series, 'tags' | 'tagKeys'> {
  const keys = given.map(tagKey);
  const tags = given.filter((tag, index) => keys.indexOf(tagKey(tag)) === index).map((tag) => tag.trim());
  return { tags, tagKeys: tags.map(tagKey).join('') };
}
