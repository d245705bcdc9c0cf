import type { Reader } from '../database/reader.js';
import { sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { below } from '../database/where.js';
import type { Pruning } from '../runtime/pruning.js';
import { DailyCount } from './daily-count.entity.js';

export const dailyCountRepository = {
  ofDays: (reader: Reader, days: string[]): Promise<DailyCount[]> => reader.find(DailyCount, { day: days }),

  async add(tx: Transaction, counts: DailyCount): Promise<void> {
    const added = sql`published = daily_counts.published + excluded.published, failed = daily_counts.failed + excluded.failed`;
    await tx.insert(DailyCount, counts, sql`ON CONFLICT (day) DO UPDATE SET ${added}`);
  },

  pruneWith(pruning: Pruning, firstKeptDay: () => string): void {
    pruning.addRows(DailyCount, () => ({ day: below(firstKeptDay()) }));
  },
};
