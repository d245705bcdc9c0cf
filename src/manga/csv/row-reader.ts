import type { ImportRow } from './import-row.js';
import type { CsvRecord } from './records.js';

/** Turns the records of one file into rows. It is given them in order, without the empty ones. */
export interface RowReader {
  readonly delimiter: string;
  /** Undefined for a record that is no series, such as a title or a comment. */
  read(record: CsvRecord): ImportRow | undefined;
  /** Those that have a column. */
  readonly fields?: readonly string[];
  /** What it has passed over that someone may have meant to import. */
  readonly notes?: readonly string[];
  /** @throws UnreadableFileError if the records, taken together, were not what this reader is for. */
  finish?(): void;
}
