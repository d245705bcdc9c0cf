import { oneLine } from '../../common/text/text.js';
import type { Column } from './columns.js';
import { UnreadableCellError } from './errors.js';
import { unguardFormulas } from './formula-guard.js';
import { type CsvRecord, isBlank } from './records.js';

/** `input` is what a client would send to `POST /manga`, not yet validated. */
export type ImportRow = { line: number; input: Record<string, unknown> } | { line: number; problem: string };

export function toImportRow({ line, cells }: CsvRecord, positions: ReadonlyMap<Column, number>): ImportRow {
  const input: Record<string, unknown> = {};
  for (const [{ field, format }, position] of positions) {
    const cell = cells[position] ?? '';
    if (isBlank(cell)) continue;
    try {
      input[field] = format.read(unguardFormulas(cell));
    } catch (error) {
      if (!(error instanceof UnreadableCellError)) throw error;
      return { line, problem: `${field} "${oneLine(cell.slice(0, 200), 60)}" ${error.message}` };
    }
  }
  return { line, input };
}
