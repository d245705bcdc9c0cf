// Writes a history straight into a database, since a server would take hours to live through a million entries.
import Sqlite from 'better-sqlite3';
import pg from 'pg';

const SPAN_MS = 80 * 24 * 3_600_000;
const SERIES = 500;
const ROWS_PER_STEP = 5000;

export const seriesId = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`;

/**
 * Most entries are chapters. The rest is uneven, as that is what misleads a query planner: an import and a run of
 * failures long ago, a busy key, a key that is no longer used, and a few deletes.
 */
export class LongHistory {
  #startMs = Date.now() - SPAN_MS;

  constructor(size) {
    this.size = size;
    this.importId = this.idAt(0);
  }

  /** `share` is 0 for the oldest entry, and 1 for the newest. */
  timeAt(share) {
    return new Date(this.#startMs + Math.floor(share * SPAN_MS)).toISOString();
  }

  idAt(share) {
    const hex = Date.parse(this.timeAt(share)).toString(16).padStart(12, '0');
    return `${hex.slice(0, 8)}-${hex.slice(8)}-7000-8000-000000000000`;
  }

  async writeTo({ DATABASE_URL, DATABASE_PATH }) {
    if (DATABASE_URL) await this.#writeToPostgres(DATABASE_URL);
    else this.#writeToSqlite(DATABASE_PATH);
  }

  #writeToSqlite(path) {
    const database = new Sqlite(path);
    database.pragma('cache_size = -500000');
    const columns = Object.keys(this.#row(0));
    const insert = database.prepare(`INSERT INTO history (${columns}) VALUES (${columns.map((name) => `@${name}`)})`);
    database.transaction(() => {
      for (let index = 0; index < this.size; index++) insert.run(this.#row(index));
    })();
    database.close();
  }

  async #writeToPostgres(url) {
    const client = new pg.Client(url);
    await client.connect();
    for (let first = 0; first < this.size; first += ROWS_PER_STEP) {
      const length = Math.min(ROWS_PER_STEP, this.size - first);
      const rows = JSON.stringify(Array.from({ length }, (_, index) => this.#row(first + index)));
      await client.query('INSERT INTO history SELECT * FROM json_populate_recordset(NULL::history, $1)', [rows]);
    }
    // As autovacuum would have by then.
    await client.query('VACUUM ANALYZE history');
    await client.end();
  }

  #row(index) {
    const series = Math.floor(index / 7) % SERIES;
    return {
      id: this.idAt(index / this.size),
      at: this.timeAt(index / this.size),
      actor: null,
      manga_id: seriesId(series),
      series_title: `Story ${series}`,
      chapter_number: index % 300,
      message: `Published chapter ${index % 300}.`,
      data: JSON.stringify({ chapter_number: index % 300, chapter_title: 'The Long Way Round' }),
      bulk_id: '',
      part_count: 0,
      can_undo: 0,
      undone_at: null,
      ...this.#kindOf(index),
    };
  }

  #kindOf(index) {
    const share = index / this.size;
    if (index === 0) return { type: 'bulk.added', actor: 'admin', manga_id: null, part_count: this.size / 10 - 1 };
    if (share < 0.1) return { type: 'series.added', actor: 'admin', bulk_id: this.importId };
    if (share < 0.2) return { type: 'series.failed' };
    if (share < 0.25) return { type: 'series.retried', actor: 'old script' };
    if (index % (this.size / 100) === 1) return { type: 'series.deleted', actor: 'site' };
    if (index % 10 === 0) return { type: 'series.changed', actor: 'site' };
    return { type: 'chapter.published' };
  }
}
