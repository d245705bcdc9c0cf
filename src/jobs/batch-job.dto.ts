import { ApiProperty } from '@nestjs/swagger';
import { z } from 'zod';
import { chapterNumber, Field, type FieldType, oneOf } from '../common/api/fields.js';
import { Page, PageQuery } from '../common/api/paging.js';
import { ListOf, NumberOrNull, TextOrNull, Time } from '../common/api/properties.js';
import { JobInput } from '../sync/job-input.js';
import { BATCH_JOB_STATUSES, type BatchJob, type BatchJobStatus } from './batch-job.entity.js';

const isoDate = z.union([z.iso.date(), z.iso.datetime({ offset: true })]);
const releaseDate: FieldType = {
  expected: 'a date such as 2026-02-15, or an ISO 8601 time with its zone',
  schema: { type: 'string', example: '2026-02-15' },
  accepts: (value) => isoDate.safeParse(value).success,
};

export class NewBatchJob extends JobInput {
  @Field(chapterNumber, { nullable: true })
  start_chapter?: number | null;

  @Field(chapterNumber, { nullable: true })
  end_chapter?: number | null;

  @Field(releaseDate, { nullable: true, description: 'For chapters that have no date.' })
  default_release_date?: string | null;
}

export class BatchJobQuery extends PageQuery {
  @Field(oneOf(BATCH_JOB_STATUSES))
  status?: BatchJobStatus;
}

export class BatchJobView {
  @ApiProperty() id!: string;
  @ApiProperty() manga_id!: string;
  @ApiProperty() manga_url!: string;
  @ApiProperty() series_title!: string;
  @ApiProperty() priority!: number;
  @NumberOrNull() start_chapter!: number | null;
  @NumberOrNull() end_chapter!: number | null;
  @TextOrNull() default_release_date!: string | null;
  @ApiProperty({ enum: BATCH_JOB_STATUSES }) status!: BatchJobStatus;
  @ApiProperty() progress_pct!: number;
  @ApiProperty() progress_message!: string;
  @TextOrNull() zip_url!: string | null;
  @TextOrNull() error!: string | null;
  @Time() created_at!: string;
  @Time() updated_at!: string;
}

export class BatchJobPage extends Page {
  @ListOf(BatchJobView) jobs!: BatchJobView[];
}

export function toBatchJobView(job: BatchJob): BatchJobView {
  return {
    id: job.id,
    manga_id: job.mangaId,
    manga_url: job.mangaUrl,
    series_title: job.seriesTitle,
    priority: job.priority,
    start_chapter: job.startChapter,
    end_chapter: job.endChapter,
    default_release_date: job.defaultReleaseDate,
    status: job.status,
    progress_pct: job.progressPct,
    progress_message: job.progressMessage,
    zip_url: job.zipUrl,
    error: job.error,
    created_at: job.createdAt,
    updated_at: job.updatedAt,
  };
}
