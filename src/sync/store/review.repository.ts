import type { Reader } from '../../database/reader.js';
import { sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import type { Slice } from '../../database/where.js';
import { WriteScope } from '../../database/write-scope.js';
import type { Pruning } from '../../runtime/pruning.js';
import { Changes } from './changes.js';
import { Review } from './review.entity.js';
import { Series } from './series.entity.js';

export const reviewQueries = {
  byId: (reader: Reader, id: string): Promise<Review | null> => reader.findOne(Review, { id }),

  /** Open and answered, the oldest first. */
  ofSeries: (reader: Reader, mangaId: string): Promise<Review[]> =>
    reader.find(Review, { mangaId }, { orderBy: ['createdAt', 'id'] }),

  /** The oldest first. `isOpen` false gives those that were rejected. */
  list: (reader: Reader, mangaId?: string, slice: Slice = {}, isOpen = true): Promise<Review[]> =>
    reader.find(Review, { decision: isOpen ? null : 'rejected', mangaId }, { orderBy: ['createdAt', 'id'], ...slice }),

  count: (reader: Reader, mangaId?: string, isOpen = true): Promise<number> =>
    reader.count(Review, { decision: isOpen ? null : 'rejected', mangaId }),
};

/** Every write keeps the series' count of open reviews. */
export const reviewRepository = {
  ...reviewQueries,

  async save(tx: Transaction, review: Review): Promise<void> {
    await tx.upsert(Review, review);
    await recount(tx, review.mangaId);
  },

  async remove(tx: Transaction, review: Review): Promise<void> {
    await tx.remove(Review, review);
    await recount(tx, review.mangaId);
  },

  removeSeries: (tx: Transaction, mangaId: string): Promise<number> => tx.removeWhere(Review, { mangaId }),

  pruneWith(pruning: Pruning): void {
    pruning.addRows(Review, () => pruning.isOfNoSeries(sql`reviews.manga_id`), WriteScope.everything);
  },
};

async function recount(tx: Transaction, mangaId: string): Promise<void> {
  await tx.changeWhere(Series, { mangaId }, { openReviews: await reviewQueries.count(tx, mangaId) });
  Changes.of(tx).noteSeries(mangaId);
}
