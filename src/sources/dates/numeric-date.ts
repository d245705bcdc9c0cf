import { foldText } from '../../chapter-numbers/fold-text.js';
import type { WrittenDay } from './calendar.js';

export const DATE_ORDERS = ['day_first', 'month_first', 'year_first'] as const;

/** How a site writes a date such as 01/02/26. */
export type DateOrder = (typeof DATE_ORDERS)[number];

const YEAR_FIRST = /(?<!\d)(?<year>\d{4}) ?[-/.] ?(?<month>\d\d?) ?[-/.] ?(?<day>\d\d?)(?!\d)/;
const EAST_ASIAN = /(?<!\d)(?:(?<year>\d{4}|\d\d) ?[年년] ?)?(?<month>\d\d?) ?[月월] ?(?<day>\d\d?) ?[日일号號]/;
const VIETNAMESE = /(?<!\d)(?<day>\d\d?) (?:thang|thg) ?(?<month>\d\d?)(?!\d)(?:,? (?:nam )?(?<year>\d{4}))?/;
const VIETNAMESE_MONTH_FIRST = /(?:thang|thg|th) ?(?<month>\d\d?) (?<day>\d\d?),? (?<year>\d{4})/;
const THREE_NUMBERS = /(?<![\d:])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d:])/;

/** A day written in numbers alone. `text` is folded. Null if day and month could be either way round. */
export function readNumericDay(text: string, order: DateOrder | undefined): WrittenDay | null {
  for (const pattern of [YEAR_FIRST, EAST_ASIAN, VIETNAMESE, VIETNAMESE_MONTH_FIRST]) {
    const { year, month, day } = pattern.exec(text)?.groups ?? {};
    if (month) return { year: year ? Number(year) : undefined, month: Number(month), day: Number(day) };
  }

  const [, first, separator, second, last] = THREE_NUMBERS.exec(text) ?? [];
  if (!last) return null;
  const [a, b, c] = [Number(first), Number(second), Number(last)];
  if (order === 'year_first' && last.length === 2) return { year: a, month: b, day: c };
  // Nobody who separates with full stops puts the month first.
  const usualOrder = separator === '.' || a === b ? 'day_first' : undefined;
  const settled = evidentOrder(a, b) ?? order ?? usualOrder;
  if (settled === 'day_first') return { year: c, month: b, day: a };
  return settled === 'month_first' ? { year: c, month: a, day: b } : null;
}

/** The order that a list of one site's dates gives away, as 25/12/2025 does for 01/02/2026. */
export function inferDateOrder(texts: readonly string[]): DateOrder | undefined {
  const orders = new Set<DateOrder>();
  for (const text of new Set(texts)) {
    const [, first, , second] = THREE_NUMBERS.exec(foldText(text)) ?? [];
    const order = evidentOrder(Number(first), Number(second));
    if (order) orders.add(order);
  }
  return orders.size === 1 ? [...orders][0] : undefined;
}

function evidentOrder(first: number, second: number): DateOrder | undefined {
  if (first > 12) return 'day_first';
  return second > 12 ? 'month_first' : undefined;
}
