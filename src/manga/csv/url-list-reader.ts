import { withoutInvisibles } from './cell-formats.js';
import { URL_COLUMN } from './columns.js';
import { UnreadableFileError } from './errors.js';
import { type ImportRow, quoted, toImportRow } from './import-row.js';
import { withoutBullet, withoutOuterDelimiters } from './list-lines.js';
import { looksLikeUrl, resemblesUrl } from './looks-like-url.js';
import type { CsvRecord } from './records.js';
import type { RowReader } from './row-reader.js';

const POSITIONS = new Map([[URL_COLUMN, 0]]);
const ANY_DELIMITER = /[,;|\t]/;

/** Reads one URL a line, from a file with no header. */
export class UrlListReader implements RowReader {
  /** Not a comma or semicolon, which a URL may hold. */
  readonly delimiter = '\t';
  private firstLine: number | undefined;
  private firstHeading: string | undefined;
  private headings = 0;
  private hasSeenUrl = false;
  private linesLikeList = 0;
  private linesLikeTable = 0;

  read(record: CsvRecord): ImportRow | undefined {
    const { line } = record;
    const padded = record.cells.join(this.delimiter);
    const text = withoutOuterDelimiters(padded);
    if (text === '' || text.startsWith('#')) return undefined;

    this.firstLine ??= line;
    const url = withoutBullet(withoutInvisibles(text)).replace(/^<(\S+)>$/, '$1');
    if (looksLikeUrl(url)) {
      this.hasSeenUrl = true;
      if (ANY_DELIMITER.test(url)) this.linesLikeTable++;
      else if (text === padded) this.linesLikeList++;
    }
    // Only what stands above the list, and is not written as one of its items, can be a heading.
    if (this.hasSeenUrl || resemblesUrl(url) || withoutBullet(text) !== text) {
      return toImportRow({ ...record, cells: [url || text] }, POSITIONS);
    }
    this.firstHeading ??= `Line ${line}, ${quoted(text)},`;
    this.headings++;
    return undefined;
  }

  get notes(): string[] {
    if (this.firstHeading === undefined) return [];
    const verb = this.headings === 1 ? 'is no URL, and was' : `and ${this.headings - 1} more are no URLs, and were`;
    return [`${this.firstHeading} ${verb} taken for a heading.`];
  }

  finish(): void {
    if (this.firstLine === undefined) throw new UnreadableFileError(1, 'the file is empty.');
    // With delimiters on most lines, this is a table without its header, and each "URL" a whole row.
    if (this.hasSeenUrl && this.linesLikeList >= this.linesLikeTable) return;
    throw new UnreadableFileError(
      this.firstLine,
      'there is no URL column. Begin with a header row that has manga_url, or give one URL a line and nothing else. ' +
        'To start from titles, match them instead.',
    );
  }
}
