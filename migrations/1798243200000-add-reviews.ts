import type { QueryRunner } from 'typeorm';
import { BOOLEAN, createTable, INTEGER, NUMBER, TEXT } from './create-table.js';
import { ForwardOnly } from './forward-only.js';

const withDefault = (type: string, value: string): string => `${type} NOT NULL DEFAULT ${value}`;

const NEW_COLUMNS = {
  manga_registry: {
    numbering: withDefault(TEXT, `'as_listed'`),
    number_offset: withDefault(NUMBER, '0'),
    extras: withDefault(TEXT, `'skip'`),
    guard: withDefault(BOOLEAN, 'TRUE'),
    needs_approval: withDefault(BOOLEAN, 'FALSE'),
    delay_minutes: withDefault(INTEGER, '0'),
    upgrade: withDefault(TEXT, `'never'`),
    open_reviews: withDefault(INTEGER, '0'),
    lacks_chapters: withDefault(BOOLEAN, 'FALSE'),
    needs_attention: withDefault(BOOLEAN, 'FALSE'),
    delayed_until: TEXT,
  },
  library_files: { source_url: TEXT },
  scan_reports: {
    dismissed: withDefault(TEXT, `'[]'`),
    names: withDefault(TEXT, `'[]'`),
    entry_counts: withDefault(TEXT, `'{}'`),
  },
  chapters: {
    first_seen_at: TEXT,
    bindings: withDefault(TEXT, `'[]'`),
    short_entries: withDefault(TEXT, `'{}'`),
    withheld: TEXT,
    newer: TEXT,
    groups: TEXT,
    page_count: INTEGER,
    moving_to: NUMBER,
  },
};
const LACKING = ['unnumbered', 'duplicate_number', 'locked', 'external', 'unavailable', 'other_language', 'gap'];

export class AddReviews1798243200000 extends ForwardOnly {
  async up(runner: QueryRunner): Promise<void> {
    const isSqlite = runner.dataSource.options.type !== 'postgres';
    for (const [table, columns] of Object.entries(NEW_COLUMNS)) {
      for (const [name, type] of Object.entries(columns)) {
        const spelt = isSqlite ? type.replace('TRUE', '1').replace('FALSE', '0') : type;
        await runner.query(`ALTER TABLE "${table}" ADD COLUMN "${name}" ${spelt}`);
      }
    }
    await runner.query('CREATE INDEX "ix_series_attention" ON "manga_registry" ("needs_attention")');
    const saysLack = LACKING.map((kind) => `notices LIKE '%"kind":"${kind}"%'`).join(' OR ');
    await runner.query(
      `UPDATE manga_registry SET lacks_chapters = TRUE WHERE manga_id IN (SELECT manga_id FROM scan_reports WHERE ${saysLack})`,
    );
    await runner.query(
      `UPDATE manga_registry SET needs_attention = TRUE WHERE NOT blocked AND (lacks_chapters OR status = 'error' OR sync_progress_failed > 0)`,
    );

    await createTable(runner, {
      name: 'reviews',
      primaryKey: ['id'],
      columns: {
        id: TEXT,
        manga_id: TEXT,
        series_title: TEXT,
        reason: TEXT,
        cause: TEXT,
        message: TEXT,
        entries: TEXT,
        'offset?': NUMBER,
        'decision?': TEXT,
        created_at: TEXT,
      },
      indices: [
        { name: 'ix_reviews_series', columnNames: ['manga_id'] },
        { name: 'ix_reviews_open', columnNames: ['decision', 'created_at'] },
      ],
    });
  }
}
