import { URL_COLUMN } from './columns.js';
import { UnreadableFileError } from './errors.js';
import { type ImportRow, toImportRow } from './import-row.js';
import { withoutOuterDelimiters } from './list-lines.js';
import { looksLikeUrl } from './looks-like-url.js';
import type { CsvRecord } from './records.js';
import type { RowReader } from './row-reader.js';

const POSITIONS = new Map([[URL_COLUMN, 0]]);
const ANY_DELIMITER = /[,;|\t]/;
const MORE_THAN_A_URL = /\s|[,;|]https?:\/\//i;

/** Reads one URL a line, from a file with no header. */
export class UrlListReader implements RowReader {
  /** Not a comma or semicolon, which a URL may hold. */
  readonly delimiter = '\t';
  private firstLine: number | undefined;
  private hasSeenUrl = false;
  private linesLikeList = 0;
  private linesLikeTable = 0;

  read(record: CsvRecord): ImportRow | undefined {
    const { line } = record;
    const padded = record.cells.join(this.delimiter);
    const text = withoutOuterDelimiters(padded);
    if (text === '' || text.startsWith('#')) return undefined;

    this.firstLine ??= line;
    if (looksLikeUrl(text)) {
      this.hasSeenUrl = true;
      if (ANY_DELIMITER.test(text)) this.linesLikeTable++;
      else if (text === padded) this.linesLikeList++;
      if (MORE_THAN_A_URL.test(text)) {
        return { line, problem: 'The line holds more than a URL. Give one URL a line, or add a header row.' };
      }
    }
    const isTitle = !this.hasSeenUrl;
    return isTitle ? undefined : toImportRow({ ...record, cells: [text] }, POSITIONS);
  }

  finish(): void {
    if (this.firstLine === undefined) throw new UnreadableFileError(1, 'the file is empty.');
    // With delimiters on most lines, this is a table without its header, and each "URL" a whole row.
    if (this.hasSeenUrl && this.linesLikeList >= this.linesLikeTable) return;
    throw new UnreadableFileError(
      this.firstLine,
      'there is no URL column. Begin with a header row that has manga_url, or give one URL a line and nothing else.',
    );
  }
}
