import widthOf from 'string-width';

export { counted } from '../common/text/text.js';
export { widthOf };

export function cutToWidth(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let kept = '';
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (widthOf(kept + segment) >= width) break;
    kept += segment;
  }
  return `${kept}…`;
}

export function padToWidth(text: string, width: number): string {
  return text + ' '.repeat(Math.max(width - widthOf(text), 0));
}

export function table(rows: readonly (readonly string[])[], indent = ''): string {
  const cleanRows = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cleanRows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  }
  const lines = cleanRows.map((row) => row.map((cell, column) => padToWidth(cell, widths[column] ?? 0)).join('  '));
  return lines.map((line) => (indent + line).trimEnd()).join('\n');
}

/** Text from a source or a server must not be able to steer the terminal, or turn the rest of a line around. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ').replace(/\p{Bidi_Control}/gu, '');
}
