import { sameUrlKey } from '../../common/urls.js';
import { leftOutBy } from './chapter-rules.js';
import { Decisions } from './decisions.js';
import type { Doubt } from './doubts/doubt.js';
import { doubtOffset, doubtRenumbering, doubtRestart, doubtWildNumber } from './doubts/numbers.js';
import { doubtOtherSeries } from './doubts/other-series.js';
import { doubtDated, doubtLabelled, mayBeTooShort, questionOfShort } from './doubts/placeholders.js';
import { type Entry, isNumbered, type NumberedEntry } from './entries.js';
import type { Findings, PlanContext } from './findings.js';
import { Guard } from './guard.js';
import { KnownEntries, numbersByUrl } from './known-entries.js';
import type { Pinned } from './pinning.js';
import { SourceNumberer } from './source-numberer.js';

/** One source's list, numbered and weighed. */
export interface WeighedSource extends Pinned {
  seriesUrl: string;
  isFallback: boolean;
}

/** Raises the doubts about each source's entries. A source that may be another series' gives none. */
export class SourceWeigher {
  readonly guard: Guard;
  readonly known: KnownEntries;
  /** The sources that may be another series'. */
  readonly distrusted = new Set<string>();
  private readonly decisions: Decisions;
  private readonly numberer: SourceNumberer;
  private readonly names: string[];

  constructor(
    private readonly findings: Findings,
    private readonly context: PlanContext,
    private readonly inLibrary: ReadonlyMap<number, string>,
  ) {
    this.decisions = new Decisions(context.reviews ?? []);
    this.guard = new Guard(this.decisions, sameUrlKey(this.firstUrl));
    this.known = new KnownEntries(context.records);
    this.names = [...(context.names ?? [])];
    const filed = numbersByUrl(findings.library.chapters, context.records);
    this.numberer = new SourceNumberer(context, {
      known: this.known,
      inLibrary,
      filed,
      records: context.records.filter(({ number }) => inLibrary.has(number)),
      isLeftOut: leftOutBy(context.rules),
    });
  }

  private get firstUrl(): string {
    return this.context.firstUrl ?? this.findings.entries[0]?.seriesUrl ?? '';
  }

  /** The first source first, since it tells what a fallback should be called. */
  weigh(seriesUrl: string, listed: readonly Entry[]): WeighedSource | null {
    const { rules, entryCounts = {}, records, isTitledBySource = false, reviews = [] } = this.context;
    const details = this.findings.details?.get(seriesUrl);
    const names = details?.title ? [details.title, ...details.otherTitles] : [];
    const isFallback = sameUrlKey(seriesUrl) !== sameUrlKey(this.firstUrl);
    const acquaintance = {
      names: this.names,
      known: this.known,
      chapterTitles: records.map(({ title }) => title),
      countBefore:
        entryCounts[seriesUrl] ??
        Object.entries(entryCounts).find(([url]) => sameUrlKey(url) === sameUrlKey(seriesUrl))?.[1],
      isFallback,
      isLibraryEmpty: this.inLibrary.size === 0,
      expectsTitle: isTitledBySource && !this.findings.unchanged?.has(seriesUrl),
      reviews,
    };
    if (rules.guard && this.guard.raise(doubtOtherSeries({ seriesUrl, names, entries: listed }, acquaintance))) {
      this.distrusted.add(seriesUrl);
      return null;
    }
    this.names.push(...names);

    const isCompleted = details?.status === 'completed';
    const pinned = isFallback
      ? this.numberer.numberFallback(listed, isCompleted)
      : this.numberer.numberFirst(listed, isCompleted);
    const source = { ...pinned, seriesUrl, isFallback };
    if (rules.guard) {
      this.doubtNumbers(source, listed);
      this.doubtPages(source);
    }
    return source;
  }

  private doubtNumbers(source: WeighedSource, listed: readonly Entry[]): void {
    const { rules } = this.context;
    const keys = new Set(listed.map(({ key }) => key));
    const isNew = ({ key, isOverridden }: Entry): boolean =>
      keys.has(key) && !source.inLibrary.has(key) && !isOverridden;
    const raise = (doubt: Doubt | null): boolean =>
      this.guard.raise(doubt && { ...doubt, entries: doubt.entries.filter(isNew) });

    raise(doubtRenumbering(source, source.isFallback ? null : rules.numberOffset));
    const isOffsetInherited =
      !source.isFallback && source.inLibrary.size === 0 && this.decisions.hasSetOffset(rules.numberOffset);
    if (isOffsetInherited) {
      raise(doubtOffset(listed, source.entries, new Set(this.inLibrary.keys()), rules.numberOffset));
    }
    const restart =
      rules.numbering === 'as_listed'
        ? doubtRestart([...source.entries, ...this.numberer.droppedEpisodes(listed)])
        : null;
    const isLeftOut = leftOutBy(rules);
    if (restart?.entries.some((entry) => isNew(entry) && !isLeftOut(entry.number))) raise(restart);

    const numbered = wantedOf(source);
    const isVouchedFor = (entry: Entry): boolean =>
      entry.isOverridden || this.decisions.onEntry('wild_number', entry.key) === 'approved';
    const trusted = new Set([...this.inLibrary.keys(), ...numbered.filter(isVouchedFor).map(({ number }) => number)]);
    raise(doubtWildNumber(numbered, trusted));
  }

  /** An override gives an entry its number, and says nothing of its pages. */
  private doubtPages(source: WeighedSource): void {
    const numbered = wantedOf(source);
    const raise = (doubt: Doubt | null): boolean =>
      this.guard.raise(doubt && { ...doubt, entries: doubt.entries.filter(({ key }) => !source.inLibrary.has(key)) });
    raise(doubtLabelled(numbered, source.inLibrary));
    raise(doubtDated(numbered, Date.parse(this.findings.listedAt), source.inLibrary, this.context.reviews ?? []));
    const short = new Map(this.context.records.flatMap(({ shortEntries }) => Object.entries(shortEntries)));
    for (const entry of numbered.filter(({ url }) => short.has(url))) {
      const pageCount = this.findings.pageCounts?.get(entry.url) ?? short.get(entry.url) ?? 0;
      if (mayBeTooShort(entry.number, pageCount)) {
        this.guard.raise({ ...questionOfShort(entry, pageCount), entries: [entry] });
      }
    }
  }
}

function wantedOf({ entries }: Pinned): NumberedEntry[] {
  return entries.filter(isNumbered).filter(({ isRuledOut }) => !isRuledOut);
}
