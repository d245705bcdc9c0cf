import { ApiProperty } from '@nestjs/swagger';
import { chapterNumber, Field, oneOf } from '../api/fields.js';
import { Page, PageQuery } from '../api/paging.js';
import { ListOf, NumberOrNull, TextOrNull } from '../api/properties.js';
import { JobInput, JobView, Progress, TaskView, toJobView } from '../sync/index.js';
import { SYNC_JOB_STATUSES, type SyncJob, type SyncJobStatus } from './sync-job.entity.js';

export class NewSyncJob extends JobInput {
  @Field(chapterNumber, {
    nullable: true,
    description: "The source's weight, or else the position from 1, oldest first.",
  })
  start_weight?: number | null;

  @Field(chapterNumber, { nullable: true })
  end_weight?: number | null;

  @Field(chapterNumber, { nullable: true })
  start_chapter?: number | null;

  @Field(chapterNumber, { nullable: true })
  end_chapter?: number | null;
}

export class SyncJobQuery extends PageQuery {
  @Field(oneOf(SYNC_JOB_STATUSES))
  status?: SyncJobStatus;
}

export class SyncJobView extends JobView {
  @NumberOrNull() start_weight!: number | null;
  @NumberOrNull() end_weight!: number | null;
  @ApiProperty({ enum: SYNC_JOB_STATUSES }) status!: SyncJobStatus;
  @ApiProperty({ description: 'Over the chapters that were missing.' }) progress!: Progress;
  @TextOrNull('Why there is less to do than the range suggests.') message!: string | null;
  @TextOrNull() waiting_for!: string | null;
}

export class SyncJobDetail extends SyncJobView {
  @ListOf(TaskView) tasks!: TaskView[];
}

export class SyncJobPage extends Page {
  @ListOf(SyncJobView) jobs!: SyncJobView[];
}

export function toSyncJobView(job: SyncJob, waitingFor?: string): SyncJobView {
  const isOpen = job.status === 'scanning' || job.status === 'syncing';
  return {
    ...toJobView(job),
    start_weight: job.startWeight,
    end_weight: job.endWeight,
    status: job.status,
    progress: { total: job.total, completed: job.completed, failed: job.failed },
    message: job.message,
    waiting_for: (isOpen && waitingFor) || null,
  };
}
