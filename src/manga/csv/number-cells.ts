import { UnreadableCellError } from './errors.js';

const PLAIN = /^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i;
const GROUPED = /^([+-]?[1-9]\d{0,2}([.,\s'’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;
/** 1,440 and 1.440: the mark may stand for thousands or for decimals. */
const TWO_READINGS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

/** Reads a decimal point or comma, and marks between thousands. What is no number stays text. */
export function readNumber(cell: string): number | string {
  const text = withAsciiDigits(cell);
  if (TWO_READINGS.test(text)) {
    const [whole, decimal] = [text.replace(/[.,]/, ''), writeNumber(Number(text.replace(',', '.')))];
    throw new UnreadableCellError(`can be read in two ways. Write ${whole} or ${decimal}.`);
  }
  if (PLAIN.test(text)) return Number(text.replace(',', '.'));

  const [, grouped, mark, decimals = '0'] = GROUPED.exec(text) ?? [];
  return grouped && mark ? Number(`${grouped.replaceAll(mark, '')}.${decimals}`) : cell;
}

/** Where only a whole number is valid, 1,440 has one reading. 360.000 still has two. */
export function readWholeNumber(cell: string): number | string {
  const text = withAsciiDigits(cell);
  const hasThousandsMark = TWO_READINGS.test(text) && !text.endsWith('000');
  return hasThousandsMark ? Number(text.replace(/[.,]/, '')) : readNumber(cell);
}

/** A fourth decimal tells 1.125 from 1125. */
export function writeNumber(value: unknown): string {
  const text = String(value);
  return TWO_READINGS.test(text) ? `${text}0` : text;
}

function withAsciiDigits(cell: string): string {
  // A leading apostrophe is how a spreadsheet keeps a number as text.
  return cell.normalize('NFKC').trim().replace('−', '-').replace(/^'/, '');
}
