import { ApiProperty, OmitType } from '@nestjs/swagger';
import { domainName, Field, type FieldType, listOf, oneOf, textUpTo, trueOrFalse } from '../../api/fields.js';
import { ListOf } from '../../api/properties.js';
import { SERIES_STATUSES, type SeriesStatus } from '../../sync/index.js';
import * as fields from './series-fields.js';
import { SeriesOptions } from './series-input.js';

const MAX_IDS = 20_000;

/** A filter may be copied from a query string, where these are words. */
const flag: FieldType = { ...trueOrFalse, fromText: (text) => ({ true: true, false: false })[text] ?? text };

export class BulkFilter {
  @Field(listOf(textUpTo(100), MAX_IDS), { description: 'Ids or `manga_id`s.' })
  ids?: string[];

  @Field(oneOf(SERIES_STATUSES))
  status?: SeriesStatus;

  @Field(domainName)
  source_domain?: string;

  @Field(textUpTo(500, 0))
  title?: string;

  @Field(fields.tag)
  tag?: string;

  @Field(flag)
  needs_attention?: boolean;

  @Field(flag)
  auto_sync_enabled?: boolean;
}

/** These can be right for one series only. */
export const OWN_SETTINGS = ['series_title', 'folder', 'fallback_urls', 'chapter_overrides'] as const;

export class BulkChanges extends OmitType(SeriesOptions, OWN_SETTINGS) {
  @Field(fields.tags, { description: 'Added to those that each series has, where `tags` replaces them.' })
  add_tags?: string[];

  @Field(fields.tags)
  remove_tags?: string[];
}

function objectOf(type: new () => object): FieldType {
  return {
    expected: 'an object',
    schema: { type: () => type },
    accepts: (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  };
}

export class BulkEdit {
  @Field(objectOf(BulkFilter), { required: true, description: 'An empty one matches every series.' })
  filter!: object;

  @Field(objectOf(BulkChanges), { required: true })
  changes!: object;

  @Field(trueOrFalse, { description: 'Say what would happen, and change nothing.' })
  dry_run?: boolean;
}

export class RefusedChange {
  @ApiProperty() id!: string;
  @ApiProperty() series_title!: string;
  @ApiProperty() reason!: string;
}

export class BulkEdited {
  @ApiProperty({ description: 'Series that were changed. One that has these settings already is not among them.' })
  updated!: number;
  @ApiProperty({ description: 'Series that the filter matches.' }) matched!: number;
  @ListOf(RefusedChange, 'Series that could not be changed.') refused!: RefusedChange[];
}

export class TagCount {
  @ApiProperty() tag!: string;
  @ApiProperty() series_count!: number;
}

export class TagList {
  @ListOf(TagCount) tags!: TagCount[];
}
