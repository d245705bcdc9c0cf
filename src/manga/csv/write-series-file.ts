import { COLUMNS } from './columns.js';
import { guardFormulas } from './formula-guard.js';

const LINE_END = '\r\n';
/** Without it, Excel reads UTF-8 as Windows-1252. */
const BYTE_ORDER_MARK = '\ufeff';
const NEEDS_QUOTES = /[",;\t\r\n]|\s$/;

export const CSV_HEADER: string = BYTE_ORDER_MARK + COLUMNS.map(({ field }) => field).join(',') + LINE_END;

/** One series, with its line end. Fields that are no setting are left out. */
export function toCsvLine(settings: Record<string, unknown>): string {
  const cells = COLUMNS.map(({ field, format }) => {
    const value = settings[field];
    return isUnset(value) ? '' : toCell(format.write(value));
  });
  return cells.join(',') + LINE_END;
}

function isUnset(value: unknown): boolean {
  if (value === null || value === undefined) return true;
  return typeof value === 'object' && Object.keys(value).length === 0;
}

function toCell(text: string): string {
  const guarded = guardFormulas(text);
  return NEEDS_QUOTES.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}
