import { URL_COLUMN } from './columns.js';
import { UnreadableFileError } from './errors.js';
import { type ImportRow, toImportRow } from './import-row.js';
import { looksLikeUrl } from './looks-like-url.js';
import { type CsvRecord, isBlank } from './records.js';
import type { RowReader } from './row-reader.js';

const POSITIONS = new Map([[URL_COLUMN, 0]]);
const PADDING = /[,;\s]/;
const SECOND_URL = /[,;|]https?:\/\//i;

/** Reads one URL a line, from a file with no header. */
export class UrlListReader implements RowReader {
  /** Not a comma or semicolon, which a URL may hold. */
  readonly delimiter = '\t';
  private firstLine: number | undefined;
  private firstUrlLine: number | undefined;
  private hasLoneUrl = false;

  read(record: CsvRecord): ImportRow | undefined {
    const { line } = record;
    const filled = record.cells.filter((cell) => !isBlank(cell));
    const text = withoutOuterDelimiters(filled.join('\t'));
    if (text === '' || text.startsWith('#')) return undefined;

    this.firstLine ??= line;
    if (looksLikeUrl(text)) this.firstUrlLine ??= line;
    const isTitle = this.firstUrlLine === undefined;
    if (isTitle) return undefined;

    if (looksLikeUrl(text)) {
      if (/\s/.test(text) || SECOND_URL.test(text)) {
        return { line, problem: 'The line holds more than a URL. Give one URL a line, or add a header row.' };
      }
      this.hasLoneUrl ||= !/[,;|]/.test(text);
    }
    return toImportRow({ ...record, cells: [text] }, POSITIONS);
  }

  finish(): void {
    if (this.firstLine === undefined) throw new UnreadableFileError(1, 'the file is empty.');
    // With a delimiter on every line, this is a table without its header, and each "URL" a whole row.
    if (this.hasLoneUrl) return;
    throw new UnreadableFileError(
      this.firstLine,
      'there is no URL column. Begin with a header row that has manga_url, or give one URL a line and nothing else.',
    );
  }
}

/** A spreadsheet pads a single column with the delimiters of its empty neighbours. */
function withoutOuterDelimiters(text: string): string {
  let end = text.length;
  while (end > 0 && PADDING.test(text.charAt(end - 1))) end--;
  return text.slice(0, end).replace(/^[,;\s]+/, '');
}
