import { isDeepStrictEqual } from 'node:util';
import { isSameJson } from '../common/same-json.js';
import type { Reader } from '../database/reader.js';
import type { Transaction } from '../database/transaction.js';
import { below, not } from '../database/where.js';
import { WriteScope } from '../database/write-scope.js';
import { blankWatch, Tip, Watch, WatchCursor } from './watch.entities.js';

export const watchScope = (domain: string): WriteScope => WriteScope.named(`watch:${domain}`);

export const watchRepository = {
  all: (reader: Reader): Promise<Watch[]> => reader.find(Watch),

  of: async (reader: Reader, domain: string): Promise<Watch> =>
    (await reader.findOne(Watch, { domain })) ?? blankWatch(domain),

  healthyAmong: (reader: Reader, domains: readonly string[]): Promise<Watch[]> =>
    reader.find(Watch, { domain: domains, unbrokenSince: not(null) }),

  save: (tx: Transaction, watch: Watch): Promise<Watch> => tx.upsert(Watch, watch),

  cursorOf: (reader: Reader, domain: string, listKey: string): Promise<WatchCursor | null> =>
    reader.findOne(WatchCursor, { domain, listKey }),

  /** Writes only what has changed. */
  async saveCursor(tx: Transaction, before: WatchCursor | null, after: WatchCursor): Promise<void> {
    if (!before || !isDeepStrictEqual(before.seen, after.seen)) await tx.upsert(WatchCursor, after);
    else if (!isSameJson(before.state, after.state)) {
      await tx.change(WatchCursor, before, { state: after.state });
    }
  },

  /** The next read is a first one. */
  async forgetReads(tx: Transaction, domain: string): Promise<void> {
    await tx.removeWhere(WatchCursor, { domain });
    await tx.removeWhere(Tip, { domain });
  },
};

export const tipRepository = {
  ofSeries: (reader: Reader, mangaId: string): Promise<Tip[]> => reader.find(Tip, { mangaId }),

  save: (tx: Transaction, tip: Tip): Promise<Tip> => tx.upsert(Tip, tip),

  remove: (tx: Transaction, key: Pick<Tip, 'mangaId'> & Partial<Pick<Tip, 'domain'>>): Promise<number> =>
    tx.removeWhere(Tip, key),

  /** Of the releases that scans found before then. Gives their number. */
  markMissed: (tx: Transaction, domain: string, time: string): Promise<number> =>
    tx.changeWhere(Tip, { domain, kind: 'found', at: below(time) }, { kind: 'missed' }),

  forgetFound: (tx: Transaction, domain: string): Promise<number> => tx.removeWhere(Tip, { domain, kind: 'found' }),
};
