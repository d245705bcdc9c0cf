import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import { Subscription } from './subscription.entity.js';

export const subscriptionRepository = {
  byId: (reader: Reader, id: string): Promise<Subscription | null> => reader.findOne(Subscription, { id }),

  /** The oldest first. */
  all: (reader: Reader): Promise<Subscription[]> => reader.find(Subscription, {}, { orderBy: ['createdAt', 'id'] }),

  enabled: (reader: Reader): Promise<Subscription[]> => reader.find(Subscription, { isDisabled: false }),

  insert: (tx: Transaction, subscription: Subscription): Promise<Subscription> => tx.insert(Subscription, subscription),

  change: (tx: Transaction, subscription: Subscription, changes: Partial<Subscription>): Promise<Subscription> =>
    tx.change(Subscription, subscription, changes),

  /** Changes nothing if it has got another receiver meanwhile, of which the old one's answer says nothing. */
  setDisabled: (tx: Transaction, { id, url, format }: Subscription, isDisabled: boolean): Promise<number> =>
    tx.changeWhere(Subscription, { id, url, format }, { isDisabled }),

  remove: (tx: Transaction, subscription: Subscription): Promise<void> => tx.remove(Subscription, subscription),
};
