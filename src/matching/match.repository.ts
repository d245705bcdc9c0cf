import { NotFoundException } from '@nestjs/common';
import { toIso } from '../common/time/clock.js';
import type { Reader } from '../database/reader.js';
import { sql } from '../database/sql.js';
import type { Transaction } from '../database/transaction.js';
import { below, not, type Slice } from '../database/where.js';
import { WriteScope } from '../database/write-scope.js';
import type { Pruning } from '../runtime/pruning.js';
import { type Confidence, Match, MatchRow, type Outcome, rankOf } from './match.entities.js';

export const MATCHES = WriteScope.named('matches');

export interface Tally {
  confidence: Confidence | null;
  outcome: Outcome | null;
  is_incomplete: boolean | number;
  count: number;
}

export const matchRepository = {
  async get(reader: Reader, id: string): Promise<Match> {
    const match = await reader.findOne(Match, { id });
    if (!match) throw new NotFoundException('Match not found');
    return match;
  },

  newestFirst: (reader: Reader, slice: Slice): Promise<Match[]> =>
    reader.find(Match, {}, { orderBy: ['createdAt DESC', 'id'], ...slice }),

  count: (reader: Reader): Promise<number> => reader.count(Match),

  running: (reader: Reader, limit: number): Promise<Match[]> =>
    reader.find(Match, { status: 'running' }, { orderBy: ['createdAt', 'id'], limit }),

  isRunning: (reader: Reader, id: string): Promise<boolean> => reader.exists(Match, { id, status: 'running' }),

  insert: (tx: Transaction, match: Match): Promise<Match> => tx.insert(Match, match),

  change: (tx: Transaction, id: string, changes: Partial<Match>): Promise<number> =>
    tx.changeWhere(Match, { id }, changes),

  /** Says whether it was running. */
  changeRunning: async (tx: Transaction, id: string, changes: Partial<Match>): Promise<boolean> =>
    (await tx.changeWhere(Match, { id, status: 'running' }, changes)) > 0,

  async remove(tx: Transaction, id: string): Promise<void> {
    await tx.removeWhere(MatchRow, { matchId: id });
    await tx.removeWhere(Match, { id });
  },

  insertRow: (tx: Transaction, row: MatchRow): Promise<MatchRow> => tx.insert(MatchRow, row),

  changeRow: (tx: Transaction, row: MatchRow, changes: Partial<MatchRow>): Promise<MatchRow> =>
    tx.change(MatchRow, row, changes),

  /** The doubtful ones first. */
  rows: (reader: Reader, matchId: string, confidence?: Confidence, slice?: Slice): Promise<MatchRow[]> =>
    reader.find(MatchRow, { matchId, rank: confidence && rankOf(confidence) }, { orderBy: ['rank', 'id'], ...slice }),

  rowsWithIds: (reader: Reader, matchId: string, ids: readonly number[]): Promise<MatchRow[]> =>
    reader.find(MatchRow, { matchId, id: ids }, { orderBy: ['rank', 'id'] }),

  nextToLookFor: (reader: Reader, matchId: string): Promise<MatchRow | null> =>
    reader.findOne(MatchRow, { matchId, rank: rankOf(null) }, { orderBy: ['id'] }),

  reopenIncomplete: (tx: Transaction, matchId: string): Promise<number> =>
    tx.changeWhere(MatchRow, [{ matchId, isIncomplete: true }, sql`outcome IS NULL OR outcome = 'failed'`], {
      confidence: null,
      rank: rankOf(null),
      isIncomplete: false,
    }),

  reopenUnfound: (tx: Transaction, matchId: string): Promise<number> =>
    tx.changeWhere(MatchRow, [{ matchId, rank: rankOf('none') }, sql`outcome IS NULL OR outcome = 'failed'`], {
      confidence: null,
      rank: rankOf(null),
    }),

  tallies: (reader: Reader, matchId: string): Promise<Tally[]> =>
    reader.rows(sql`
      SELECT confidence, outcome, is_incomplete, COUNT(*) AS count FROM match_rows WHERE match_id = ${matchId}
      GROUP BY confidence, outcome, is_incomplete`),

  pruneWith(pruning: Pruning): void {
    pruning.addRows(Match, (oldMs) => ({ createdAt: below(toIso(oldMs)), status: not('running') }), MATCHES);
    pruning.addRows(MatchRow, () => sql`match_id NOT IN (SELECT id FROM matches)`, MATCHES);
  },
};
