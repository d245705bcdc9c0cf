import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import { above, below, not } from '../database/where.js';
import { WorkerRow } from './worker.entity.js';

export const workerRepository = {
  /** Those that do work, the oldest first. */
  working: (reader: Reader): Promise<WorkerRow[]> =>
    reader.find(WorkerRow, { role: not('api') }, { orderBy: ['startedAt', 'id'] }),

  otherThan: (reader: Reader, id: string): Promise<WorkerRow[]> => reader.find(WorkerRow, { id: not(id) }),

  anySeenSince: (reader: Reader, timeMs: number): Promise<boolean> =>
    reader.exists(WorkerRow, { lastSeenAt: above(timeMs) }),

  save: (tx: Transaction, worker: WorkerRow): Promise<WorkerRow> => tx.upsert(WorkerRow, worker),

  remove: (tx: Transaction, id: string): Promise<number> => tx.removeWhere(WorkerRow, { id }),

  removeSilentSince: (tx: Transaction, timeMs: number): Promise<number> =>
    tx.removeWhere(WorkerRow, { lastSeenAt: below(timeMs) }),
};
