import { sameUrlKey } from '../../common/urls.js';
import type { ChapterRecord } from '../store/chapter-record.entity.js';
import type { Entry } from './entries.js';
import { placeExtras } from './extras.js';
import type { PlanContext } from './findings.js';
import { bestOffset, followAnchors, matchEntries, skipDroppedPositions } from './following.js';
import { applyNumbering, type NumberingRule } from './numbering.js';
import { pinEntries, type Pinned } from './pinning.js';
import type { Memory } from './pins.js';

/** Gives each source's entries their numbers in the library. The first source first, since fallbacks go by it. */
export class SourceNumberer {
  private readonly records: Map<number, ChapterRecord>;
  private first: readonly Entry[] = [];

  constructor(
    private readonly context: PlanContext,
    private readonly memory: Memory,
  ) {
    this.records = new Map(memory.records.map((record) => [record.number, record]));
  }

  numberFirst(listed: readonly Entry[], isCompleted: boolean): Pinned {
    const { numbering, numberOffset: offset, extras } = this.context.rules;
    const pinned = this.pin(listed, { numbering, offset }, isCompleted, false);
    let entries = numbering === 'as_listed' ? pinned.entries : followAnchors(pinned, pinned.anchors);
    if (numbering === 'position') {
      entries = skipDroppedPositions(entries, pinned.inLibrary, (number) => this.records.get(number));
    }
    // Two sites need not have the same extras, so only these are placed.
    if (extras === 'between') entries = placeExtras(entries, this.unlisted(listed));
    this.first = entries;
    return { ...pinned, entries };
  }

  /** No option says how a fallback counts, so that is told from the entries that it shares with the library or the first source. */
  numberFallback(listed: readonly Entry[], isCompleted: boolean): Pinned {
    const { numbering, numberOffset } = this.context.rules;
    const pinned = this.pin(listed, { numbering, offset: 0 }, isCompleted, true);
    const isFree = ({ key, isOverridden }: Entry): boolean => !isOverridden && !pinned.inLibrary.has(key);
    const matches = numbering === 'as_listed' ? new Map<string, number>() : matchEntries(pinned.entries, this.first);
    if (numbering === 'position') {
      // Two sites' places cannot be compared, so it supplies only what the first source has listed.
      const placed = (entry: Entry): Entry => {
        const number = matches.get(entry.key) ?? this.memory.known.of(entry)[0]?.record.number ?? null;
        return { ...entry, number, isRuledOut: entry.isRuledOut || number === null };
      };
      return { ...pinned, entries: pinned.entries.map((entry) => (isFree(entry) ? placed(entry) : entry)) };
    }

    const matched = pinned.entries.filter(isFree).flatMap(({ key, number: at }) => {
      const given = matches.get(key);
      return at === null || given === undefined ? [] : [{ at, given }];
    });
    const anchors = [...pinned.anchors, ...matched];
    const others = new Set([...this.memory.inLibrary.keys(), ...this.first.flatMap(({ number }) => number ?? [])]);
    if (anchors.length === 0) anchors.push({ at: 0, given: bestOffset(pinned.entries, others, [numberOffset, 0]) });
    return { ...pinned, entries: followAnchors(pinned, anchors) };
  }

  /**
   * Stand-ins for the library's chapters of earlier seasons that the source has dropped.
   * Without them, a new season would seem to be the only one.
   */
  droppedEpisodes(listed: readonly Entry[]): Entry[] {
    const sample = listed.find(({ season }) => (season ?? 0) > 1);
    if (!sample) return [];
    const places = new Set(listed.map(({ season, listed: number }) => `${season ?? 1} ${number ?? ''}`));
    const keys = new Set(listed.map(({ key }) => key));
    return [...this.records.values()]
      .flatMap(({ bindings }) => bindings)
      .flatMap(({ url, seriesUrl, season = 1, listed: number = null }) => {
        const isDropped =
          seriesUrl === sample.seriesUrl && !keys.has(sameUrlKey(url)) && !places.has(`${season} ${number ?? ''}`);
        return isDropped && number !== null
          ? [
              {
                ...sample,
                url,
                key: sameUrlKey(url),
                season,
                listed: number,
                number,
                isOverridden: false,
                isRuledOut: false,
              },
            ]
          : [];
      });
  }

  private pin(listed: readonly Entry[], rule: NumberingRule, isCompleted: boolean, isFallback: boolean): Pinned {
    const dropped = rule.numbering === 'continuous' ? this.droppedEpisodes(listed) : [];
    const ruled = applyNumbering([...listed, ...dropped], rule, isCompleted)
      .slice(0, listed.length)
      .map((entry) => {
        const number = entry.number === null ? null : this.context.storedNumber(entry.number);
        return number === entry.number ? entry : { ...entry, number };
      });
    return pinEntries(ruled, rule, this.memory, isFallback);
  }

  /** The titles of the library's chapters whose entries are not in this list, by their numbers. */
  private unlisted(listed: readonly Entry[]): Map<number, string | null> {
    const keys = new Set(listed.map(({ key }) => key));
    const gone = [...this.records.values()].filter(
      ({ bindings }) => bindings.length > 0 && !bindings.some(({ url }) => keys.has(sameUrlKey(url))),
    );
    return new Map(gone.map(({ number, title }) => [number, title]));
  }
}
