import { isOtherId } from './cell-formats.js';
import { type Column, ID_COLUMN } from './columns.js';
import type { Table } from './find-table.js';
import { readHeader } from './header.js';
import { meaningOf } from './headings.js';
import { type ImportRow, quoted, titleIn, toImportRow } from './import-row.js';
import { resemblesUrl } from './looks-like-url.js';
import { type CsvRecord, isBlank } from './records.js';
import type { RowReader } from './row-reader.js';

/** Reads the rows under a header. */
export class TableReader implements RowReader {
  readonly delimiter: string;
  readonly fields: string[];
  readonly notes: string[] = [];
  private readonly header: CsvRecord;
  private readonly positions: Map<Column, number>;
  private hasNotedOtherIds = false;

  constructor({ delimiter, header }: Table) {
    this.delimiter = delimiter;
    this.header = header;
    this.positions = readHeader(header);
    this.fields = [...this.positions.keys()].map(({ field }) => field);
  }

  read(record: CsvRecord): ImportRow | undefined {
    const { line, cells } = record;
    if (this.repeatsHeader(cells) || isComment(cells)) return undefined;
    if (line < this.header.line) {
      this.noteIfUrl(record);
      return undefined;
    }
    const problem = tooManyCells(record, { delimiter: this.delimiter, header: this.header });
    if (problem) return { line, title: titleIn(record, this.positions), problem };
    return toImportRow(this.withoutOtherId(record), this.positions);
  }

  private noteIfUrl({ line, cells }: CsvRecord): void {
    const url = cells.find((cell) => cell.includes('/') && resemblesUrl(cell));
    if (url) this.notes.push(`Line ${line}, ${quoted(url)}, stands above the header, and was passed over.`);
  }

  /** A column that is merely called `ID` often counts the rows. */
  private withoutOtherId(record: CsvRecord): CsvRecord {
    const position = this.positions.get(ID_COLUMN) ?? -1;
    const [heading = '', cell = ''] = [this.header.cells[position], record.cells[position]];
    if (isBlank(cell) || !isOtherId(cell) || !meaningOf(heading)?.isVague) return record;
    if (!this.hasNotedOtherIds) {
      const cause = `Ids such as ${quoted(cell)} in the column ${quoted(heading)} are no UUIDs`;
      this.notes.push(`${cause}, and were ignored. A site's own ids go in a column named manga_id.`);
    }
    this.hasNotedOtherIds = true;
    return { ...record, cells: record.cells.with(position, '') };
  }

  /** Files that were joined together repeat it. */
  private repeatsHeader(cells: string[]): boolean {
    return this.header.cells.every((heading, position) => heading === cells[position]);
  }
}

/** The problem of a row in which a delimiter inside an unquoted cell has moved values under the wrong headings. */
export function tooManyCells({ cells }: CsvRecord, { header, delimiter }: Table): string | undefined {
  const width = header.cells.length;
  if (cells.slice(width).every(isBlank)) return undefined;
  const cause = `The row has ${cells.length} cells, but the header has ${width}.`;
  return `${cause} Put quotes around a cell that holds ${JSON.stringify(delimiter)}.`;
}

/** A row may also begin with a title such as `#1 Crow`, but then it has a URL. */
function isComment(cells: string[]): boolean {
  const [first = '', ...others] = cells;
  return first.startsWith('#') && (first.includes('://') || others.every(isBlank));
}
