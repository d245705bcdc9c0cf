import { lowest } from '../../common/lists.js';
import { foldCase } from '../../common/text/text.js';
import type { Entry } from './entries.js';

export interface Choice {
  chosen: Entry;
  /** Entries with the same number that seem to be other chapters. */
  rivals: Entry[];
}

/** Chooses among one source's entries for one number, which are given oldest first. */
export function chooseEntry(entries: [Entry, ...Entry[]], preferredGroups: readonly string[]): Choice {
  const original = entries.find(({ isOverridden }) => isOverridden) ?? entries[0];
  const rivals = entries.filter((entry) => isAnotherChapter(original, entry));
  const translations = entries.filter((entry) => !isAnotherChapter(original, entry));

  const preferred = preferredGroups.map(foldCase);
  const preferenceOf = ({ groups = [] }: Entry): number => {
    const position = preferred.findIndex((name) => groups.some((group) => foldCase(group) === name));
    return position < 0 ? preferred.length : position;
  };
  const scoreOf = (entry: Entry): number[] => [entry.obstacle ? 1 : 0, entry.isOverridden ? 0 : 1, preferenceOf(entry)];
  return { chosen: lowest(translations, scoreOf) ?? original, rivals };
}

function isAnotherChapter(one: Entry, other: Entry): boolean {
  if (one.written !== other.written && !one.isOverridden) return true;
  if (one.numbersRestart && one.volume !== other.volume) return true;
  // Groups name and bind the same chapter differently, but one group has no reason to.
  const isSameGroup = String(one.groups) === String(other.groups);
  return isSameGroup && (differ(one.volume, other.volume) || differ(one.title, other.title));
}

function differ(one: string | null | undefined, other: string | null | undefined): boolean {
  return Boolean(one && other && foldCase(one) !== foldCase(other));
}
