import { hasPlaceholderLabel } from '../../chapter-numbers/placeholder-labels.js';
import { lowest } from '../../common/lists.js';
import { foldCase } from '../../common/text/text.js';
import { type Entry, groupsOf } from './entries.js';

export interface Choice {
  chosen: Entry;
  /** Entries with the same number that seem to be other chapters. */
  rivals: Entry[];
  /** The entries that are this chapter, the chosen one among them. */
  versions: Entry[];
}

/** What is known of an entry beyond its own line. */
export interface Standing {
  /** The library's chapter came from it, or was there when it was first listed. */
  isPinned: boolean;
  isWithheld: boolean;
}

/** Chooses among one source's entries for one number, which are given oldest first. */
export function chooseEntry(
  all: [Entry, ...Entry[]],
  preferredGroups: readonly string[],
  standingOf: (entry: Entry) => Standing = () => ({ isPinned: false, isWithheld: false }),
): Choice {
  if (all.length === 1) return { chosen: all[0], rivals: [], versions: all };
  // A chapter beats its raw, which is no rival either.
  const raws = all.some((entry) => !hasPlaceholderLabel(entry))
    ? all.filter((entry) => hasPlaceholderLabel(entry) && !entry.isOverridden)
    : [];
  const entries = all.filter((entry) => !raws.includes(entry));
  const claimOf = (entry: Entry): number[] => [
    Number(!standingOf(entry).isPinned),
    Number(!entry.isOverridden),
    Number(standingOf(entry).isWithheld),
  ];
  const original = lowest(entries, claimOf) ?? all[0];
  const versions = entries.filter((entry) => !isAnotherChapter(original, entry));

  const scoreOf = (entry: Entry): number[] => [
    Number(standingOf(entry).isWithheld),
    entry.obstacle ? 1 : 0,
    entry.isOverridden ? 0 : 1,
    preferenceOf(entry, preferredGroups),
    Number(!standingOf(entry).isPinned),
  ];
  const chosen = lowest(versions, scoreOf) ?? original;
  // A site may list a chapter twice, once for paying readers.
  const isTwin = (entry: Entry): boolean => entry !== chosen && !entry.obstacle && groupsOf(entry) === groupsOf(chosen);
  const rivals = entries.filter((entry) => !versions.includes(entry) || isTwin(entry));
  return { chosen, rivals, versions: [...versions.filter((entry) => !isTwin(entry)), ...raws] };
}

/** Lower is better. */
export function preferenceOf({ groups = [] }: Pick<Entry, 'groups'>, preferredGroups: readonly string[]): number {
  const position = preferredGroups.findIndex((name) => groups.some((group) => foldCase(group) === foldCase(name)));
  return position < 0 ? preferredGroups.length : position;
}

function isAnotherChapter(one: Entry, other: Entry): boolean {
  if (one.written !== other.written && !one.isOverridden) return true;
  if (one.numbersRestart && one.volume !== other.volume) return true;
  if (one.season !== other.season && one.season !== null && other.season !== null) return true;
  // Groups name and bind the same chapter differently, but one group has no reason to.
  return groupsOf(one) === groupsOf(other) && (differ(one.volume, other.volume) || differ(one.title, other.title));
}

function differ(one: string | null | undefined, other: string | null | undefined): boolean {
  return Boolean(one && other && foldCase(one) !== foldCase(other));
}
