import { setImmediate } from 'node:timers/promises';
import { UnreadableFileError } from './errors.js';
import { textOfFile } from './file-text.js';
import { findTable } from './find-table.js';
import type { ImportRow } from './import-row.js';
import { holdsNothing, readRecords } from './records.js';
import type { RowReader } from './row-reader.js';
import { TableReader } from './table-reader.js';
import { UrlListReader } from './url-list-reader.js';

export { type ImportRow, UnreadableFileError };

export interface SeriesFile {
  rows: ImportRow[];
  /** Those that a table has a column for. */
  fields: readonly string[];
  /** What was passed over. */
  notes: readonly string[];
}

const MAX_ROWS = 100_000;
/** A few milliseconds of work, after which other requests get their turn. */
const CHARACTERS_PER_TURN = 32 * 1024;

/**
 * Reads a list of URLs or a CSV file into one row for each series. A bad row spoils no other.
 * @throws UnreadableFileError if the file cannot be read at all.
 */
export async function readSeriesFile(bytes: Buffer): Promise<SeriesFile> {
  const text = textOfFile(bytes);
  const reader = chooseReader(text);
  const rows: ImportRow[] = [];
  let turnEnd = 0;

  for (const record of readRecords(text, reader.delimiter)) {
    if (record.end > turnEnd) {
      await setImmediate();
      turnEnd = record.end + CHARACTERS_PER_TURN;
    }
    const row = holdsNothing(record) ? undefined : reader.read(record);
    if (!row) continue;
    if (rows.length === MAX_ROWS) {
      throw new UnreadableFileError(row.line, 'the file has more than 100,000 rows. Import it in parts.');
    }
    rows.push(row);
  }
  reader.finish?.();
  return { rows, fields: reader.fields ?? [], notes: reader.notes ?? [] };
}

function chooseReader(text: string): RowReader {
  const table = findTable(text);
  return table ? new TableReader(table) : new UrlListReader();
}
