/** A day of the reader's calendar, as a date field has it: 2026-03-01. */
export function localDayOf(time: string | number): string {
  const date = new Date(time);
  const [month, day] = [date.getMonth() + 1, date.getDate()].map((part) => String(part).padStart(2, '0'));
  return [date.getFullYear(), month, day].join('-');
}

/** A time with no zone is read in the reader's. An address can hold anything, and what is no day gives undefined. */
function instantOf(day: string | null, time: string): string | undefined {
  const date = new Date(`${day ?? ''}T${time}`);
  return /^[12]\d{3}-\d\d-\d\d$/.test(day ?? '') && !Number.isNaN(date.getTime()) ? date.toISOString() : undefined;
}

export const startOf = (day: string | null): string | undefined => instantOf(day, '00:00');
export const endOf = (day: string | null): string | undefined => instantOf(day, '23:59:59.999');

export function nameOfDay(day: string, nowMs: number): string {
  if (day === localDayOf(nowMs)) return 'Today';
  const yesterday = new Date(nowMs);
  if (day === localDayOf(yesterday.setDate(yesterday.getDate() - 1))) return 'Yesterday';
  return new Date(`${day}T12:00`).toLocaleDateString('en', { weekday: 'long', month: 'short', day: 'numeric' });
}

export const timeOfDay = (at: string): string => new Date(at).toLocaleTimeString('en', { timeStyle: 'short' });

/** In the order in which each key first comes. */
export function groupsOf<Item>(items: readonly Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  return [...new Set(items.map(keyOf))].map((key) => [key, items.filter((item) => keyOf(item) === key)]);
}
