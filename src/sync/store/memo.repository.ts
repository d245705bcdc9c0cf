import { isSameJson } from '../../common/same-json.js';
import type { Reader } from '../../database/reader.js';
import type { Transaction } from '../../database/transaction.js';
import type { ListMemo } from '../../sources/source.js';
import { KeptMemo } from './kept-memo.entity.js';

/** By their `listKey`. */
export type Memos = ReadonlyMap<string, ListMemo>;

export const memoRepository = {
  async ofSeries(reader: Reader, mangaId: string): Promise<Memos> {
    const rows = await reader.find(KeptMemo, { mangaId });
    return new Map(
      rows.map(({ listKey, stamp, list }) => [listKey, { stamp: stamp ?? undefined, list: list ?? undefined }]),
    );
  },

  /** Writes only the parts that have changed. */
  async replace(tx: Transaction, mangaId: string, before: Memos, after: Memos): Promise<void> {
    const gone = [...before.keys()].filter((listKey) => !after.has(listKey));
    if (gone.length > 0) await tx.removeWhere(KeptMemo, { mangaId, listKey: gone });
    for (const [listKey, { stamp = null, list = null }] of after) {
      const old = before.get(listKey);
      if (!old || !isSameJson(list, old.list ?? null)) await tx.upsert(KeptMemo, { mangaId, listKey, stamp, list });
      else if (!isSameJson(stamp, old.stamp ?? null)) await tx.changeWhere(KeptMemo, { mangaId, listKey }, { stamp });
    }
  },

  removeSeries: (tx: Transaction, mangaId: string): Promise<number> => tx.removeWhere(KeptMemo, { mangaId }),
};
