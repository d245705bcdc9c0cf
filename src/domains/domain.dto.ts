import { ApiProperty } from '@nestjs/swagger';
import { domainName, Field, integerFrom, textUpTo, trueOrFalse } from '../api/fields.js';
import { Page } from '../api/paging.js';
import { ListOf, TextOrNull, TimeOrNull } from '../api/properties.js';
import { DAY_MS } from '../common/time/clock.js';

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
}

export class DomainView {
  @ApiProperty() domain!: string;
  @ApiProperty() delay_between_chapters_ms!: number;
  @ApiProperty() max_concurrent_chapters!: number;
  @ApiProperty() is_active!: boolean;
  @TextOrNull() notes!: string | null;
  @ApiProperty() source!: string;
  @ApiProperty({ description: 'False if it has the default limits.' }) is_configured!: boolean;
  @ApiProperty() series_count!: number;
  @TextOrNull('Why it gets no requests now.') waiting_for!: string | null;
  @TimeOrNull() created_at!: string | null;
  @TimeOrNull() updated_at!: string | null;
}

export class DomainPage extends Page {
  @ListOf(DomainView) domains!: DomainView[];
  @ListOf(String, 'What `source` can be set to.') sources!: string[];
}
