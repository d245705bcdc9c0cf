import { describeRanges, type Range, toRanges } from '../../chapter-numbers/ranges.js';
import { groupBy } from '../../common/lists.js';
import { sameUrlKey } from '../../common/urls.js';
import type { LibraryContents } from '../../library/library.js';
import type { Candidate } from '../../model/chapter.js';
import { MAX_NOTICES_OF_A_KIND, type Notice } from '../../model/notice.js';
import type { ChapterRecord } from '../store/chapter-record.entity.js';
import { type ChapterRules, ignoredRanges, leftOutBy } from './chapter-rules.js';
import { chooseEntry } from './choose-entry.js';
import { describeEntry, type Entry } from './entries.js';
import { findGaps } from './gaps.js';
import { noticesOfDoubles, noticesOfRemoved } from './library-notices.js';

/** What a scan saw. */
export interface Findings {
  /** The first source's entries, then each fallback's. */
  entries: Entry[];
  /** One for each source that did not answer. */
  sourceFailures: Notice[];
  /** What the sources that did answer had to say beyond single chapters. */
  sourceNotices?: Notice[];
  library: LibraryContents;
  /** When the library was asked. */
  listedAt: string;
}

export interface PlannedChapter {
  number: number;
  title: string | null;
  url: string;
  releasedAt: string | null;
  weight: number;
  /** One from each source that has it to give. */
  candidates: Candidate[];
  state: 'present' | 'ignored' | 'unavailable' | 'missing';
}

export interface ChapterPlan {
  /** Every number that a source lists, lowest first. */
  chapters: PlannedChapter[];
  /** The library's id for each number that it holds. */
  inLibrary: Map<number, string>;
  notices: Notice[];
  /** Every source answered, so what is not listed has really gone. */
  isComplete: boolean;
}

export interface PlanContext {
  rules: ChapterRules;
  records: readonly ChapterRecord[];
  storedNumber: (number: number) => number;
}

/** Compares the sources with the library. Pure, so that a scan and a preview cannot disagree. */
export function planChapters(findings: Findings, context: PlanContext): ChapterPlan {
  return new Planner(findings, context).plan();
}

class Planner {
  private readonly notices: Notice[] = [];
  private readonly inLibrary: Map<number, string>;
  private readonly isLeftOut: (number: number) => boolean;
  /** Numbers in the library whose entry is still listed, under whatever number. */
  private readonly renumbered = new Set<number>();

  constructor(
    private readonly findings: Findings,
    private readonly context: PlanContext,
  ) {
    this.isLeftOut = leftOutBy(context.rules);
    this.inLibrary = new Map(findings.library.chapters.map(({ number, id }) => [number, id]));
    for (const { number, libraryId, seenAt } of context.records) {
      if (libraryId !== null && seenAt !== null && seenAt >= findings.listedAt) this.inLibrary.set(number, libraryId);
    }
  }

  plan(): ChapterPlan {
    const { sourceFailures, sourceNotices = [], library } = this.findings;
    const byNumber = groupBy(this.numberedEntries(), ({ number }) => this.context.storedNumber(number));
    const chapters = [...byNumber].map(([number, entries]) => this.planChapter(number, entries));
    chapters.sort((a, b) => a.number - b.number);

    const isComplete = sourceFailures.length === 0;
    if (isComplete) {
      this.noteGaps();
      this.noteRemoved(byNumber.keys());
    }
    this.notices.push(...noticesOfDoubles(library.chapters));
    const byKind = groupBy(
      [...sourceFailures, ...sourceNotices, ...this.notices, ...library.notices],
      ({ kind }) => kind,
    );
    const notices = [...byKind.values()].flatMap((ofKind) => ofKind.slice(0, MAX_NOTICES_OF_A_KIND));
    return { chapters, inLibrary: this.inLibrary, notices, isComplete };
  }

  private numberedEntries(): NumberedEntry[] {
    const stillPublished = this.context.records.filter(({ number }) => this.inLibrary.has(number));
    const publishedAs = new Map(
      stillPublished.map(({ publishedUrl, number }) => [sameUrlKey(publishedUrl ?? ''), number]),
    );
    const listed = new Set(this.listedNumbers({ isRuledOut: false }));
    return this.findings.entries.filter((entry): entry is NumberedEntry => {
      const earlier = publishedAs.get(sameUrlKey(entry.url));
      if (earlier !== undefined) this.renumbered.add(earlier);
      if (entry.isRuledOut) return false;
      if (entry.number === null) {
        if (earlier === undefined) {
          this.note('unnumbered', entry, 'has no chapter number. Give it one in chapter_overrides.');
        } else if (listed.has(earlier)) {
          const remedy = 'Remove it from the library, and the real one is fetched.';
          this.note('renumbered', entry, `was published as chapter ${earlier}, which is another entry. ${remedy}`);
        }
        return false;
      }
      if (earlier === undefined || entry.isOverridden || earlier === this.context.storedNumber(entry.number)) {
        return true;
      }
      this.note('renumbered', entry, `was published as chapter ${earlier}, and is now listed as ${entry.number}.`);
      return false;
    });
  }

  private planChapter(number: number, entries: [NumberedEntry, ...NumberedEntry[]]): PlannedChapter {
    const bySource = [...groupBy(entries, ({ seriesUrl }) => seriesUrl).values()];
    const choices = bySource.map((ofSource) => chooseEntry(ofSource, this.context.rules.preferredGroups));
    const available = choices.map(({ chosen }) => chosen).filter(({ obstacle }) => !obstacle);
    const shown = available[0] ?? choices[0]?.chosen ?? entries[0];
    const isIgnored = this.isLeftOut(number) || this.isLeftOut(entries[0].number);
    const state = this.stateOf(number, isIgnored, available);

    for (const rival of isIgnored ? [] : choices.flatMap(({ rivals }) => rivals)) {
      const remedy = 'Give it its own in chapter_overrides.';
      this.note('duplicate_number', rival, `shares the number ${number} with ${describeEntry(shown)}. ${remedy}`);
    }
    if (state === 'unavailable' && shown.obstacle) {
      this.notices.push({
        kind: shown.obstacle.kind,
        message: `Chapter ${number} ${shown.obstacle.reason}.`,
        chapter_url: shown.url,
      });
    }
    const { title, url, releasedAt, weight } = shown;
    return { number, title, url, releasedAt, weight, candidates: available.map(toCandidate), state };
  }

  private stateOf(number: number, isIgnored: boolean, available: readonly Entry[]): PlannedChapter['state'] {
    if (this.inLibrary.has(number)) return 'present';
    if (isIgnored) return 'ignored';
    return available.length > 0 ? 'missing' : 'unavailable';
  }

  private noteGaps(): void {
    const { rules } = this.context;
    const beforeStart: Range = [0, Math.ceil(rules.startChapter ?? 0) - 1];
    const accountedFor = toRanges([...this.inLibrary.keys(), ...this.listedNumbers({ isRuledOut: true })]);
    const excused = [beforeStart, ...ignoredRanges(rules), ...accountedFor];
    const gaps = findGaps(this.listedNumbers({ isRuledOut: false }), excused);
    if (gaps.length === 0) return;
    this.notices.push({ kind: 'gap', message: `No source lists chapter ${describeRanges(gaps)}.` });
  }

  private noteRemoved(planned: Iterable<number>): void {
    const listed = new Set([...planned, ...this.listedNumbers({ isRuledOut: true }), ...this.renumbered]);
    const removed = [...this.inLibrary.keys()].filter((number) => !listed.has(number) && !this.isLeftOut(number));
    this.notices.push(...noticesOfRemoved(removed));
  }

  private listedNumbers({ isRuledOut }: Pick<Entry, 'isRuledOut'>): number[] {
    return this.findings.entries
      .filter((entry) => entry.isRuledOut === isRuledOut)
      .flatMap(({ number }) => number ?? []);
  }

  private note(kind: Notice['kind'], entry: Entry, predicate: string): void {
    this.notices.push({ kind, message: `${describeEntry(entry)} ${predicate}`, chapter_url: entry.url });
  }
}

type NumberedEntry = Entry & { number: number };

function toCandidate({ url, seriesUrl, title, volume, groups = [], language = null, releasedAt }: Entry): Candidate {
  return { url, seriesUrl, title, groups, language, releasedAt, ...(volume && { volume }) };
}
