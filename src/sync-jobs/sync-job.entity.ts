import { Entity, Index } from 'typeorm';
import { BooleanColumn, IntegerColumn, NumberColumn, TextColumn } from '../database/columns.js';
import { JobRow } from '../sync/index.js';

export const SYNC_JOB_STATUSES = ['pending', 'scanning', 'syncing', 'completed', 'failed'] as const;

export type SyncJobStatus = (typeof SYNC_JOB_STATUSES)[number];

/** A range of one series' chapters, fetched once through the same scan and pipeline as everything else. */
@Entity('sync_jobs')
@Index('ix_sync_jobs_manga_id', ['mangaId', 'status'])
@Index('ix_sync_jobs_status', ['status', 'createdAt'])
export class SyncJob extends JobRow {
  @NumberColumn({ nullable: true }) startWeight!: number | null;
  @NumberColumn({ nullable: true }) endWeight!: number | null;
  /** Set if it does a batch job's work. It then shows only as that job. */
  @TextColumn({ nullable: true }) batchJobId!: string | null;
  /** A person has retried it, so an emptied library is believed. */
  @BooleanColumn() isRetried!: boolean;

  @TextColumn() status!: SyncJobStatus;
  @IntegerColumn() total!: number;
  @IntegerColumn() completed!: number;
  @IntegerColumn() failed!: number;
  @TextColumn({ nullable: true }) message!: string | null;
}

/** A job wants a task. The task has the state, and may be wanted by others too. */
@Entity('sync_chapter_tasks')
@Index('ix_sync_chapter_tasks_task', ['taskId'])
export class JobTask {
  @TextColumn({ primary: true }) jobId!: string;
  @TextColumn({ primary: true }) taskId!: string;
}
