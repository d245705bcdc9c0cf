import { sameUrlKey } from '../../common/urls.js';
import type { Binding, ChapterRecord } from '../store/chapter-record.entity.js';
import { asChapterNumber, type Entry } from './entries.js';

import { bindingsOf, type Known } from './known-entries.js';
import type { NumberingRule } from './numbering.js';
import { findPins, type Memory, ruleOf } from './pins.js';

/** An entry whose chapter is in the library under another number than it would now get. */
export interface Displaced {
  entry: Entry;
  known: Known;
  /** The number that it would now get. */
  wanted: number | null;
}

/** Where a source's own count is known to meet the library's. */
export interface Anchor {
  at: number;
  given: number;
}

export interface Pinned {
  /** Those that the library has keep their number there. */
  entries: Entry[];
  /** The keys of those. */
  inLibrary: Set<string>;
  /** What is to be stored for each entry, by its key. */
  bindings: Map<string, Binding>;
  /** The source has changed their numbers. */
  shifted: Displaced[];
  /** The operator has. */
  reruled: (Displaced & { wanted: number; fresh: Binding })[];
  /** The operator has taken back the only number that they had. */
  unnumbered: Displaced[];
  /** The others that are pinned. */
  anchors: Anchor[];
}

/** Its number came from an override that is there no longer. */
export function isUndone({ entry, known }: Pick<Displaced, 'entry' | 'known'>): boolean {
  return !entry.isOverridden && (known.binding.rule?.startsWith('override') ?? false);
}

/** Keeps one source's entries at the numbers that they were given, whatever their rule now says. */
export function pinEntries(ruled: readonly Entry[], rule: NumberingRule, memory: Memory, isFallback: boolean): Pinned {
  const pinned: Pinned = {
    entries: [],
    inLibrary: new Set(),
    bindings: new Map(),
    shifted: [],
    reruled: [],
    unnumbered: [],
    anchors: [],
  };
  const pins = findPins(ruled, rule, memory);

  for (const entry of ruled) {
    const { url, seriesUrl, listed, number, key, season, isRuledOut, isOverridden } = entry;
    const fresh = {
      url,
      seriesUrl,
      rule: ruleOf(entry, rule),
      listed,
      ruled: number,
      ...(season !== null && { season }),
    };
    const known = pins.get(entry);
    pinned.bindings.set(key, fresh);
    if (!known) continue;
    pinned.inLibrary.add(key);
    if (isRuledOut) continue;

    const [{ binding }, given] = [known, known.record.number];
    const hasOtherRule = binding.rule !== null && binding.rule !== fresh.rule;
    // A fallback's files move along with the first source's, whose options these are.
    const isReruled = hasOtherRule && (!isFallback || isOverridden || isUndone({ entry, known }));
    const wanted = isReruled ? wantedBy(entry, known, fresh.rule) : null;
    if (number === null && isUndone({ entry, known })) {
      pinned.unnumbered.push({ entry, known, wanted });
      pinned.bindings.set(key, binding);
    } else if (wanted !== null && wanted !== given) {
      pinned.reruled.push({ entry, known, wanted, fresh });
      pinned.bindings.set(key, binding);
    } else if (
      !isReruled &&
      binding.rule !== null &&
      number !== given &&
      binding.listed !== listed &&
      rule.numbering !== 'position'
    ) {
      pinned.shifted.push({ entry, known, wanted: number });
      pinned.bindings.set(key, { ...binding, relisted: listed });
    } else if (number !== null && !isOverridden) pinned.anchors.push({ at: number, given });
  }

  pinned.entries = ruled.map((entry) => {
    const given = pins.get(entry)?.record.number;
    return given === undefined || given === entry.number ? entry : { ...entry, number: given };
  });
  return pinned;
}

/** What an approved renumbering has put between an entry and its rule stays there if only the offset changes. */
function wantedBy({ number, isOverridden }: Entry, { binding, record }: Known, rule: string): number | null {
  const isSameKind = !isOverridden && binding.rule?.split(' ')[0] === rule.split(' ')[0];
  const drift = isSameKind && typeof binding.ruled === 'number' ? record.number - binding.ruled : 0;
  return number === null ? null : asChapterNumber(number + drift);
}

/** The record after the operator has accepted that a source calls its entries what it now does, under this rule. */
export function withNumbersAccepted(record: ChapterRecord, sourceKey: string, offset: number): Binding[] {
  return bindingsOf(record).map((binding) => {
    if (
      binding.seriesUrl === '' ||
      sameUrlKey(binding.seriesUrl) !== sourceKey ||
      binding.rule === null ||
      binding.rule.startsWith('override')
    ) {
      return binding;
    }
    const { relisted = binding.listed, ruled, ...rest } = binding;
    return { ...rest, listed: relisted, rule: binding.rule.replace(/\S+$/, String(offset)) };
  });
}
