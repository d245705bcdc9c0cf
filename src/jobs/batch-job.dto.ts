import { ApiProperty } from '@nestjs/swagger';
import { z } from 'zod';
import { chapterNumber, Field, type FieldType, oneOf } from '../api/fields.js';
import { Page, PageQuery } from '../api/paging.js';
import { ListOf, TextOrNull } from '../api/properties.js';
import { JobInput, JobView, toJobView } from '../sync/index.js';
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

export class BatchJobView extends JobView {
  @TextOrNull() default_release_date!: string | null;
  @ApiProperty({ enum: BATCH_JOB_STATUSES }) status!: BatchJobStatus;
  @ApiProperty() progress_pct!: number;
  @ApiProperty() progress_message!: string;
  @TextOrNull() zip_url!: string | null;
  @TextOrNull('Why its chapters wait, if they go one by one.') waiting_for!: string | null;
  @ApiProperty({ description: 'The uploader has the whole range, and cannot be stopped.' }) is_upload_sent!: boolean;
}

export class BatchJobPage extends Page {
  @ListOf(BatchJobView) jobs!: BatchJobView[];
}

export function toBatchJobView(job: BatchJob, waitingFor: string | null = null): BatchJobView {
  return {
    ...toJobView(job),
    default_release_date: job.defaultReleaseDate,
    status: job.status,
    progress_pct: job.progressPct,
    progress_message: job.progressMessage,
    zip_url: job.zipUrl,
    waiting_for: waitingFor,
    is_upload_sent: job.isUploadSent,
  };
}
