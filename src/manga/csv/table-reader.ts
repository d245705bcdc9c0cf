import type { Column } from './columns.js';
import type { Table } from './find-table.js';
import { readHeader } from './header.js';
import { type ImportRow, toImportRow } from './import-row.js';
import { type CsvRecord, isBlank } from './records.js';
import type { RowReader } from './row-reader.js';

/** Reads the rows under a header. */
export class TableReader implements RowReader {
  readonly delimiter: string;
  private readonly header: CsvRecord;
  private readonly positions: Map<Column, number>;

  constructor({ delimiter, header }: Table) {
    this.delimiter = delimiter;
    this.header = header;
    this.positions = readHeader(header);
  }

  read(record: CsvRecord): ImportRow | undefined {
    const { line, cells } = record;
    if (line <= this.header.line || this.repeatsHeader(cells) || isComment(cells)) return undefined;

    const problem = tooManyCells(record, { delimiter: this.delimiter, header: this.header });
    return problem ? { line, problem } : toImportRow(record, this.positions);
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
