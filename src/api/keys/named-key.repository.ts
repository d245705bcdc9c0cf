import type { Reader } from '../../database/reader.js';
import type { Transaction } from '../../database/transaction.js';
import { WriteScope } from '../../database/write-scope.js';
import { NamedKey } from './named-key.entity.js';

export const KEYS = WriteScope.named('keys');

export const namedKeyRepository = {
  all: (reader: Reader): Promise<NamedKey[]> => reader.find(NamedKey, {}, { orderBy: ['createdAt', 'id'] }),

  byId: (reader: Reader, id: string): Promise<NamedKey | null> => reader.findOne(NamedKey, { id }),

  byHash: (reader: Reader, hash: string): Promise<NamedKey | null> => reader.findOne(NamedKey, { hash }),

  insert: (tx: Transaction, key: NamedKey): Promise<NamedKey> => tx.insert(NamedKey, key),

  noteUse: (tx: Transaction, id: string, lastUsedAt: string): Promise<number> =>
    tx.changeWhere(NamedKey, { id }, { lastUsedAt }),

  remove: (tx: Transaction, key: NamedKey): Promise<void> => tx.remove(NamedKey, key),
};
