import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import { below, not, notIn, type Slice } from '../database/where.js';
import { BatchJob, type BatchJobStatus } from './batch-job.entity.js';

const ENDED = ['completed', 'failed'] as const;

export const batchJobRepository = {
  /** One that was removed during its upload is not shown, here or in the list. */
  byId: (reader: Reader, id: string): Promise<BatchJob | null> => reader.findOne(BatchJob, { id, isRemoved: false }),

  /** The newest first. */
  list: (reader: Reader, status: BatchJobStatus | undefined, slice: Slice): Promise<BatchJob[]> =>
    reader.find(BatchJob, { isRemoved: false, status }, { orderBy: ['createdAt DESC', 'id'], ...slice }),

  count: (reader: Reader, status?: BatchJobStatus): Promise<number> =>
    reader.count(BatchJob, { isRemoved: false, status }),

  bySyncJob: (reader: Reader, syncJobId: string): Promise<BatchJob | null> => reader.findOne(BatchJob, { syncJobId }),

  /** Null if it has been removed, or has moved on. */
  unmoved: (reader: Reader, { id, status }: BatchJob): Promise<BatchJob | null> =>
    reader.findOne(BatchJob, { id, status, syncJobId: null }),

  /** Those that have steps of their own to take, in the order of their turns. */
  open: (reader: Reader): Promise<BatchJob[]> =>
    reader.find(
      BatchJob,
      { status: ['pending', 'scrape_polling', 'scrape_completed', 'upload_polling'], syncJobId: null },
      { orderBy: ['priority DESC', 'createdAt'] },
    ),

  /** Also those that were removed during their upload. */
  unended: (reader: Reader, limit: number): Promise<BatchJob[]> =>
    reader.find(BatchJob, { status: notIn(ENDED) }, { orderBy: ['updatedAt DESC'], limit }),

  /** An upload that has been sent cannot be stopped, and a range in the pipeline ends with its sync job. */
  stoppable: (reader: Reader, mangaId: string): Promise<BatchJob[]> =>
    reader.find(BatchJob, { mangaId, status: notIn(ENDED), isUploadSent: false, syncJobId: null }),

  /** Those that may run, or run again. */
  uncompleted: (reader: Reader): Promise<BatchJob[]> => reader.find(BatchJob, { status: not('completed') }),

  endedBefore: (reader: Reader, time: string, limit: number, ids?: string[]): Promise<BatchJob[]> =>
    reader.find(BatchJob, { status: ENDED, updatedAt: below(time), id: ids }, { limit }),

  insert: (tx: Transaction, job: BatchJob): Promise<BatchJob> => tx.insert(BatchJob, job),

  change: (tx: Transaction, job: BatchJob, changes: Partial<BatchJob>): Promise<BatchJob> =>
    tx.change(BatchJob, job, changes),

  makeDue: (tx: Transaction, status: BatchJobStatus, remoteId: string): Promise<number> =>
    tx.changeWhere(BatchJob, { status, remoteId }, { readyAt: 0 }),

  remove: (tx: Transaction, job: BatchJob): Promise<void> => tx.remove(BatchJob, job),
};
