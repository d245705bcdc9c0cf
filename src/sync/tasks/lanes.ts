import { sql } from '../../database/sql.js';
import type { Transaction } from '../../database/transaction.js';
import { Lane } from './task.entity.js';

type LaneKey = Pick<Lane, 'mangaId' | 'domain'>;

/** Call it after any change to a lane's pending tasks. `turnAt` says that the lane has just had its turn. */
export async function refreshLane(
  tx: Transaction,
  { mangaId, domain }: LaneKey,
  now: number,
  turnAt = 0,
): Promise<void> {
  const pending = sql`SELECT rank, ready_at FROM manga_sync_tasks
    WHERE manga_id = ${mangaId} AND domain = ${domain} AND status = 'pending'`;
  let [head] = await tx.rows<Head>(sql`${pending} AND ready_at <= ${now} ORDER BY rank, chapter_number LIMIT 1`);
  head ??= (await tx.rows<Head>(sql`${pending} ORDER BY ready_at LIMIT 1`))[0];
  if (!head) {
    await tx.removeWhere(Lane, sql`manga_id = ${mangaId} AND domain = ${domain}`);
    return;
  }
  const lane = { mangaId, domain, rank: head.rank, readyAt: head.ready_at, lastTurn: turnAt };
  const newTurn = turnAt === 0 ? sql`` : sql`, last_turn = excluded.last_turn`;
  const change = sql`rank = excluded.rank, ready_at = excluded.ready_at ${newTurn}`;
  await tx.insert(Lane, lane, sql`ON CONFLICT (manga_id, domain) DO UPDATE SET ${change}`);
}

interface Head {
  rank: number;
  ready_at: number;
}
