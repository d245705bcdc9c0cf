import { oneLine } from '../../common/text/text.js';
import { type Column, TITLE_COLUMN } from './columns.js';
import { UnreadableCellError } from './errors.js';
import { unguardFormulas } from './formula-guard.js';
import { type CsvRecord, isBlank } from './records.js';

/** `input` is what a client would send to `POST /manga`, not yet validated. */
export type ImportRow =
  { line: number; input: Record<string, unknown> } | { line: number; title?: string; problem: string };

export function toImportRow(record: CsvRecord, positions: ReadonlyMap<Column, number>): ImportRow {
  const { line, cells } = record;
  const input: Record<string, unknown> = {};
  for (const [{ field, format }, position] of positions) {
    const cell = cells[position] ?? '';
    if (isBlank(cell)) continue;
    try {
      input[field] = format.read(unguardFormulas(cell));
    } catch (error) {
      if (!(error instanceof UnreadableCellError)) throw error;
      const problem = `${field} ${quoted(error.item ?? cell)} ${error.message}`;
      return { line, title: titleIn(record, positions), problem };
    }
  }
  return { line, input };
}

export function titleIn({ cells }: CsvRecord, positions: ReadonlyMap<Column, number>): string | undefined {
  return unguardFormulas(cells[positions.get(TITLE_COLUMN) ?? -1] ?? '') || undefined;
}

/** A value from the file, for a message. A long one keeps its end, where a URL's fault often is. */
export function quoted(text: string): string {
  const short = text.length > 120 ? `${text.slice(0, 70)}…${text.slice(-49)}` : text;
  return `"${oneLine(short, 120)}"`;
}
