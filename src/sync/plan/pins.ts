import { groupBy, lowest } from '../../common/lists.js';
import { blankRecord, type ChapterRecord } from '../store/chapter-record.entity.js';
import type { Entry } from './entries.js';
import { type Known, type KnownEntries, PLAIN_RULE } from './known-entries.js';
import type { NumberingRule } from './numbering.js';

/** So many entries that move by the same amount are a renumbering, and no correction of how they are read. */
export const MIN_RENUMBERED = 3;

/** What says which number an entry has been given. */
export interface Memory {
  known: KnownEntries;
  inLibrary: ReadonlyMap<number, string>;
  /** The numbers of the library's files, by the key of the URL that they name. */
  filed: ReadonlyMap<string, number>;
  isLeftOut: (number: number) => boolean;
  /** Of the chapters that the library has. */
  records: readonly ChapterRecord[];
}

export function ruleOf({ isOverridden, number }: Entry, { numbering, offset }: NumberingRule): string {
  return isOverridden ? `override ${number ?? ''}` : `${numbering} ${offset}`;
}

/** The entries whose number is settled: the library has them, or they were left out under it. */
export function findPins(ruled: readonly Entry[], rule: NumberingRule, memory: Memory): Map<Entry, Known> {
  const { known, inLibrary, isLeftOut } = memory;
  const pins = new Map<Entry, Known>();
  for (const entry of ruled) {
    const settles = ({ record, binding }: Known): boolean =>
      inLibrary.has(record.number) || (isLeftOut(record.number) && binding.rule === ruleOf(entry, rule));
    const pin =
      lowest(known.of(entry).filter(settles), ({ record }) => [record.number === entry.number ? 0 : 1]) ??
      pinByFile(entry, rule, memory);
    if (pin) pins.set(entry, pin);
  }

  // A pin that rests only on an earlier listing may come from a wrong reading, so it counts only if several move alike.
  const isGuess = ([entry, { binding, record }]: [Entry, Known]): boolean =>
    entry.number !== record.number &&
    (!inLibrary.has(record.number) ||
      (binding.listed === undefined && record.publishedUrl === null && binding.rule === ruleOf(entry, rule)));
  const byShift = groupBy([...pins].filter(isGuess), ([{ number }, { record }]) =>
    number === null ? null : number - record.number,
  );
  for (const [shift, guesses] of byShift) {
    if (shift === null || guesses.length < MIN_RENUMBERED) for (const [entry] of guesses) pins.delete(entry);
  }
  for (const [entry, pin] of pinsByName(
    ruled.filter((one) => !pins.has(one)),
    rule,
    memory,
    [...pins.values()],
  )) {
    pins.set(entry, pin);
  }
  return pins;
}

/** A site that renumbers may change the addresses too. Then only the chapters' names tell, if several move alike. */
function pinsByName(
  unpinned: readonly Entry[],
  rule: NumberingRule,
  { records }: Memory,
  pins: readonly Known[],
): [Entry, Known][] {
  const taken = new Set(pins.map(({ record }) => record.number));
  const byName = <Item extends { title: string | null }>(items: readonly Item[]) =>
    groupBy(items, ({ title }) => title?.replace(/[\d.]+/g, '#'));
  const lost = byName(records.filter(({ number }) => !taken.has(number)));
  const matches = [...byName(unpinned)].flatMap(([name, [entry, namesake]]): [Entry, Known][] => {
    const [record, other] = lost.get(name) ?? [];
    const binding = record?.bindings.find(
      (one) => one.seriesUrl === entry.seriesUrl && one.rule === ruleOf(entry, rule),
    );
    const isShifted = record && binding && entry.number !== record.number && entry.listed !== binding.listed;
    return name && isShifted && !namesake && !other
      ? [[entry, { record, binding: { ...binding, url: entry.url } }]]
      : [];
  });
  const byShift = groupBy(matches, ([{ number }, { record }]) => (number ?? NaN) - record.number);
  return [...byShift.values()].filter(({ length }) => length >= MIN_RENUMBERED).flat();
}

/** For a series that is registered anew: a file that names the entry counts as if it had been listed under its number. */
function pinByFile(entry: Entry, rule: NumberingRule, { filed }: Memory): Known | undefined {
  const { url, seriesUrl, key, number, listed, isOverridden } = entry;
  const given = filed.get(key);
  if (given === undefined) return undefined;
  const binding = {
    url,
    seriesUrl,
    rule: isOverridden ? PLAIN_RULE : ruleOf(entry, rule),
    listed: number === null || number === given ? listed : given,
  };
  return { record: blankRecord('', given), binding };
}
