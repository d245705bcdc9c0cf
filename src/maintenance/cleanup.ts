import { setImmediate } from 'node:timers/promises';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Clock, DAY_MS, HOUR_MS, toIso } from '../common/time/clock.js';
import { BackgroundWork } from '../common/work/background-work.js';
import { Leadership } from '../common/work/leadership.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { type Sql, sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { BatchJobState } from '../jobs/batch-job-state.js';
import { BatchJob } from '../jobs/batch-job.entity.js';
import { Spool } from '../sources/spool.js';
import { SyncJobState } from '../sync-jobs/sync-job-state.js';
import { SyncJob } from '../sync-jobs/sync-job.entity.js';
import { IS_ACTIVE, Task } from '../sync/tasks/task.entity.js';

const ROWS_PER_STEP = 500;
const JOBS_PER_STEP = 10;
const DAILY_COUNTS_KEPT_MS = 400 * DAY_MS;

/** Keeps the database and the data folder from growing without end. Unfinished work and chapter records stay. */
@Injectable()
export class Cleanup implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly syncJobs: SyncJobState,
    private readonly batchJobs: BatchJobState,
    private readonly spool: Spool,
    private readonly leadership: Leadership,
    private readonly background: BackgroundWork,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  /** Whatever lies unused in the spool was left by a crash. */
  async onModuleInit(): Promise<void> {
    await this.sweepSpool(Infinity);
  }

  async run(): Promise<void> {
    await this.sweepSpool(Date.now() - HOUR_MS);
    if (!this.leadership.isHeld()) return;
    const oldMs = this.clock.now() - this.settings.jobTtlDays * DAY_MS;
    const isOld = sql`updated_at < ${toIso(oldMs)}`;
    await this.removeJobs(sql`status IN ('completed', 'failed') AND ${isOld}`);

    const isOfNoJob = sql`NOT EXISTS (SELECT 1 FROM sync_chapter_tasks WHERE task_id = manga_sync_tasks.id)`;
    await this.removeRows(
      sql`manga_sync_tasks`,
      sql`id`,
      sql`status IN ('completed', 'skipped') AND ${isOld} AND ${isOfNoJob}`,
    );
    // Deliveries go when they arrive, so these are for listeners that are switched off or no longer configured.
    await this.removeRows(
      sql`deliveries`,
      sql`listener_id, event_id`,
      sql`expires_at < ${Math.min(oldMs + DAY_MS, this.clock.now())}`,
    );
    await this.removeRows(
      sql`holds`,
      sql`key`,
      sql`kind IN ('throttle', 'doubt') AND until < ${oldMs} AND since < ${toIso(oldMs)}`,
    );
    await this.removeRows(sql`daily_counts`, sql`day`, sql`day < ${toIso(this.clock.now() - DAILY_COUNTS_KEPT_MS)}`);
    for (const table of [sql`scan_reports`, sql`library_folders`]) {
      await this.removeRows(table, sql`manga_id`, isOfNoSeries(table));
    }
    await this.removeRows(
      sql`library_files`,
      sql`manga_id, name`,
      sql`manga_id NOT IN (SELECT manga_id FROM library_folders)`,
    );
  }

  private sweepSpool(writtenBeforeMs: number): Promise<void> {
    const isUnfinished = sql`status IN ('scraping', 'scraped', 'uploading')`;
    const { read } = this.database;
    return this.spool.sweep(
      writtenBeforeMs,
      async (name) =>
        (await read.exists(Task, sql`${isUnfinished} AND archive_token = ${name}`)) ||
        read.exists(Task, sql`id = ${name} AND ${IS_ACTIVE}`),
    );
  }

  private async removeJobs(where: Sql): Promise<void> {
    await this.inSteps(async (tx) => {
      const batchJobs = await tx.find(BatchJob, sql`${where} LIMIT ${JOBS_PER_STEP}`);
      for (const job of batchJobs) await this.batchJobs.remove(tx, job);
      const syncJobs = await tx.find(SyncJob, sql`${where} AND batch_job_id IS NULL LIMIT ${JOBS_PER_STEP}`);
      for (const job of syncJobs) await this.syncJobs.remove(tx, job);
      return batchJobs.length + syncJobs.length > 0;
    });
  }

  private removeRows(table: Sql, key: Sql, where: Sql): Promise<void> {
    const step = sql`DELETE FROM ${table} WHERE (${key}) IN (SELECT ${key} FROM ${table} WHERE ${where} LIMIT ${ROWS_PER_STEP})`;
    return this.inSteps(async (tx) => (await tx.run(step)) === ROWS_PER_STEP);
  }

  /** Repeats `step` while it says that there is more, and lets requests and chapters have their turn between. */
  private async inSteps(step: (tx: Transaction) => Promise<boolean>): Promise<void> {
    while (!this.background.isStopping && (await this.database.write(step))) await setImmediate();
  }
}

/** What a job left for a series that was never registered. */
function isOfNoSeries(table: Sql): Sql {
  const absentFrom = (other: Sql): Sql =>
    sql`NOT EXISTS (SELECT 1 FROM ${other} o WHERE o.manga_id = ${table}.manga_id)`;
  return sql`${absentFrom(sql`manga_registry`)} AND ${absentFrom(sql`sync_jobs`)}`;
}
