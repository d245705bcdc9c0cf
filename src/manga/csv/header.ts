import { oneLine } from '../../common/text/text.js';
import type { Column } from './columns.js';
import { UnreadableFileError } from './errors.js';
import { meaningOf, resembledColumn } from './headings.js';
import type { CsvRecord } from './records.js';

const HOW_TO_IGNORE = 'or put # before its heading to have it ignored.';

/**
 * Where each setting is in a row.
 * @throws UnreadableFileError rather than lose a column that may hold a setting.
 */
export function readHeader({ line, cells }: CsvRecord): Map<Column, number> {
  const meanings = cells.map(meaningOf);
  const clearlyNamed = new Set(meanings.filter((meaning) => !meaning?.isVague).map((meaning) => meaning?.column));
  const positions = new Map<Column, number>();

  for (const [position, heading] of cells.entries()) {
    const meaning = meanings[position];
    if (!meaning) {
      refuseIfMisspelt(heading, line);
      continue;
    }
    const { column, isVague } = meaning;
    if (isVague && clearlyNamed.has(column)) continue;

    const earlier = positions.get(column);
    if (earlier !== undefined) {
      const both = `columns ${earlier + 1} and ${position + 1}`;
      throw new UnreadableFileError(line, `${both} both mean ${column.field}. Remove one, ${HOW_TO_IGNORE}`);
    }
    positions.set(column, position);
  }
  return positions;
}

function refuseIfMisspelt(heading: string, line: number): void {
  const resembled = resembledColumn(heading);
  if (!resembled) return;
  const cause = `the column "${oneLine(heading, 80)}" is unknown, but looks like ${resembled.field}.`;
  throw new UnreadableFileError(line, `${cause} Rename it, ${HOW_TO_IGNORE}`);
}
