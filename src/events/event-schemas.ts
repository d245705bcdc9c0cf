import type { Type } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional, ApiSchema } from '@nestjs/swagger';
import { ListOf, TextOrNull, Time } from '../api/properties.js';
import { capitalise } from '../common/text/text.js';
import type { EventData, PublicEventType } from './event.js';

const JOB_KINDS = ['sync', 'batch'] as const;
const FAILURE_TYPES = ['scan_failed', 'sync_failed'] as const;

class SeriesEventData {
  @ApiProperty() manga_id!: string;
  @ApiProperty() series_title!: string;
}

class ChapterPublishedData extends SeriesEventData {
  @ApiProperty() chapter_number!: number;
  @TextOrNull() chapter_title!: string | null;
}

class ChapterNewerVersionData extends SeriesEventData {
  @ApiProperty() chapter_number!: number;
  @ApiProperty() chapter_url!: string;
}

class ReviewOpenedData extends SeriesEventData {
  @ApiProperty() review_id!: string;
  @ApiProperty() reason!: string;
  @ApiProperty() message!: string;
  @ListOf(Number) chapter_numbers!: number[];
}

class RegisteredSeriesData extends SeriesEventData {
  @ApiProperty({ description: "The series' id in the registry." }) id!: string;
}

class SeriesFailedData extends RegisteredSeriesData {
  @ApiProperty({ enum: FAILURE_TYPES }) failure_type!: (typeof FAILURE_TYPES)[number];
  @ApiProperty() error!: string;
  @ApiProperty() consecutive_failures!: number;
}

class JobCompletedData extends SeriesEventData {
  @ApiProperty() job_id!: string;
  @ApiProperty({ enum: JOB_KINDS }) kind!: (typeof JOB_KINDS)[number];
}

class JobFailedData extends JobCompletedData {
  @ApiProperty() error!: string;
}

class ServiceDownData {
  @ApiProperty({ description: 'Such as "the uploader", or a domain.' }) service!: string;
  @ApiProperty() reason!: string;
}

class ServiceRecoveredData {
  @ApiProperty() service!: string;
  @ApiPropertyOptional({ type: Boolean, description: 'Nothing waits for it any more, so it may still be down.' })
  is_untested?: true;
}

class SubscriptionTestData {
  @ApiProperty() message!: string;
}

class ChapterTally {
  @ApiProperty() total!: number;
  @ApiProperty() completed!: number;
  @ApiProperty() failed!: number;
}

class ProgressData extends RegisteredSeriesData {
  @ApiProperty() status!: string;
  @ApiProperty() sync_progress!: ChapterTally;
}

class JobProgressData {
  @ApiProperty() job_id!: string;
  @ApiProperty({ enum: JOB_KINDS }) kind!: (typeof JOB_KINDS)[number];
  @ApiProperty() manga_id!: string;
  @ApiProperty() status!: string;
}

type Described<Types extends keyof EventData> = { [Each in Types]: [data: Type<EventData[Each]>, when: string] };

const DELIVERED: Described<PublicEventType | 'subscription.test'> = {
  'chapter.published': [ChapterPublishedData, 'A chapter is in the library.'],
  'chapter.newer_version': [ChapterNewerVersionData, 'The source has a newer version of a chapter.'],
  'review.opened': [ReviewOpenedData, 'A question is new, or holds more chapters.'],
  'series.failed': [SeriesFailedData, 'A scan, or a round of chapters, failed.'],
  'series.recovered': [RegisteredSeriesData, 'A series has no failure left.'],
  'job.completed': [JobCompletedData, 'A job ended.'],
  'job.failed': [JobFailedData, 'A job failed.'],
  'service.down': [ServiceDownData, 'A service or domain is down, and work waits.'],
  'service.recovered': [ServiceRecoveredData, 'A service or domain answers again.'],
  'subscription.test': [SubscriptionTestData, 'Someone asked for a test.'],
};

const STREAMED_ONLY: Described<'progress' | 'job.progress'> = {
  progress: [ProgressData, "A series' status or progress changed. Only `GET /events` has it."],
  'job.progress': [JobProgressData, "A job's status or progress changed. Only `GET /events` has it."],
};

/** Each is named for its type: `chapter.published` is a `ChapterPublishedEvent`. */
function schemasOf(described: Record<string, [data: Type, when: string]>): Type[] {
  return Object.entries(described).map(([type, [data, description]]) => {
    @ApiSchema({ name: `${type.split(/[._]/).map(capitalise).join('')}Event`, description })
    class Envelope {
      @ApiProperty({ enum: [type] }) type!: string;
      @Time() timestamp!: string;
      @ApiProperty({ type: data }) data!: object;
    }
    return Envelope;
  });
}

/** For the OpenAPI document: what a `standard` subscription is sent, and what only the event stream has. */
export const DELIVERED_EVENT_SCHEMAS = schemasOf(DELIVERED);
export const STREAMED_EVENT_SCHEMAS = schemasOf(STREAMED_ONLY);
