import { setImmediate } from 'node:timers/promises';
import { TITLE_COLUMN, URL_COLUMN } from '../../manga/csv/columns.js';
import { UnreadableCellError, UnreadableFileError } from '../../manga/csv/errors.js';
import { findTable, type Table } from '../../manga/csv/find-table.js';
import { unguardFormulas } from '../../manga/csv/formula-guard.js';
import { keyOf, meaningOf } from '../../manga/csv/headings.js';
import { readList, splitNames } from '../../manga/csv/list-cells.js';
import { type CsvRecord, holdsNothing, isBlank, readRecords } from '../../manga/csv/records.js';
import { tooManyCells } from '../../manga/csv/table-reader.js';
import { assertFewEnough, type CollectionEntry, tidyEntry } from './collection.js';
import { asMalId, asUuid, mangadexUrlOf } from './ids.js';
import { readTitleLine } from './title-line.js';

const SEARCHED_RECORDS = 30;
const CHARACTERS_PER_TURN = 32 * 1024;
const SUM_ROW = /^(?:(?:grand )?totals?|sum):?$/i;
/** Columns that an import does not have, by their headings' keys. */
const OTHER_FIELDS = new Map([
  ['mangadexid', 'mangadex_id'],
  ['malid', 'mal_id'],
  ['myanimelistid', 'mal_id'],
  ['category', 'tags'],
  ['categorie', 'tags'],
]);

/** Undefined for a plain list, in which a comma is part of a title. */
export function findTitleTable(text: string): Table | undefined {
  return findTable(text, firstHeaderIn);
}

function firstHeaderIn(all: Iterable<CsvRecord>): CsvRecord[] {
  const records: CsvRecord[] = [];
  for (const record of all) {
    if (!holdsNothing(record) && records.push(record) === SEARCHED_RECORDS) break;
  }
  return records.filter((record, index) => isHeader(record, records.slice(index + 1))).slice(0, 1);
}

function isHeader({ cells }: CsvRecord, rows: CsvRecord[]): boolean {
  if (cells.length < 2 || cells.some((cell) => cell.includes('://'))) return false;
  const meanings = cells.flatMap((cell) => meaningOf(cell) ?? []);
  const naming = meanings.filter(({ column }) => column === TITLE_COLUMN || column === URL_COLUMN);
  if (naming.length === 0) return false;
  if (meanings.length > 1 || naming.some(({ isVague }) => !isVague)) return true;
  // A title such as `Love, Manga` has a vague heading in it, but no table below it. Nor has a padded `Manga,,`.
  if (rows.some((row) => row.cells.filter(meaningOf).length > 1)) return false;
  if (rows.length === 0) return cells.length > 2;
  return rows.filter((row) => row.cells.length === cells.length).length > rows.length / 2;
}

/** @throws UnreadableFileError if a row cannot be split into its cells. */
export async function readTitleTable(text: string, table: Table): Promise<CollectionEntry[]> {
  const { header } = table;
  const positions = positionsIn(header);
  const entries: CollectionEntry[] = [];
  let turnEnd = 0;

  for (const record of readRecords(text, table.delimiter)) {
    if (record.end > turnEnd) {
      await setImmediate();
      turnEnd = record.end + CHARACTERS_PER_TURN;
    }
    const { line, cells } = record;
    const repeatsHeader = header.cells.every((heading, position) => heading === cells[position]);
    if (line <= header.line || repeatsHeader || holdsNothing(record)) continue;
    // Half a title could be another series' whole one.
    const problem = tooManyCells(record, table);
    if (problem) throw new UnreadableFileError(line, problem);

    const entry = entryOf((field) => unguardFormulas(cells[positions.get(field) ?? -1] ?? ''));
    if (entry.title || entry.url) entries.push(entry);
    assertFewEnough(entries);
  }
  const last = entries.at(-1);
  return last && !last.url && SUM_ROW.test(last.title) ? entries.slice(0, -1) : entries;
}

/** The first column for each field, and a clear heading before a vague one. */
function positionsIn({ cells }: CsvRecord): Map<string, number> {
  const named = cells.flatMap((heading, position) => {
    const meaning = meaningOf(heading);
    const field = meaning?.column.field ?? OTHER_FIELDS.get(keyOf(heading));
    const isVague = meaning?.isVague ?? false;
    // Another tool's `id` is not the backend's, even if it is a UUID.
    return field && !(isVague && field === 'manga_id') ? [{ field, position, isVague }] : [];
  });
  const bestLast = named.sort((a, b) => Number(b.isVague) - Number(a.isVague) || b.position - a.position);
  return new Map(bestLast.map(({ field, position }) => [field, position]));
}

function entryOf(cellOf: (field: string) => string): CollectionEntry {
  const named = readTitleLine(cellOf('series_title'));
  const linked = readTitleLine(cellOf('manga_url'));
  const mangadexId = asUuid(cellOf('mangadex_id'));
  const url = linked.url ?? named.url;
  const title = named.title || (url ? '' : linked.title);
  return tidyEntry({
    title,
    url: url ?? (!title && mangadexId ? mangadexUrlOf(mangadexId) : undefined),
    mangadexId,
    malId: asMalId(cellOf('mal_id')),
    mangaId: asUuid(cellOf('manga_id')),
    excludedGroups: namesIn(cellOf('excluded_groups')),
    tags: namesIn(cellOf('tags')),
  });
}

function namesIn(cell: string): string[] {
  if (isBlank(cell)) return [];
  try {
    return readList(cell, splitNames).map(String);
  } catch (error) {
    if (!(error instanceof UnreadableCellError)) throw error;
    // A list as Python prints it.
    return splitNames(cell.trim().slice(1, -1)).map((name) => name.replace(/^['"]|['"]$/g, ''));
  }
}
