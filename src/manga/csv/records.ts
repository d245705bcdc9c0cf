import { UnreadableFileError } from './errors.js';

export interface CsvRecord {
  /** Where the record starts, from 1. A quoted cell can carry it over further lines. */
  line: number;
  /** The offset in the text just after it. */
  end: number;
  /** Trimmed, unless they were quoted. */
  cells: string[];
}

/** As wide as a spreadsheet gets. It bounds the work that one record takes. */
const MAX_CELLS = 16_384;
/** No JSON client could send more, and reading it would stall the server. */
const MAX_CELL_LENGTH = 1024 * 1024;
const PADDING = /[^\S\r\n]/;

/**
 * Splits CSV text into records, the empty ones included. Rows may differ in length and in their line ends.
 * csv-parse will not do: it either refuses a typed `"Salt" and Crow`, or lets an unclosed quote swallow the next rows.
 */
export function* readRecords(text: string, delimiter: string): Generator<CsvRecord> {
  const cursor = new RecordCursor(text, delimiter);
  while (!cursor.isAtEnd()) yield cursor.readRecord();
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let index = 0; index < text.length; index++) {
    if (text[index] === '\n' || (text[index] === '\r' && text[index + 1] !== '\n')) count++;
  }
  return count;
}

export function isBlank(cell: string): boolean {
  return cell.trim() === '';
}

/** An empty row, or the fence or rule of a table copied from Markdown. */
export function holdsNothing({ cells }: CsvRecord): boolean {
  return cells.every((cell) => isBlank(cell) || /^(?::?-{3,}:?|```\w*)$/.test(cell));
}

class RecordCursor {
  private offset = 0;
  private line = 1;

  constructor(
    private readonly text: string,
    private readonly delimiter: string,
  ) {}

  isAtEnd(): boolean {
    return this.offset >= this.text.length;
  }

  readRecord(): CsvRecord {
    const line = this.line;
    const cells = [this.readCell()];
    while (this.text[this.offset] === this.delimiter) {
      if (cells.length === MAX_CELLS) throw new UnreadableFileError(line, 'the row has more than 16,384 cells.');
      this.offset++;
      cells.push(this.readCell());
    }
    this.offset += this.text.startsWith('\r\n', this.offset) ? 2 : 1;
    this.line++;
    return { line, end: this.offset, cells };
  }

  private readCell(): string {
    this.offset = this.afterPadding(this.offset);
    return this.text[this.offset] === '"' ? this.readQuotedCell() : this.readPlainCell();
  }

  private readPlainCell(): string {
    const start = this.offset;
    while (!this.endsCell(this.offset)) this.offset++;
    return this.withinLimit(this.text.slice(start, this.offset)).trim();
  }

  private readQuotedCell(): string {
    const closingQuote = this.findClosingQuote();
    const content = this.text.slice(this.offset + 1, closingQuote);
    const end = this.afterPadding(closingQuote + 1);
    if (this.endsCell(end)) {
      const cell = this.withinLimit(content).replaceAll('""', '"');
      this.offset = end;
      this.line += countLineEnds(content);
      return cell;
    }
    // A typed cell such as `"Salt" and Crow` merely begins with a quote.
    const staysInOneCell = !content.includes(this.delimiter) && countLineEnds(content) === 0;
    if (staysInOneCell && !content.endsWith('\\')) return this.readPlainCell();
    throw this.unclosedQuote();
  }

  private findClosingQuote(): number {
    let quote = this.text.indexOf('"', this.offset + 1);
    while (quote !== -1 && this.text[quote + 1] === '"') quote = this.text.indexOf('"', quote + 2);
    if (quote === -1) throw this.unclosedQuote();
    return quote;
  }

  private afterPadding(start: number): number {
    let offset = start;
    while (!this.endsCell(offset) && PADDING.test(this.text.charAt(offset))) offset++;
    return offset;
  }

  private endsCell(offset: number): boolean {
    const character = this.text[offset];
    return character === undefined || character === this.delimiter || character === '\n' || character === '\r';
  }

  private withinLimit(cell: string): string {
    if (cell.length > MAX_CELL_LENGTH) throw new UnreadableFileError(this.line, 'a cell is over the limit of 1 MB.');
    return cell;
  }

  private unclosedQuote(): UnreadableFileError {
    return new UnreadableFileError(
      this.line,
      'a quote opens a cell and is not closed at its end. Close it, and write a quote inside a cell as "".',
    );
  }
}
