import type { Reader } from '../database/reader.js';
import { inChunks, sql, type Sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { below, not, notIn, type Slice } from '../database/where.js';
import { type Task, TASK_STATES, type TaskStatus } from '../sync/index.js';
import { JobTask, SyncJob, type SyncJobStatus } from './sync-job.entity.js';

const ENDED = ['completed', 'failed'] as const;

/** Sync jobs, and their links to the tasks that they want. */
export const syncJobRepository = {
  byId: (reader: Reader, id: string | null): Promise<SyncJob | null> =>
    id === null ? Promise.resolve(null) : reader.findOne(SyncJob, { id }),

  /** Those that a person made, the newest first. */
  list: (reader: Reader, status: SyncJobStatus | undefined, slice: Slice): Promise<SyncJob[]> =>
    reader.find(SyncJob, { batchJobId: null, status }, { orderBy: ['createdAt DESC', 'id'], ...slice }),

  count: (reader: Reader, status?: SyncJobStatus): Promise<number> =>
    reader.count(SyncJob, { batchJobId: null, status }),

  anyPending: (reader: Reader): Promise<boolean> => reader.exists(SyncJob, { status: 'pending' }),

  /** In the order of their turns. */
  pending: (reader: Reader): Promise<SyncJob[]> =>
    reader.find(SyncJob, { status: 'pending' }, { orderBy: ['priority DESC', 'createdAt'] }),

  started: (reader: Reader): Promise<SyncJob[]> => reader.find(SyncJob, { status: ['scanning', 'syncing'] }),

  /** Of those that a person made, the ones that moved last. */
  unendedLatest: (reader: Reader, limit: number): Promise<SyncJob[]> =>
    reader.find(SyncJob, { batchJobId: null, status: notIn(ENDED) }, { orderBy: ['updatedAt DESC'], limit }),

  syncing: (reader: Reader, mangaId: string): Promise<SyncJob[]> =>
    reader.find(SyncJob, { mangaId, status: 'syncing' }),

  unended: (reader: Reader, mangaId: string): Promise<SyncJob[]> =>
    reader.find(SyncJob, { mangaId, status: notIn(ENDED) }),

  /** Those that may run, or run again. */
  uncompleted: (reader: Reader): Promise<SyncJob[]> => reader.find(SyncJob, { status: not('completed') }),

  /** One that does a batch job's work goes with that. */
  endedBefore: (reader: Reader, time: string, limit: number, ids?: string[]): Promise<SyncJob[]> =>
    reader.find(SyncJob, { status: ENDED, updatedAt: below(time), batchJobId: null, id: ids }, { limit }),

  latest: (reader: Reader, limit: number): Promise<SyncJob[]> =>
    reader.find(SyncJob, {}, { orderBy: ['updatedAt DESC'], limit }),

  insert: (tx: Transaction, job: SyncJob): Promise<SyncJob> => tx.insert(SyncJob, job),

  change: (tx: Transaction, job: SyncJob, changes: Partial<SyncJob>): Promise<SyncJob> =>
    tx.change(SyncJob, job, changes),

  remove: (tx: Transaction, job: SyncJob): Promise<void> => tx.remove(SyncJob, job),

  /** A query. */
  taskIdsOf: ({ id }: SyncJob): Sql => sql`SELECT task_id FROM sync_chapter_tasks WHERE job_id = ${id}`,

  /** Whether it has tasks, and none of them has been cancelled. */
  hasAllTasks: async (reader: Reader, job: SyncJob): Promise<boolean> =>
    (await reader.exists(JobTask, { jobId: job.id })) && !(await reader.exists(JobTask, isLostBy(job))),

  /** The tasks take the place of any that the job has lost. */
  async link(tx: Transaction, job: SyncJob, tasks: readonly Task[]): Promise<void> {
    await tx.removeWhere(JobTask, isLostBy(job));
    for (const { id } of tasks) await tx.insertUnlessThere(JobTask, { jobId: job.id, taskId: id });
  },

  unlink: (tx: Transaction, { id }: SyncJob): Promise<number> => tx.removeWhere(JobTask, { jobId: id }),

  /** A failed job keeps its failed tasks to show them, but keeps alive none that someone else has revived. */
  async wantedAmong(reader: Reader, taskIds: readonly string[]): Promise<string[]> {
    const wanted: string[] = [];
    for (const ids of inChunks(taskIds)) {
      const rows = await reader.rows<{ id: string }>(sql`
        SELECT t.id FROM sync_chapter_tasks w JOIN sync_jobs j ON j.id = w.job_id JOIN ${TASK_STATES} t ON t.id = w.task_id
        WHERE w.task_id IN (${ids}) AND (j.status <> 'failed' OR t.status = 'failed')`);
      wanted.push(...rows.map(({ id }) => id));
    }
    return wanted;
  },

  /** Gives a function that says how many of the job's tasks have any of some statuses. */
  async taskCounts(reader: Reader, { id }: SyncJob): Promise<(...statuses: TaskStatus[]) => number> {
    const rows = await reader.rows<{ status: TaskStatus; count: number }>(sql`
      SELECT t.status, COUNT(*) AS count FROM sync_chapter_tasks w CROSS JOIN ${TASK_STATES} t
      WHERE w.job_id = ${id} AND t.id = w.task_id GROUP BY t.status`);
    return (...statuses) =>
      rows.filter(({ status }) => statuses.includes(status)).reduce((sum, { count }) => sum + count, 0);
  },

  linksTo: (taskId: Sql): Sql => sql`EXISTS (SELECT 1 FROM sync_chapter_tasks WHERE task_id = ${taskId})`,

  isAbout: (mangaId: Sql): Sql => sql`EXISTS (SELECT 1 FROM sync_jobs WHERE manga_id = ${mangaId})`,
};

/** The job's links to tasks that have been cancelled. */
function isLostBy({ id }: SyncJob): Sql {
  return sql`job_id = ${id} AND NOT EXISTS (SELECT 1 FROM ${TASK_STATES} t WHERE t.id = task_id)`;
}
