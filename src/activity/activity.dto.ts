import { ApiProperty } from '@nestjs/swagger';
import { z } from 'zod';
import { Field, type FieldType, textUpTo, uuid } from '../api/fields.js';
import { Page, PageQuery } from '../api/paging.js';
import { ListOf, NumberOrNull, TextOrNull, Time, TimeOrNull } from '../api/properties.js';
import { ENTRY_TYPES } from '../history/entry-types.js';
import { TIMELINE_STEPS, type TimelineStep } from './timeline.js';

const DAY_OR_TIME = z.union([
  z.iso.date(),
  z.iso.datetime({ offset: true }),
  z.iso.datetime({ offset: true, precision: -1 }),
]);

const time: FieldType = {
  expected: 'a day, or a time with its zone, such as 2026-03-01 or 2026-03-01T08:00:00Z',
  schema: { type: 'string', example: '2026-03-01T00:00:00Z' },
  // A plus that was not escaped arrives as a space.
  fromText: (text) => text.trim().replace(/ (?=\d\d:\d\d$)/, '+'),
  accepts: (value) => DAY_OR_TIME.safeParse(value).success,
};

export class ActivityQuery extends PageQuery {
  @Field(uuid, { description: "A series' `manga_id` or id. Its entries include its parts of bulk changes." })
  manga_id?: string;

  @Field(textUpTo(100), { description: `One of ${ENTRY_TYPES.join(', ')}.` })
  type?: string;

  @Field(textUpTo(100), { description: "A key's name." })
  actor?: string;

  @Field(time, { description: 'A day begins at midnight in UTC.' })
  since?: string;

  @Field(time, { description: 'A day counts to its end.' })
  until?: string;

  @Field(uuid, { description: "Opens a bulk change: only this entry's parts." })
  bulk_id?: string;

  @Field(uuid, {
    description: 'Only entries older than this one. Unlike `page`, it is as quick far back as at the start.',
  })
  before?: string;
}

export class CountQuery {
  @Field(textUpTo(100), { required: true, description: 'Such as `chapter.published`.' })
  type!: string;

  @Field(time, { required: true, description: 'A day begins at midnight in UTC.' })
  since!: string;

  @Field(time, { description: 'A day counts to its end.' })
  until?: string;
}

export class EntryCount {
  @ApiProperty() count!: number;
}

export class EntryView {
  @ApiProperty() id!: string;
  @Time() at!: string;
  @ApiProperty({ example: 'series.changed' }) type!: string;
  @TextOrNull("The key's name. Null for what the service did by itself.") actor!: string | null;
  @TextOrNull() manga_id!: string | null;
  @TextOrNull() series_title!: string | null;
  @NumberOrNull() chapter_number!: number | null;
  @ApiProperty() message!: string;
  @ApiProperty({
    type: 'object',
    additionalProperties: true,
    selfRequired: true,
    description: 'A change has `before` and `after`, with only what changed.',
  })
  data!: object;
  @ApiProperty({ description: 'Above 0 for a bulk change, which `bulk_id` opens.' }) part_count!: number;
  @TextOrNull('The bulk change that it is a part of.') bulk_id!: string | null;
  @ApiProperty() can_undo!: boolean;
  @TimeOrNull() undone_at!: string | null;
}

export class ActivityPage extends Page {
  @ListOf(EntryView, 'The newest first.') activity!: EntryView[];
  @ApiProperty({ description: '`total` stops 1,000 entries after this page, and there are more.' })
  is_total_capped!: boolean;
  @TextOrNull('The `before` of the next page.') next!: string | null;
}

export class EntryDetail extends EntryView {
  @ListOf(EntryView, 'The newest 100 parts of a bulk change.') parts!: EntryView[];
}

export class RefusedUndo {
  @ApiProperty() id!: string;
  @TextOrNull() series_title!: string | null;
  @ApiProperty() reason!: string;
}

export class Undone {
  @ApiProperty({ description: 'How many changes were taken back.' }) undone!: number;
  @ListOf(RefusedUndo, 'The parts of a bulk change that could not be.') refused!: RefusedUndo[];
}

export class StepView {
  @Time() at!: string;
  @ApiProperty({ description: 'False for a release of which the source gives only the day.' })
  has_time_of_day!: boolean;
  @ApiProperty({ enum: TIMELINE_STEPS }) step!: TimelineStep;
  @ApiProperty() message!: string;
}

export class TimelineView {
  @ListOf(StepView, 'The oldest first.') steps!: StepView[];
  @ApiProperty() summary!: string;
}
