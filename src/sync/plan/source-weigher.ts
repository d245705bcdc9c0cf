import { sameUrlKey } from '../../common/urls.js';
import { leftOutBy } from './chapter-rules.js';
import { Decisions } from './decisions.js';
import type { Doubt } from './doubts/doubt.js';
import { doubtRenumbering, doubtRestart, doubtWildNumber } from './doubts/numbers.js';
import { doubtOtherSeries } from './doubts/other-series.js';
import { doubtDated, doubtLabelled, mayBeTooShort, questionOfShort } from './doubts/placeholders.js';
import { type Entry, isNumbered } from './entries.js';
import { placeExtras } from './extras.js';
import type { Findings, PlanContext } from './findings.js';
import { Guard } from './guard.js';
import { KnownEntries } from './known-entries.js';
import { applyNumbering, type NumberingRule } from './numbering.js';
import { pinEntries, type Pinned } from './pinning.js';

/** One source's list, numbered and weighed. */
export interface WeighedSource extends Pinned {
  seriesUrl: string;
}

/** Numbers each source's entries, and raises the doubts about them. A source that may be another series' gives none. */
export class SourceWeigher {
  readonly guard: Guard;
  readonly known: KnownEntries;
  /** The sources that may be another series'. */
  readonly distrusted = new Set<string>();
  private readonly decisions: Decisions;
  private readonly names: string[];

  constructor(
    private readonly findings: Findings,
    private readonly context: PlanContext,
    private readonly inLibrary: ReadonlyMap<number, string>,
  ) {
    this.decisions = new Decisions(context.reviews ?? []);
    this.guard = new Guard(this.decisions);
    this.known = new KnownEntries(context.records);
    this.names = [...(context.names ?? [])];
  }

  /** The first source first, since it tells what a fallback should be called. */
  weigh(seriesUrl: string, listed: readonly Entry[]): WeighedSource | null {
    const { rules, firstUrl = this.findings.entries[0]?.seriesUrl ?? '', entryCounts } = this.context;
    const details = this.findings.details?.get(seriesUrl);
    const names = details?.title ? [details.title, ...details.otherTitles] : [];
    const isFallback = sameUrlKey(seriesUrl) !== sameUrlKey(firstUrl);
    const acquaintance = {
      names: this.names,
      known: this.known,
      chapterTitles: this.context.records.map(({ title }) => title),
      countBefore: entryCounts?.[seriesUrl],
      isFallback,
      isLibraryEmpty: this.inLibrary.size === 0,
    };
    if (rules.guard && this.guard.raise(doubtOtherSeries({ seriesUrl, names, entries: listed }, acquaintance))) {
      this.distrusted.add(seriesUrl);
      return null;
    }
    this.names.push(...names);

    const rule = {
      numbering: rules.numbering,
      offset: isFallback ? this.decisions.offsetOf(seriesUrl) : rules.numberOffset,
    };
    const ruled = applyNumbering(listed, rule, details?.status === 'completed').map((entry) => this.asStored(entry));
    const pinned = pinEntries(ruled, rule, this.known, this.inLibrary);
    // Two sites need not have the same extras, so their places would not agree.
    const entries =
      rules.extras === 'between' && !isFallback ? placeExtras(pinned.entries, this.isBound(listed)) : pinned.entries;
    const source = { ...pinned, entries, seriesUrl };
    if (rules.guard) this.raiseDoubts(source, rule);
    return source;
  }

  private raiseDoubts(source: WeighedSource, { numbering, offset }: NumberingRule): void {
    const numbered = source.entries.filter(isNumbered).filter(({ isRuledOut }) => !isRuledOut);
    const isNew = ({ key, isOverridden }: Entry): boolean => !source.inLibrary.has(key) && !isOverridden;
    const raise = (doubt: Doubt | null): boolean =>
      this.guard.raise(doubt && { ...doubt, entries: doubt.entries.filter(isNew) });

    raise(doubtRenumbering(source, offset));
    const restart = numbering === 'as_listed' ? doubtRestart(source.entries) : null;
    const isLeftOut = leftOutBy(this.context.rules);
    if (restart?.entries.some((entry) => isNew(entry) && !isLeftOut(entry.number))) raise(restart);

    const isVouchedFor = (entry: Entry): boolean =>
      entry.isOverridden || this.decisions.onEntry('wild_number', entry.key) === 'approved';
    const trusted = new Set([...this.inLibrary.keys(), ...numbered.filter(isVouchedFor).map(({ number }) => number)]);
    raise(doubtWildNumber(numbered, trusted));

    // An override gives an entry its number, and says nothing of its pages.
    const unpinned = (doubt: Doubt | null): Doubt | null =>
      doubt && { ...doubt, entries: doubt.entries.filter(({ key }) => !source.inLibrary.has(key)) };
    this.guard.raise(unpinned(doubtLabelled(numbered)));
    this.guard.raise(unpinned(doubtDated(numbered, Date.parse(this.findings.listedAt), source.inLibrary)));
    const short = new Map(this.context.records.flatMap(({ shortEntries }) => Object.entries(shortEntries)));
    for (const entry of numbered.filter(({ url }) => short.has(url))) {
      const pageCount = this.findings.pageCounts?.get(entry.url) ?? short.get(entry.url) ?? 0;
      if (mayBeTooShort(entry.number, pageCount)) {
        this.guard.raise({ ...questionOfShort(entry, pageCount), entries: [entry] });
      }
    }
  }

  private asStored(entry: Entry): Entry {
    const number = entry.number === null ? null : this.context.storedNumber(entry.number);
    return number === entry.number ? entry : { ...entry, number };
  }

  /** Whether the library has this number for an entry that the source may have dropped. */
  private isBound(listed: readonly Entry[]): (number: number) => boolean {
    const keys = new Set(listed.map(({ key }) => key));
    const bound = this.context.records.filter(
      ({ number, bindings }) => this.inLibrary.has(number) && bindings.some(({ url }) => !keys.has(sameUrlKey(url))),
    );
    return (number) => bound.some((record) => record.number === number);
  }
}
