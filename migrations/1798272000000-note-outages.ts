import type { QueryRunner } from 'typeorm';
import { BOOLEAN, INTEGER, NUMBER, TEXT } from './create-table.js';
import { ForwardOnly } from './forward-only.js';

export class NoteOutages1798272000000 extends ForwardOnly {
  async up(runner: QueryRunner): Promise<void> {
    const no = runner.dataSource.options.type === 'postgres' ? 'FALSE' : '0';
    const columns = [
      ['holds', 'unreached', `${TEXT} NOT NULL DEFAULT '[]'`],
      ['holds', 'allowance', INTEGER],
      ['manga_sync_tasks', 'staged', TEXT],
      ['manga_sync_tasks', 'was_excused', `${BOOLEAN} NOT NULL DEFAULT ${no}`],
      ['pipeline_jobs', 'waiting_for', TEXT],
      ['deliveries', 'is_urgent', `${BOOLEAN} NOT NULL DEFAULT ${no}`],
      ['listener_states', 'quiet_until', `${NUMBER} NOT NULL DEFAULT 0`],
      ['listener_states', 'quiet_ms', `${INTEGER} NOT NULL DEFAULT 0`],
      ['pending_sync_queue', 'ended_at', TEXT],
    ] as const;
    for (const [table, name, type] of columns) {
      await runner.query(`ALTER TABLE "${table}" ADD COLUMN "${name}" ${type}`);
    }
    await runner.query('CREATE INDEX "ix_deliveries_urgent" ON "deliveries" ("listener_id", "is_urgent", "ready_at")');
  }
}
