import { Entity, Index } from 'typeorm';
import { BooleanColumn, DeadlineColumn, IntegerColumn, TextColumn } from '../database/columns.js';
import { JobRow } from '../sync/index.js';

export const BATCH_JOB_STATUSES = [
  'pending',
  'scrape_polling',
  'scrape_completed',
  'upload_polling',
  'completed',
  'failed',
] as const;

export type BatchJobStatus = (typeof BATCH_JOB_STATUSES)[number];

/** A range of chapters as one archive, made by the scraper's batch call and published by the uploader's. */
@Entity('pipeline_jobs')
@Index('ix_pipeline_jobs_status', ['status', 'createdAt'])
@Index('ix_pipeline_jobs_sync_job', ['syncJobId'])
export class BatchJob extends JobRow {
  @TextColumn() status!: BatchJobStatus;
  @IntegerColumn() progressPct!: number;
  @TextColumn() progressMessage!: string;
  /** The hold or pause that keeps it from its next step. */
  @TextColumn({ nullable: true }) waitingFor?: string | null;
  @TextColumn({ nullable: true }) zipUrl!: string | null;

  @TextColumn({ nullable: true }) scraperHost!: string | null;
  /** The scraper's or the uploader's id for the batch that is being polled. */
  @TextColumn({ nullable: true }) remoteId!: string | null;
  /** Stored before the upload is started, so that after a crash it is not started twice. */
  @BooleanColumn() isUploadSent!: boolean;
  /** Set if its range goes through the pipeline, as this sync job. */
  @TextColumn({ nullable: true }) syncJobId!: string | null;
  /** Removed during its upload, which cannot be stopped and is followed to its end. */
  @BooleanColumn() isRemoved!: boolean;
  @IntegerColumn() errorsInARow!: number;
  @DeadlineColumn() readyAt!: number;
}

/** A job that goes through the pipeline waits for what its series does. `ofSeries` is by `manga_id`. */
export function reasonToWait(job: BatchJob, ofSeries: ReadonlyMap<string, string>): string | null {
  if (job.status === 'completed' || job.status === 'failed') return null;
  return (job.syncJobId === null ? job.waitingFor : ofSeries.get(job.mangaId)) ?? null;
}
