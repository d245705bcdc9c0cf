import { setImmediate } from 'node:timers/promises';
import { TITLE_COLUMN, URL_COLUMN } from '../../manga/csv/columns.js';
import { UnreadableFileError } from '../../manga/csv/errors.js';
import { meaningOf } from '../../manga/csv/headings.js';
import { withoutBullet, withoutOuterDelimiters } from '../../manga/csv/list-lines.js';
import { assertFewEnough, type CollectionEntry, tidyEntry } from './collection.js';
import { readTitleLine } from './title-line.js';

const LINES_PER_TURN = 1000;
const LINE = /([^\r\n]*)(?:\r\n?|\n|$)/g;
/** A comment or Markdown heading, a fence, a rule, or a declared delimiter. `#1 Crow` is a title. */
const NO_SERIES = /^(?:#+(?:\s|$|https?:)|```|[-=_*|: ]{3,}$|"?sep=.?"?$)/i;
/** Such as `Reading:`. */
const SECTION_HEADING = /^\p{L}[\p{L} -]{2,40}:$/u;
/** Further down, `Link` or `Name` is a series. */
const LINES_ABOVE_A_HEADING = 3;
const QUOTED_CELL = /^"([^"]*(?:""[^"]*)*)"$/;
/** In a title, a space follows a comma, unless it stands between thousands. */
const CELL_BORDERS = [/\t/g, /;(?! )/g, /,(?! |\d{3}\b)/g, /\|/g];
const FEWEST_ROWS_OF_A_TABLE = 3;

interface Line {
  number: number;
  text: string;
}

/**
 * Reads a title or a URL from each line.
 * @throws UnreadableFileError if the lines are the rows of a table whose header is missing or unknown.
 */
export async function readTitleList(text: string): Promise<CollectionEntry[]> {
  const entries: CollectionEntry[] = [];
  const titleLines: Line[] = [];
  let number = 0;

  for (const [, padded = ''] of text.matchAll(LINE)) {
    if (++number % LINES_PER_TURN === 0) await setImmediate();
    const line = withoutOuterDelimiters(padded);
    const cell = unquoted(line);
    if (NO_SERIES.test(cell) || SECTION_HEADING.test(cell)) continue;
    if (entries.length < LINES_ABOVE_A_HEADING && isColumnHeading(cell)) continue;
    const entry = tidyEntry(readTitleLine(withoutBullet(cell)));
    if (!entry.title && !entry.url) continue;
    entries.push(entry);
    assertFewEnough(entries);
    if (!entry.url) titleLines.push({ number, text: cell === line ? withoutBullet(line) : '' });
  }
  refuseIfTable(titleLines);
  return entries;
}

/** A spreadsheet quotes the titles of a single column if they have a comma. */
function unquoted(line: string): string {
  const content = line.length <= 4000 ? QUOTED_CELL.exec(line)?.[1] : undefined;
  return content?.replaceAll('""', '"').trim() ?? line;
}

function isColumnHeading(line: string): boolean {
  const column = /^[\p{L} _-]+$/u.test(line) ? meaningOf(line)?.column : undefined;
  return column === TITLE_COLUMN || column === URL_COLUMN;
}

function refuseIfTable(lines: Line[]): void {
  const [first] = lines;
  if (!first || lines.length < FEWEST_ROWS_OF_A_TABLE) return;
  const hasCells = (border: RegExp): boolean =>
    lines.filter(({ text }) => text.search(border) !== -1).length >= lines.length * 0.75;
  if (!CELL_BORDERS.some(hasCells)) return;
  throw new UnreadableFileError(
    first.number,
    'the file is a table with no title column. Begin with a header row that has Title, or give one title a line.',
  );
}
