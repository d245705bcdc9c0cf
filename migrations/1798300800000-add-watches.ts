import type { QueryRunner } from 'typeorm';
import { BOOLEAN, createTable, INTEGER, NUMBER, type TableSpec, TEXT } from './create-table.js';
import { ForwardOnly } from './forward-only.js';

const TABLES: TableSpec[] = [
  { name: 'release_delays', primaryKey: ['day', 'band'], columns: { day: TEXT, band: INTEGER, chapters: INTEGER } },
  {
    name: 'watches',
    primaryKey: ['domain'],
    columns: {
      domain: TEXT,
      mode: TEXT,
      'url?': TEXT,
      'interval_ms?': INTEGER,
      'unbroken_since?': TEXT,
      is_failing: BOOLEAN,
      has_spared_scans: BOOLEAN,
      tried_at: NUMBER,
      'read_at?': TEXT,
      'gap_at?': TEXT,
      bad_reads: INTEGER,
      'error?': TEXT,
      misses: INTEGER,
      'missed_at?': TEXT,
      hits: INTEGER,
    },
  },
  {
    name: 'watch_cursors',
    primaryKey: ['domain'],
    columns: { domain: TEXT, list_key: TEXT, seen: TEXT, 'state?': TEXT },
  },
  {
    name: 'watch_tips',
    primaryKey: ['manga_id', 'domain'],
    columns: { manga_id: TEXT, domain: TEXT, kind: TEXT, at: TEXT, hints: INTEGER },
    indices: [{ name: 'ix_tips_domain', columnNames: ['domain', 'kind'] }],
  },
  {
    name: 'list_memos',
    primaryKey: ['manga_id', 'list_key'],
    columns: { manga_id: TEXT, list_key: TEXT, 'stamp?': TEXT, 'list?': TEXT },
  },
];

const DROPPED_INDICES = ['ix_series_due', 'ix_series_status', 'ix_scans_turn', 'ix_scans_ready', 'ix_scans_visiting'];
const INDICES = {
  ix_series_due: '"manga_registry" ("next_scan_at") WHERE next_scan_at IS NOT NULL',
  ix_series_status: `"manga_registry" ("status") WHERE status <> 'idle'`,
  ix_series_expected: '"manga_registry" ("expected_at")',
  ix_series_fallbacks: `"manga_registry" ("fallback_urls") WHERE fallback_urls <> '[]'`,
  ix_scans_turn: '"scans" ("is_running", "domain", "rank", "tried_at")',
  ix_scans_ready: '"scans" ("ready_at") WHERE ready_at > 0',
  ix_lanes_best: '"lanes" ("rank", "last_turn")',
};

export class AddWatches1798300800000 extends ForwardOnly {
  async up(runner: QueryRunner): Promise<void> {
    for (const table of TABLES) await createTable(runner, table);
    for (const column of ['last_full_scan_at', 'expected_at']) {
      await runner.query(`ALTER TABLE "manga_registry" ADD COLUMN "${column}" ${TEXT}`);
    }
    for (const name of DROPPED_INDICES) await runner.query(`DROP INDEX "${name}"`);
    for (const [name, definition] of Object.entries(INDICES)) {
      await runner.query(`CREATE INDEX "${name}" ON ${definition}`);
    }
    // An upgrade sends no site a kind of request that its operator has not chosen.
    await runner.query(`
      INSERT INTO watches (domain, mode, is_failing, has_spared_scans, tried_at, bad_reads, misses, hits)
      SELECT domain, 'off', FALSE, FALSE, 0, 0, 0, 0 FROM (
        SELECT source_domain AS domain FROM manga_registry
        UNION SELECT domain FROM source_domains
        UNION SELECT domain FROM domain_gates) AS known`);
  }
}
