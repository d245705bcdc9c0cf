import type { QueryRunner } from 'typeorm';
import { foldCase } from '../src/common/text/text.js';
import { domainOf, normaliseDomain, normaliseSeriesUrl } from '../src/common/urls.js';
import { ForwardOnly } from './forward-only.js';

const OLDER_TABLES = [
  'manga_registry',
  'manga_sync_tasks',
  'source_domains',
  'pipeline_jobs',
  'sync_jobs',
  'sync_chapter_tasks',
  'pending_sync_queue',
];

type Row = Record<string, string | number | null>;

/** An older worker's tables are renamed and never dropped, so that nothing of theirs is lost. */
export class SetAsideOlderTables1798156700000 extends ForwardOnly {
  async up(runner: QueryRunner): Promise<void> {
    for (const table of OLDER_TABLES) {
      if (await runner.hasTable(table)) await runner.query(`ALTER TABLE ${table} RENAME TO legacy_${table}`);
    }
  }
}

/** Copies an older worker's series and domains. Its tasks are not copied: a scan finds them again. */
export class TakeOverOlderData1798156900000 extends ForwardOnly {
  async up(runner: QueryRunner): Promise<void> {
    const now = new Date().toISOString();
    for (const row of await rowsOf(runner, 'legacy_source_domains')) {
      await insert(runner, 'source_domains', toDomain(row, now));
    }

    const series = await rowsOf(runner, 'legacy_manga_registry');
    for (const row of series) {
      const copy = toSeries(row, now);
      await insert(runner, 'manga_registry', copy);
      if (row.status !== 'idle') await requestScan(runner, copy, now);
    }
    if (series.length > 0) await insert(runner, 'stored_values', { name: 'library_kind', value: '"site"' });
  }
}

function toDomain(row: Row, now: string): Row {
  return {
    domain: normaliseDomain(String(row.domain)) ?? String(row.domain),
    delay_between_chapters_ms: Math.max(Number(row.delay_between_chapters_ms), 0),
    max_concurrent_chapters: Math.max(Number(row.max_concurrent_chapters), 1),
    is_active: row.is_active ? 1 : 0,
    notes: row.notes ?? null,
    source: 'auto',
    created_at: toIso(row.created_at) ?? now,
    updated_at: toIso(row.updated_at) ?? now,
  };
}

function toSeries(row: Row, now: string): Row {
  const url = normaliseSeriesUrl(String(row.manga_url));
  const hasFailed = row.status === 'error';
  const kept = [
    'id',
    'manga_slug',
    'series_title',
    'priority',
    'source_chapter_count',
    'source_last_chapter',
    'backend_chapter_count',
    'backend_last_chapter',
    'sync_progress_completed',
    'last_error',
    'consecutive_failures',
  ];
  return {
    ...Object.fromEntries(kept.map((column) => [column, row[column] ?? null])),
    manga_id: String(row.manga_id).toLowerCase(),
    manga_url: url ?? String(row.manga_url),
    source_domain: url ? domainOf(url) : String(row.source_domain),
    title_key: foldCase(String(row.series_title)),
    needs_title: 0,
    auto_sync_enabled: row.auto_sync_enabled ? 1 : 0,
    blocked: 0,
    check_interval_minutes: Math.max(Number(row.check_interval_minutes), 1),
    check_mode: 'fixed',
    preferred_groups: '[]',
    excluded_groups: '[]',
    ignored_chapters: '[]',
    fallback_urls: '[]',
    chapter_overrides: '{}',
    publication_status: 'unknown',
    status: hasFailed ? 'error' : 'idle',
    scan_error: hasFailed ? (row.last_error ?? 'Its last round failed.') : null,
    sync_progress_total: row.sync_progress_completed ?? 0,
    sync_progress_failed: 0,
    last_scan_attempt_at: toIso(row.last_scanned_at),
    last_scanned_at: toIso(row.last_scanned_at),
    last_synced_at: toIso(row.last_synced_at),
    next_scan_at: url && row.auto_sync_enabled && row.status === 'idle' ? (toIso(row.next_scan_at) ?? now) : null,
    last_error_at: toIso(row.last_error_at),
    created_at: toIso(row.created_at) ?? now,
    updated_at: toIso(row.updated_at) ?? now,
    ...(!url && { auto_sync_enabled: 0, status: 'error', scan_error: BAD_URL, last_error: BAD_URL }),
  };
}

const BAD_URL = 'manga_url is not an http or https URL. Correct it, and turn auto-sync on again.';

async function requestScan(runner: QueryRunner, series: Row, now: string): Promise<void> {
  if (series.status === 'error' && !series.auto_sync_enabled) return;
  const domain = String(series.source_domain);
  await insert(runner, 'domain_gates', { domain, last_claim_at: 0, last_request_at: 0, last_scan_turn: 0 });
  await insert(runner, 'scans', {
    id: `series:${String(series.id)}`,
    asker_kind: 'series',
    asker_id: String(series.id),
    manga_id: String(series.manga_id),
    domains: JSON.stringify([domain]),
    domain,
    // In line with the scans that are due.
    rank: 10_000_000 - Number(series.priority),
    is_forced: 0,
    is_running: 0,
    runs_again: 0,
    ready_at: 0,
    tried_at: 0,
    requested_at: now,
  });
}

/** Both `2026-02-21 10:00:00` and `2026-02-21T10:00:00Z` are UTC. */
function toIso(time: Row[string] | undefined): string | null {
  const text = String(time).trim().replace(' ', 'T');
  const ms = Date.parse(/(Z|[+-]\d\d:\d\d)$/i.test(text) ? text : `${text}Z`);
  return Number.isNaN(ms) ? null : new Date(ms).toISOString();
}

async function rowsOf(runner: QueryRunner, table: string): Promise<Row[]> {
  return (await runner.hasTable(table)) ? ((await runner.query(`SELECT * FROM ${table}`)) as Row[]) : [];
}

/** Of two rows that differed only in letter case or `www.`, the first is taken. The other stays in its legacy table. */
async function insert(runner: QueryRunner, table: string, row: Row): Promise<void> {
  const columns = Object.keys(row);
  const places = columns.map((_, index) => runner.dataSource.driver.createParameter('', index));
  await runner.query(
    `INSERT INTO ${table} (${columns.join()}) VALUES (${places.join()}) ON CONFLICT DO NOTHING`,
    Object.values(row),
  );
}
