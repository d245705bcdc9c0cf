import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import { Cooldown } from './cooldown.entity.js';

export const cooldownRepository = {
  find: (reader: Reader, mangaId: string): Promise<Cooldown | null> => reader.findOne(Cooldown, { mangaId }),

  start: (tx: Transaction, mangaId: string, notifiedAt: number): Promise<Cooldown> =>
    tx.upsert(Cooldown, { mangaId, notifiedAt }),

  remove: (tx: Transaction, mangaId: string): Promise<number> => tx.removeWhere(Cooldown, { mangaId }),
};
