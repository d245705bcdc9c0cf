import { distinct } from '../../common/lists.js';
import type { Numbering } from '../../model/numbering.js';
import { asChapterNumber, type Entry, groupsOf } from './entries.js';
import { findRuns } from './runs.js';

const ONE_SHOT = /one[ _-]?shot|読み?切|단편/i;
/** A later run's chapter 0 goes just before its chapter 1. */
const PROLOGUE_FRACTION = 0.9;

export interface NumberingRule {
  numbering: Numbering;
  offset: number;
}

/** Gives one source's entries the numbers that the series' options ask for. Overrides stand. */
export function applyNumbering(
  entries: readonly Entry[],
  { numbering, offset }: NumberingRule,
  isCompleted: boolean,
): Entry[] {
  const numbers = { as_listed: asListed, continuous: endToEnd, position: byPosition }[numbering](entries);
  const oneShot = isOneShot(entries, isCompleted) ? 1 : null;
  return entries.map((entry) => {
    if (entry.isOverridden) return entry;
    const base = numbers.get(entry) ?? oneShot;
    const number = base === null ? null : asChapterNumber(base + offset);
    return { ...entry, number, written: numbering === 'position' ? null : entry.written };
  });
}

function asListed(entries: readonly Entry[]): Map<Entry, number | null> {
  return new Map(entries.map((entry) => [entry, entry.listed]));
}

function endToEnd(entries: readonly Entry[]): Map<Entry, number | null> {
  const numbers = new Map<Entry, number>();
  let end = 0;
  for (const [index, run] of findRuns(entries).entries()) {
    const start = Math.floor(end);
    for (const entry of run) {
      const listed = entry.listed ?? 0;
      const number = start + (index > 0 && listed < 1 ? PROLOGUE_FRACTION + listed / 10 : listed);
      numbers.set(entry, number);
      end = Math.max(end, number);
    }
  }
  return numbers;
}

/** Translations of one chapter share a place. */
function byPosition(entries: readonly Entry[]): Map<Entry, number | null> {
  const places = new Map<string, { position: number; groups: Set<string> }>();
  const numbers = new Map<Entry, number>();
  let count = 0;
  for (const entry of entries.filter(({ isRuledOut }) => !isRuledOut)) {
    const name = `${entry.season ?? ''} ${entry.numbersRestart ? (entry.volume ?? '') : ''} ${entry.written ?? entry.title ?? ''}`;
    const known = places.get(name);
    const place =
      known && !known.groups.has(groupsOf(entry)) ? known : { position: ++count, groups: new Set<string>() };
    places.set(name, place);
    place.groups.add(groupsOf(entry));
    numbers.set(entry, place.position);
  }
  return numbers;
}

/** A series' only entry, in however many translations. */
function isOneShot(entries: readonly Entry[], isCompleted: boolean): boolean {
  const isAlone =
    entries.every(({ listed }) => listed === null) && distinct(entries.map(groupsOf)).length === entries.length;
  return isAlone && (isCompleted || entries.some(({ title, url }) => ONE_SHOT.test(`${title ?? ''} ${url}`)));
}
