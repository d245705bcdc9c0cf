import { groupBy, lowest } from '../../common/lists.js';
import type { Binding } from '../store/chapter-record.entity.js';
import { asChapterNumber, type Entry } from './entries.js';
import { type Known, type KnownEntries, PLAIN_RULE } from './known-entries.js';
import type { NumberingRule } from './numbering.js';

/** So many entries that move by the same amount are a renumbering, and no correction of how they are read. */
export const MIN_RENUMBERED = 3;

/** An entry whose chapter is in the library under another number than it would now get. */
export interface Displaced {
  entry: Entry;
  known: Known;
  /** The number that it would now get. */
  wanted: number | null;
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
  reruled: (Displaced & { wanted: number })[];
  /** The operator has taken back the only number that they had. */
  unnumbered: Displaced[];
}

/** Its number came from an override that is there no longer. */
export function isUndone({ entry, known }: Pick<Displaced, 'entry' | 'known'>): boolean {
  return !entry.isOverridden && (known.binding.rule?.startsWith('override') ?? false);
}

/** Keeps one source's entries at the numbers that they were given, whatever their rule now says. */
export function pinEntries(
  ruled: readonly Entry[],
  rule: NumberingRule,
  known: KnownEntries,
  library: ReadonlyMap<number, string>,
): Pinned {
  const pinned: Pinned = {
    entries: [],
    inLibrary: new Set(),
    bindings: new Map(),
    shifted: [],
    reruled: [],
    unnumbered: [],
  };
  const pins = pinsOf(ruled, rule, known, library);
  const anchors: { at: number; drift: number }[] = [];
  let lastMove = 0;

  for (const entry of ruled) {
    const { url, seriesUrl, listed, number, key } = entry;
    const fresh = { url, seriesUrl, rule: ruleOf(entry, rule), listed, ruled: number };
    const pin = pins.get(entry);
    pinned.bindings.set(key, fresh);
    if (!pin) continue;

    const [{ binding }, given] = [pin, pin.record.number];
    pinned.inLibrary.add(key);
    if (number === null && !entry.isRuledOut && isUndone({ entry, known: pin })) {
      pinned.unnumbered.push({ entry, known: pin, wanted: null });
      pinned.bindings.set(key, binding);
    } else if (binding.rule !== null && binding.rule !== fresh.rule) {
      // An extra that was placed between two chapters goes along with them.
      const wanted =
        number === null && binding.ruled === null
          ? asChapterNumber(given + lastMove)
          : wantedBy(entry, pin, fresh.rule);
      if (number !== null && !entry.isOverridden) lastMove = (wanted ?? given) - given;
      if (wanted !== null && wanted !== given && !entry.isRuledOut) {
        pinned.reruled.push({ entry, known: pin, wanted });
        pinned.bindings.set(key, binding);
      }
    } else if (
      binding.rule !== null &&
      number !== given &&
      binding.listed !== listed &&
      rule.numbering !== 'position' &&
      !entry.isRuledOut
    ) {
      pinned.shifted.push({ entry, known: pin, wanted: number });
      pinned.bindings.set(key, binding);
    } else if (number !== null && !entry.isOverridden) anchors.push({ at: number, drift: given - number });
  }

  const follow = rule.numbering === 'as_listed' ? null : following(anchors);
  pinned.entries = ruled.map((entry) => {
    const given = pins.get(entry)?.record.number;
    if (given !== undefined) return given === entry.number ? entry : { ...entry, number: given };
    return follow && entry.number !== null && !entry.isOverridden ? { ...entry, number: follow(entry.number) } : entry;
  });
  return pinned;
}

function ruleOf({ isOverridden, number }: Entry, { numbering, offset }: NumberingRule): string {
  return isOverridden ? `override ${number ?? ''}` : `${numbering} ${offset}`;
}

/** What an approved renumbering has put between an entry and its rule stays there if only the offset changes. */
function wantedBy({ number, isOverridden }: Entry, { binding, record }: Known, rule: string): number | null {
  const isSameKind = !isOverridden && binding.rule?.split(' ')[0] === rule.split(' ')[0];
  const drift = isSameKind && typeof binding.ruled === 'number' ? record.number - binding.ruled : 0;
  return number === null ? null : asChapterNumber(number + drift);
}

function pinsOf(
  ruled: readonly Entry[],
  rule: NumberingRule,
  known: KnownEntries,
  library: ReadonlyMap<number, string>,
): Map<Entry, Known> {
  const pins = new Map<Entry, Known>();
  for (const entry of ruled) {
    const found = known.of(entry).filter((one) => library.has(one.record.number));
    const pin = lowest(found, ({ record }) => [record.number === entry.number ? 0 : 1]);
    if (pin) pins.set(entry, pin);
  }

  // All that is known of these is that they were once listed under that number, perhaps by a wrong reading.
  const isGuess = ([entry, { binding, record }]: [Entry, Known]): boolean =>
    binding.rule === PLAIN_RULE &&
    binding.listed === undefined &&
    record.publishedUrl === null &&
    entry.number !== record.number &&
    ruleOf(entry, rule) === PLAIN_RULE;
  const byShift = groupBy([...pins].filter(isGuess), ([{ number }, { record }]) =>
    number === null ? null : number - record.number,
  );
  for (const [shift, guesses] of byShift) {
    if (shift === null || guesses.length < MIN_RENUMBERED) for (const [entry] of guesses) pins.delete(entry);
  }
  return pins;
}

/** Positions and seasons' starts move when the source adds or drops an old entry. New ones count on from those before. */
function following(anchors: { at: number; drift: number }[]): (number: number) => number | null {
  const sorted = anchors.toSorted((a, b) => a.at - b.at);
  return (number) => asChapterNumber(number + ((sorted.findLast(({ at }) => at <= number) ?? sorted[0])?.drift ?? 0));
}
