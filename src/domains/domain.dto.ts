import { ApiProperty } from '@nestjs/swagger';
import { domainName, Field, integerFrom, oneOf, seriesUrl, textUpTo, trueOrFalse } from '../api/fields.js';
import { Page } from '../api/paging.js';
import { ListOf, NumberOrNull, TextOrNull, TimeOrNull } from '../api/properties.js';
import { DAY_MS } from '../common/time/clock.js';
import { WATCH_MODES, WATCH_STATES, type WatchMode, type WatchState } from '../watch/watch.entities.js';

export class DomainPath {
  @Field(domainName, { required: true })
  domain!: string;
}

export class DomainChanges {
  @Field(integerFrom(0, 24 * DAY_MS), { description: "The least time between two chapters' first requests." })
  delay_between_chapters_ms?: number;

  @Field(integerFrom(1, 10_000))
  max_concurrent_chapters?: number;

  @Field(trueOrFalse, { description: 'An inactive domain gets no requests; its work waits.' })
  is_active?: boolean;

  @Field(textUpTo(2000, 0), { nullable: true })
  notes?: string | null;

  @Field(textUpTo(100), { description: "`auto`, `scraper`, `mangadex`, or a profile's name." })
  source?: string;

  @Field(
    { ...seriesUrl, schema: { type: 'string', example: 'https://comics.example/' } },
    { nullable: true, description: 'Any of its pages. With it, the site is searched even if it has no series here.' },
  )
  site_url?: string | null;

  @Field(oneOf(WATCH_MODES), { description: 'Whether its latest updates are read. `auto` does so from 20 series on.' })
  watch?: WatchMode;

  @Field(
    { ...seriesUrl, schema: { type: 'string', example: 'https://comics.example/feed/' } },
    { nullable: true, description: "A feed or sitemap, in place of its source's own list." },
  )
  watch_url?: string | null;

  @Field(integerFrom(100, DAY_MS), { nullable: true, description: 'Null follows `WATCH_INTERVAL_MS`.' })
  watch_interval_ms?: number | null;
}

export class DomainView {
  @ApiProperty() domain!: string;
  @ApiProperty() delay_between_chapters_ms!: number;
  @ApiProperty() max_concurrent_chapters!: number;
  @ApiProperty() is_active!: boolean;
  @TextOrNull() notes!: string | null;
  @ApiProperty() source!: string;
  @TextOrNull() site_url!: string | null;
  @ApiProperty({ description: 'False if it has the default limits.' }) is_configured!: boolean;
  @ApiProperty() series_count!: number;
  @TextOrNull('Why it gets no requests now.') waiting_for!: string | null;
  @ApiProperty({ enum: WATCH_MODES }) watch!: WatchMode;
  @TextOrNull() watch_url!: string | null;
  @NumberOrNull() watch_interval_ms!: number | null;
  @ApiProperty({ enum: WATCH_STATES, description: '`off` until its first good read, too.' }) watch_state!: WatchState;
  @TimeOrNull('Its last good read.') watch_read_at!: string | null;
  @ApiProperty({ description: 'Releases that a scan found, and the watch never showed.' }) watch_misses!: number;
  @TextOrNull('Why it is failing, or why its last read was bad.') watch_error!: string | null;
  @ApiProperty({ description: 'It has a `watch_url`, or its source may know where to look.' }) can_watch!: boolean;
  @ApiProperty({ description: 'The timed scans that a healthy watch spares.' }) watch_spared_scans_per_day!: number;
  @ApiProperty() watch_reads_per_day!: number;
  @TimeOrNull() created_at!: string | null;
  @TimeOrNull() updated_at!: string | null;
}

export class DomainPage extends Page {
  @ListOf(DomainView) domains!: DomainView[];
  @ListOf(String, 'What `source` can be set to.') sources!: string[];
}
