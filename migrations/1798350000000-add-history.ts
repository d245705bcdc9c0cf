import type { QueryRunner } from 'typeorm';
import { BOOLEAN, createTable, INTEGER, NUMBER, type TableSpec, TEXT } from './create-table.js';
import { ForwardOnly } from './forward-only.js';

const TABLES: TableSpec[] = [
  {
    name: 'history',
    primaryKey: ['id'],
    columns: {
      id: TEXT,
      at: TEXT,
      type: TEXT,
      'actor?': TEXT,
      'manga_id?': TEXT,
      'series_title?': TEXT,
      'chapter_number?': NUMBER,
      message: TEXT,
      data: TEXT,
      bulk_id: TEXT,
      part_count: INTEGER,
      can_undo: BOOLEAN,
      'undone_at?': TEXT,
    },
    indices: [
      { name: 'ix_history_bulk', columnNames: ['bulk_id', 'id'] },
      { name: 'ix_history_type', columnNames: ['bulk_id', 'type', 'id'] },
      { name: 'ix_history_actor', columnNames: ['bulk_id', 'actor', 'id'], where: 'actor IS NOT NULL' },
      { name: 'ix_history_actor_type', columnNames: ['bulk_id', 'actor', 'type', 'id'], where: 'actor IS NOT NULL' },
      { name: 'ix_history_series', columnNames: ['manga_id', 'id'] },
    ],
  },
  { name: 'history_undo', primaryKey: ['id'], columns: { id: TEXT, data: TEXT } },
  {
    name: 'chapter_steps',
    primaryKey: ['manga_id', 'chapter_number', 'id'],
    columns: {
      manga_id: TEXT,
      chapter_number: NUMBER,
      id: TEXT,
      kind: TEXT,
      at: NUMBER,
      'started_at?': NUMBER,
      'wanted_at?': NUMBER,
      'domain?': TEXT,
      'cause?': TEXT,
    },
    indices: [{ name: 'ix_chapter_steps_at', columnNames: ['at'] }],
  },
  {
    name: 'hold_periods',
    primaryKey: ['key', 'since'],
    columns: { key: TEXT, since: NUMBER, 'until?': NUMBER, reason: TEXT },
  },
  {
    name: 'api_keys',
    primaryKey: ['id'],
    columns: { id: TEXT, name: TEXT, role: TEXT, hash: TEXT, created_at: TEXT, 'last_used_at?': TEXT },
    indices: [{ name: 'ix_api_keys_hash', columnNames: ['hash'], isUnique: true }],
  },
];

export class AddHistory1798350000000 extends ForwardOnly {
  async up(runner: QueryRunner): Promise<void> {
    for (const table of TABLES) await createTable(runner, table);
    await runner.query(`ALTER TABLE "library_folders" ADD COLUMN "moved_by" ${TEXT}`);
  }
}
