import {
  chapterNumber,
  domainName,
  Field,
  type FieldType,
  integerFrom,
  numberFrom,
  oneOf,
  priority,
  seriesUrl,
  textUpTo,
  trueOrFalse,
  uuid,
} from '../../api/fields.js';
import { PageQuery } from '../../api/paging.js';
import { MAX_CHAPTER_NUMBER } from '../../chapter-numbers/ranges.js';
import { normaliseHost } from '../../common/urls.js';
import { type Extras, EXTRAS, type Numbering, NUMBERINGS, type Upgrade, UPGRADES } from '../../model/numbering.js';
import { CHECK_MODES, type CheckMode, SERIES_STATUSES, type SeriesStatus } from '../../sync/index.js';
import * as fields from './series-fields.js';

// Release 0.1.1 exports it from here.
export { ImportQuery } from './import-query.js';

const MAX_BULK_ROWS = 1000;
const SORT_FIELDS = ['series_title', 'last_synced_at', 'priority', 'created_at'] as const;

export class SeriesOptions {
  @Field(textUpTo(500), { description: 'Taken from the source if absent.' })
  series_title?: string;

  @Field(fields.checkInterval, { description: '360 unless given.' })
  check_interval_minutes?: number;

  @Field(oneOf(CHECK_MODES), { description: '`adaptive` follows the rhythm of releases. `fixed` unless given.' })
  check_mode?: CheckMode;

  @Field(priority, { description: 'Higher goes first. 0 unless given.' })
  priority?: number;

  @Field(trueOrFalse, { description: 'True unless given.' })
  auto_sync_enabled?: boolean;

  @Field(trueOrFalse, { description: 'Cancels its work, and keeps every scan and job away from it.' })
  blocked?: boolean;

  @Field(fields.language, { nullable: true, description: 'For sources with several. Null follows DEFAULT_LANGUAGE.' })
  language?: string | null;

  @Field(fields.groupNames, { description: 'Translation groups, best first.' })
  preferred_groups?: string[];

  @Field(fields.groupNames)
  excluded_groups?: string[];

  @Field(chapterNumber, { nullable: true, description: 'Earlier chapters are left out.' })
  start_chapter?: number | null;

  @Field(fields.ignoredChapters, { example: [7, '10-12'], description: 'Left out by every source and job.' })
  ignored_chapters?: (number | string)[];

  @Field(fields.fallbackUrls, { description: 'The same series on other sites, for what the first one cannot deliver.' })
  fallback_urls?: string[];

  @Field(fields.folder, { nullable: true, description: 'The folder to use or adopt, in the folder library.' })
  folder?: string | null;

  @Field(fields.chapterOverrides, { description: 'Chapter URL to number, or to null to ignore it.' })
  chapter_overrides?: Record<string, number | null>;

  @Field(oneOf(NUMBERINGS), {
    description:
      '`continuous` lays seasons or volumes end to end, and `position` counts the list. `as_listed` unless given.',
  })
  numbering?: Numbering;

  @Field(numberFrom(-MAX_CHAPTER_NUMBER, MAX_CHAPTER_NUMBER), { description: "Added to the first source's numbers." })
  number_offset?: number;

  @Field(oneOf(EXTRAS), {
    description: '`between` places entries with no number between their neighbours. `skip` unless given.',
  })
  extras?: Extras;

  @Field(trueOrFalse, { description: 'False publishes what would be doubted. True unless given.' })
  guard?: boolean;

  @Field(trueOrFalse, { description: 'Every chapter waits for a review.' })
  needs_approval?: boolean;

  @Field(integerFrom(0, 525_600), { description: 'How long a new release waits after it is first seen.' })
  delay_minutes?: number;

  @Field(oneOf(UPGRADES), { description: 'Which newer versions replace a file. `never` unless given.' })
  upgrade?: Upgrade;

  @Field(fields.tags, { description: 'Your own labels, to filter by.' })
  tags?: string[];
}

export class NewSeries extends SeriesOptions {
  @Field(seriesUrl, { required: true })
  manga_url!: string;

  @Field(uuid, { description: "The backend's id. With the folder library it is made if absent." })
  manga_id?: string;
}

export class SeriesChanges extends SeriesOptions {
  @Field(seriesUrl, { description: 'A new one cancels waiting chapters, and scans again.' })
  manga_url?: string;
}

// Rows are checked one by one, so that a bad one spoils no other.
const bulkRows: FieldType = {
  expected: `a list of 1 to ${MAX_BULK_ROWS} series`,
  schema: { type: () => NewSeries, isArray: true, minItems: 1, maxItems: MAX_BULK_ROWS },
  accepts: (value) => Array.isArray(value) && value.length >= 1 && value.length <= MAX_BULK_ROWS,
};

export class BulkSeries {
  @Field(bulkRows, { required: true })
  manga!: unknown[];
}

export class SeriesQuery extends PageQuery {
  @Field(oneOf(SERIES_STATUSES))
  status?: SeriesStatus;

  @Field(domainName)
  source_domain?: string;

  @Field(textUpTo(500, 0), { description: 'A part of the title, in any letter case, with or without accents.' })
  title?: string;

  @Field(fields.tag)
  tag?: string;

  @Field(oneOf(['true', 'false']), {
    description: 'It has a failure, a review, or a notice that chapters are lacking.',
  })
  needs_attention?: 'true' | 'false';

  @Field(oneOf(['true', 'false']))
  auto_sync_enabled?: 'true' | 'false';

  @Field(oneOf(SORT_FIELDS), { default: 'created_at' })
  sort: (typeof SORT_FIELDS)[number] = 'created_at';

  @Field(oneOf(['asc', 'desc']), { description: 'Titles rise and everything else falls, unless given.' })
  order?: 'asc' | 'desc';
}

export class RetryAll {
  @Field(domainName)
  source_domain?: string;
}

export class ScanAll {
  @Field(domainName)
  source_domain?: string;
}

const hostAsTyped: FieldType = { ...domainName, fromText: (text) => normaliseHost(text) ?? text };

export class DomainMove {
  @Field(domainName, { required: true })
  old_domain!: string;

  @Field(hostAsTyped, { required: true, description: 'A `www.` or a port goes into the URLs too.' })
  new_domain!: string;

  @Field(trueOrFalse, { description: 'Say what would happen, and change nothing.' })
  dry_run?: boolean;
}

export class Verification {
  @Field(trueOrFalse, { description: 'Fetch the damaged and missing chapters again.' })
  repair?: boolean;
}
