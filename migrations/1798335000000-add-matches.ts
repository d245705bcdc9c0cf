import type { QueryRunner } from 'typeorm';
import { BOOLEAN, createTable, INTEGER, type TableSpec, TEXT } from './create-table.js';
import { ForwardOnly } from './forward-only.js';

const TABLES: TableSpec[] = [
  {
    name: 'matches',
    primaryKey: ['id'],
    columns: {
      id: TEXT,
      kind: TEXT,
      status: TEXT,
      'from_domain?': TEXT,
      'to_domain?': TEXT,
      'waiting_for?': TEXT,
      created_at: TEXT,
    },
  },
  {
    name: 'match_rows',
    primaryKey: ['match_id', 'id'],
    columns: {
      match_id: TEXT,
      id: INTEGER,
      title: TEXT,
      clues: TEXT,
      'confidence?': TEXT,
      rank: INTEGER,
      candidates: TEXT,
      'note?': TEXT,
      is_incomplete: BOOLEAN,
      'outcome?': TEXT,
      'outcome_reason?': TEXT,
      'series_id?': TEXT,
    },
    indices: [{ name: 'ix_match_rows_rank', columnNames: ['match_id', 'rank', 'id'] }],
  },
];

export class AddMatches1798335000000 extends ForwardOnly {
  async up(runner: QueryRunner): Promise<void> {
    for (const table of TABLES) await createTable(runner, table);
    await runner.query(`ALTER TABLE "source_domains" ADD COLUMN "site_url" ${TEXT}`);
  }
}
