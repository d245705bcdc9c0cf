import { distinct, lowest } from '../../common/lists.js';
import { URL_COLUMN } from './columns.js';
import { UnreadableFileError } from './errors.js';
import { meaningOf } from './headings.js';
import { withoutBullet } from './list-lines.js';
import { looksLikeUrl } from './looks-like-url.js';
import { type CsvRecord, isBlank, readRecords } from './records.js';

export interface Table {
  delimiter: string;
  header: CsvRecord;
}

const DELIMITERS = [',', ';', '\t', '|'];
const DECLARED_DELIMITER = /^"?sep=([^"\r\n])/i;
const SEARCHED_CHARACTERS = 64 * 1024;

/** Picks the rows that may be the header, among a text's first. */
type HeaderFinder = (records: Iterable<CsvRecord>) => CsvRecord[];

/** The header is the row above the data that names the most columns, under whichever delimiter that takes. */
export function findTable(text: string, headersIn: HeaderFinder = importHeadersIn): Table | undefined {
  const start = text.slice(0, SEARCHED_CHARACTERS);
  const tables = delimitersFor(start).flatMap((delimiter) =>
    headersIn(readableRecords(start, delimiter)).map((header) => ({ delimiter, header })),
  );
  return lowest(tables, ({ header }) => [-header.cells.filter(meaningOf).length, -header.cells.length]);
}

/** Those that a table may have, beginning with one that its first line declares. */
function delimitersFor(text: string): string[] {
  return distinct([...(DECLARED_DELIMITER.exec(text)?.slice(1) ?? []), ...DELIMITERS]);
}

function* readableRecords(text: string, delimiter: string): Iterable<CsvRecord> {
  try {
    yield* readRecords(text, delimiter);
  } catch (error) {
    // Quotes make no sense under the wrong delimiter. Under the right one, reading the rows reports them.
    if (!(error instanceof UnreadableFileError)) throw error;
  }
}

function importHeadersIn(records: Iterable<CsvRecord>): CsvRecord[] {
  const headers: CsvRecord[] = [];
  for (const record of records) {
    const firstCell = record.cells.find((cell) => !isBlank(cell));
    if (firstCell === undefined) continue;
    if (looksLikeUrl(withoutBullet(firstCell)) && firstCell.includes('/')) break;
    if (isHeader(record)) headers.push(record);
  }
  return headers;
}

function isHeader({ cells }: CsvRecord): boolean {
  const namesUrlColumn = cells.some((cell) => meaningOf(cell)?.column === URL_COLUMN);
  return namesUrlColumn && !cells.some((cell) => cell.includes('://'));
}
