import { setImmediate } from 'node:timers/promises';
import { describeRanges, type Range, toRanges } from '../../chapter-numbers/ranges.js';
import { groupBy } from '../../common/lists.js';
import { MINUTE_MS, toIso } from '../../common/time/clock.js';
import { sameUrlKey } from '../../common/urls.js';
import type { Move } from '../../library/library.js';
import type { Candidate } from '../../model/chapter.js';
import { MAX_NOTICES_OF_A_KIND, type Notice } from '../../model/notice.js';
import type { Binding, ChapterRecord, NewerVersion } from '../store/chapter-record.entity.js';
import { ignoredRanges, leftOutBy } from './chapter-rules.js';
import { type Choice, chooseEntry, type Standing } from './choose-entry.js';
import type { Doubt } from './doubts/doubt.js';
import { describeEntry, type Entry, isNumbered, type NumberedEntry } from './entries.js';
import type { Findings, PlanContext } from './findings.js';
import { findGaps } from './gaps.js';
import { noticesOfDoubles, noticesOfRemoved } from './library-notices.js';
import { type MovePlan, planMoves } from './moves.js';
import { findNewerVersions, type Holding } from './newer-versions.js';
import { noticeOfShifted, noticeOfUndone, noticesOfOldCopies } from './number-notices.js';
import { SourceWeigher, type WeighedSource } from './source-weigher.js';
import { planVolumes } from './volumes.js';

/** Earlier entries of a chapter that are remembered after they have gone from the list. */
const MAX_UNLISTED_BINDINGS = 5;
const LONG_LIST = 2000;

export interface PlannedChapter {
  number: number;
  title: string | null;
  url: string;
  releasedAt: string | null;
  weight: number;
  /** One from each source that has it to give. */
  candidates: Candidate[];
  /** `held` waits for a review, and `delayed` for `delay_minutes`. */
  state: 'present' | 'ignored' | 'unavailable' | 'held' | 'rejected' | 'delayed' | 'missing';
  bindings: Binding[];
  /** Set for a new release. */
  firstSeenAt: string | null;
  /** Of a chapter that is present. With `candidate`, it is to be replaced. */
  newer?: NewerVersion & { candidate?: Candidate };
}

export interface ChapterPlan {
  /** Every number that a source lists, lowest first. */
  chapters: PlannedChapter[];
  /** Every entry of the trusted sources, under its number in the library. */
  entries: Entry[];
  /** The library's id for each number that it has. */
  inLibrary: Map<number, string>;
  notices: Notice[];
  questions: Doubt[];
  moves: Move[];
  rebindings: MovePlan['rebindings'];
  /** The sources that may be another series'. */
  distrusted: ReadonlySet<string>;
  /** When the first delayed chapter is due. */
  delayedUntil: string | null;
  /** Every source answered and is believed, so what is not listed has really gone. */
  isComplete: boolean;
}

/** Compares the sources with the library. Pure, so that a scan and a preview cannot disagree. */
export function planChapters(findings: Findings, context: PlanContext): ChapterPlan {
  return new Planner(findings, context).plan();
}

/** The same, with pauses for other work if the list is long. */
export async function planChaptersInSteps(findings: Findings, context: PlanContext): Promise<ChapterPlan> {
  if (findings.entries.length < LONG_LIST) return planChapters(findings, context);
  await setImmediate();
  const planner = new Planner(findings, context);
  await setImmediate();
  return planner.plan();
}

class Planner {
  private readonly notices: Notice[] = [];
  private readonly inLibrary: Map<number, string>;
  private readonly isLeftOut: (number: number) => boolean;
  private readonly records: Map<number, ChapterRecord>;
  private readonly isFirstScan: boolean;
  private readonly weigher: SourceWeigher;
  private readonly sources: WeighedSource[];
  private readonly movePlan: MovePlan;
  private readonly entries: Entry[];
  private readonly listedKeys: Set<string>;
  private readonly holdings: Holding[] = [];
  /** The numbers that the library has only in a volume. */
  private readonly inVolumes = new Set<number>();

  constructor(
    private readonly findings: Findings,
    private readonly context: PlanContext,
  ) {
    this.isLeftOut = leftOutBy(context.rules);
    this.records = new Map(context.records.map((record) => [record.number, record]));
    this.isFirstScan = !context.records.some(({ listedUrl }) => listedUrl !== null);
    this.inLibrary = new Map(findings.library.chapters.map(({ number, id }) => [number, id]));
    for (const { number, libraryId, seenAt, movingTo } of context.records) {
      // The library's list may lack what has just arrived, and a file that is on its way to another number.
      const isThere = movingTo !== null || (seenAt !== null && seenAt >= findings.listedAt);
      if (libraryId !== null && isThere) this.inLibrary.set(number, libraryId);
    }
    this.weigher = new SourceWeigher(findings, context, this.inLibrary);
    const bySource = groupBy(findings.entries, ({ seriesUrl }) => seriesUrl);
    this.sources = [...bySource].flatMap(([seriesUrl, entries]) => this.weigher.weigh(seriesUrl, entries) ?? []);
    const ours = context.records.filter(
      ({ number, publishedUrl }) => publishedUrl !== null && this.inLibrary.has(number),
    );
    this.movePlan = planMoves(this.sources, context.keepsBooks ? ours : [], this.inLibrary);
    const { released } = this.movePlan;
    this.entries = this.sources
      .flatMap(({ entries }) => entries)
      .map((entry) => (released.has(entry.key) ? { ...entry, number: released.get(entry.key) ?? null } : entry));
    this.listedKeys = new Set(this.entries.map(({ key }) => key));
  }

  plan(): ChapterPlan {
    const { sourceFailures, sourceNotices = [], library } = this.findings;
    const { guard, distrusted } = this.weigher;
    const isComplete = sourceFailures.length === 0 && distrusted.size === 0;
    this.countVolumes(isComplete);
    const wanted = this.entries.filter(({ isRuledOut }) => !isRuledOut);
    for (const entry of wanted.filter(({ number }) => number === null)) {
      this.note('unnumbered', entry, 'has no chapter number. Give it one in chapter_overrides.');
    }
    const byNumber = groupBy(wanted.filter(isNumbered), ({ number }) => number);
    const hasRival = (entry: Entry, number: number): boolean =>
      byNumber
        .get(number)
        ?.some((other) => other.seriesUrl === entry.seriesUrl && !this.isPinned(other.key) && !guard.of(other)) ??
      false;
    const overridden = this.entries.filter(({ isOverridden, key }) => isOverridden && !this.movePlan.released.has(key));
    this.notices.push(
      ...this.movePlan.notices,
      ...(this.context.rules.extras === 'skip'
        ? this.sources.flatMap(({ unnumbered }) => unnumbered).map(noticeOfUndone)
        : []),
      ...this.sources
        .flatMap(({ shifted }) => shifted)
        .filter(({ known }) => this.inLibrary.has(known.record.number))
        .map((one) => noticeOfShifted(one, this.inLibrary, hasRival)),
      ...overridden.flatMap((entry) => noticesOfOldCopies(entry, this.weigher.known, this.inLibrary)),
    );
    if (this.context.rules.needsApproval) this.askApproval(byNumber);
    const chapters = this.withNewerVersions(
      [...byNumber].map(([number, entries]) => this.planChapter(number, entries)),
    );
    chapters.sort((a, b) => a.number - b.number);

    if (isComplete) this.notices.push(...this.noticesOfLists());
    const keptOut = new Set(
      chapters.filter(({ state }) => state === 'held' || state === 'rejected').map(({ number }) => number),
    );
    const isKeptOut = (number: number): boolean => keptOut.has(number);
    const all = [
      ...sourceFailures,
      ...sourceNotices,
      ...this.notices,
      ...guard.notices(isKeptOut),
      ...noticesOfDoubles(library.chapters),
      ...library.notices,
    ];
    const dueTimes = chapters.flatMap(({ state, firstSeenAt }) =>
      state === 'delayed' ? [this.dueAt(firstSeenAt)] : [],
    );
    return {
      chapters,
      entries: this.entries,
      inLibrary: this.inLibrary,
      notices: [...groupBy(all, ({ kind }) => kind).values()].flatMap((ofKind) =>
        ofKind.slice(0, MAX_NOTICES_OF_A_KIND),
      ),
      questions: guard.questions(isKeptOut),
      moves: this.movePlan.moves,
      rebindings: this.movePlan.rebindings,
      distrusted,
      delayedUntil: dueTimes.sort()[0] ?? null,
      isComplete,
    };
  }

  /** After the entries have their numbers, since a volume has no file of one chapter that could pin or move. */
  private countVolumes(isComplete: boolean): void {
    const remembered = isComplete ? [] : this.context.records;
    const { holders, notices } = planVolumes(this.findings.library.volumes ?? [], this.entries, remembered);
    this.notices.push(...notices);
    for (const [number, id] of holders) {
      if (this.inLibrary.has(number)) continue;
      this.inLibrary.set(number, id);
      this.inVolumes.add(number);
    }
  }

  /** One answer covers a chapter's entries at every source. */
  private askApproval(byNumber: ReadonlyMap<number, NumberedEntry[]>): void {
    const entries = [...byNumber].flatMap(([number, ofNumber]) =>
      this.inLibrary.has(number) || this.isLeftOut(number) ? [] : ofNumber.filter(({ obstacle }) => !obstacle),
    );
    const message = 'New chapters of this series wait for your approval. Publish them?';
    this.weigher.guard.raise({ reason: 'approval', cause: 'series', message, entries });
  }

  private planChapter(number: number, entries: [NumberedEntry, ...NumberedEntry[]]): PlannedChapter {
    const { guard } = this.weigher;
    const standingOf = (entry: Entry): Standing => ({
      isPinned: this.isPinned(entry.key),
      isWithheld: guard.of(entry) !== undefined,
    });
    const bySource = [...groupBy(entries, ({ seriesUrl }) => seriesUrl).values()];
    const choices = bySource.map((ofSource) => chooseEntry(ofSource, this.context.rules.preferredGroups, standingOf));
    const isAvailable = (entry: Entry): boolean => !entry.obstacle && !guard.of(entry);
    const available = choices.map(({ chosen }) => chosen).filter(isAvailable);
    const withheld = choices.find(({ chosen }) => !chosen.obstacle && guard.of(chosen))?.chosen;
    const shown = available[0] ?? withheld ?? choices[0]?.chosen ?? entries[0];
    const isIgnored = this.isLeftOut(number) || (number === this.context.storedNumber(0) && this.isLeftOut(0));

    const record = this.records.get(number);
    const replacesPlaceholder = Boolean(
      record?.withheld && record.withheld !== 'delayed' && record.listedUrl !== shown.url,
    );
    const isNewRelease = !this.isFirstScan && (!record?.listedUrl || replacesPlaceholder);
    const firstSeenAt = isNewRelease ? this.findings.listedAt : (record?.firstSeenAt ?? null);
    const state = this.inLibrary.has(number) ? 'present' : isIgnored ? 'ignored' : this.stateOf(shown, firstSeenAt);
    if (!isIgnored) this.noteRivals(number, shown, choices);
    if (state === 'unavailable' && shown.obstacle) {
      this.notices.push({
        kind: shown.obstacle.kind,
        message: `Chapter ${number} ${shown.obstacle.reason}.`,
        chapter_url: shown.url,
      });
    }
    const versions = choices.flatMap((choice) => choice.versions);
    if (record?.inLibrary && state === 'present' && !isIgnored && !this.inVolumes.has(number)) {
      this.holdings.push({ record, entries: versions.filter(isAvailable) });
    }

    const { title, url, releasedAt, weight } = shown;
    const bindings = this.bindingsOf(
      number,
      versions.filter((entry) => !guard.of(entry) || state !== 'present'),
    );
    return {
      number,
      title,
      url,
      releasedAt,
      weight,
      candidates: available.map(toCandidate),
      state,
      bindings,
      firstSeenAt,
    };
  }

  private stateOf(shown: Entry, firstSeenAt: string | null): PlannedChapter['state'] {
    if (shown.obstacle) return 'unavailable';
    const withheld = this.weigher.guard.of(shown);
    if (withheld) return withheld.isRejected ? 'rejected' : 'held';
    return this.dueAt(firstSeenAt) > this.findings.listedAt ? 'delayed' : 'missing';
  }

  private dueAt(firstSeenAt: string | null): string {
    const { delayMinutes } = this.context.rules;
    return firstSeenAt === null || delayMinutes === 0 ? '' : toIso(Date.parse(firstSeenAt) + delayMinutes * MINUTE_MS);
  }

  private noteRivals(number: number, shown: Entry, choices: readonly Choice[]): void {
    for (const rival of choices.flatMap(({ rivals }) => rivals)) {
      // A placeholder is no other chapter, and a renumbered source's numbers mean nothing until that is settled.
      if (['placeholder', 'renumbered'].includes(this.weigher.guard.of(rival)?.doubt.reason ?? '')) continue;
      this.note(
        'duplicate_number',
        rival,
        `shares the number ${number} with ${describeEntry(shown)}. Give it its own in chapter_overrides.`,
      );
    }
  }

  /** A chapter that is in the library keeps what it was bound to, though a source may not list that just now. */
  private bindingsOf(number: number, entries: readonly Entry[]): Binding[] {
    const { released } = this.movePlan;
    const current = entries.flatMap((entry): Binding | Binding[] => {
      const { url, seriesUrl, listed, key } = entry;
      if (released.has(key)) return [{ url, seriesUrl, listed, ruled: number, rule: `override ${number}` }];
      return this.sources.find((source) => source.seriesUrl === seriesUrl)?.bindings.get(key) ?? [];
    });
    const record = this.inLibrary.has(number) ? this.records.get(number) : undefined;
    const earlier = (record?.bindings ?? []).filter(
      ({ url }) => !current.some((one) => one.url === url) && !this.listedKeys.has(sameUrlKey(url)),
    );
    return [...current, ...earlier.slice(0, MAX_UNLISTED_BINDINGS)];
  }

  private withNewerVersions(chapters: PlannedChapter[]): PlannedChapter[] {
    const { rules, keepsBooks } = this.context;
    const versions = findNewerVersions(this.holdings, this.weigher.known, rules.preferredGroups);
    return chapters.map((chapter) => {
      const newer = versions.get(chapter.number);
      const entry = newer && this.entries.find(({ url }) => url === newer.url);
      if (!newer || !entry) return chapter;
      const isTaken = keepsBooks && (rules.upgrade === 'any' || (rules.upgrade === 'preferred' && newer.isPreferred));
      if (isTaken) return { ...chapter, newer: { ...newer, candidate: toCandidate(entry) } };
      const finding = newer.isPreferred ? `a translation by ${entry.groups?.join(', ') ?? ''}` : 'been uploaded anew';
      const remedy = keepsBooks
        ? 'Fetch it again, or set upgrade.'
        : `To get it, remove chapter ${chapter.number} from the library.`;
      this.notices.push({
        kind: 'newer_version',
        message: `Chapter ${chapter.number} has ${finding}. ${remedy}`,
        chapter_url: entry.url,
      });
      return { ...chapter, newer };
    });
  }

  /** Of gaps in the lists, and of chapters that are in none. */
  private noticesOfLists(): Notice[] {
    const { rules } = this.context;
    const isBelieved = (entry: Entry): boolean =>
      !['wild_number', 'renumbered'].includes(this.weigher.guard.of(entry)?.doubt.reason ?? '');
    const numbersOf = (entries: Entry[]): number[] => entries.flatMap(({ number }) => number ?? []);
    const wanted = numbersOf(this.entries.filter((entry) => !entry.isRuledOut && isBelieved(entry)));
    const beforeStart: Range = [0, Math.ceil(rules.startChapter ?? 0) - 1];
    const accountedFor = toRanges([
      ...this.inLibrary.keys(),
      ...numbersOf(this.entries.filter(({ isRuledOut }) => isRuledOut)),
    ]);
    const ofVolumes = this.findings.library.volumes?.flatMap(({ chapters }) => chapters) ?? [];
    const gaps = findGaps(wanted, [beforeStart, ...ignoredRanges(rules), ...accountedFor, ...ofVolumes]);

    const misnumbered = this.entries
      .filter(({ isOverridden }) => isOverridden)
      .flatMap((entry) => this.weigher.known.of(entry).map(({ record }) => record.number));
    const listed = new Set([...numbersOf(this.entries), ...misnumbered]);
    const removed = [...this.inLibrary.keys()].filter((number) => !listed.has(number) && !this.isLeftOut(number));
    const ofGaps: Notice[] =
      gaps.length > 0 ? [{ kind: 'gap', message: `No source lists chapter ${describeRanges(gaps)}.` }] : [];
    return [...ofGaps, ...noticesOfRemoved(removed)];
  }

  private isPinned(key: string): boolean {
    return !this.movePlan.released.has(key) && this.sources.some(({ inLibrary }) => inLibrary.has(key));
  }

  private note(kind: Notice['kind'], entry: Entry, predicate: string): void {
    this.notices.push({ kind, message: `${describeEntry(entry)} ${predicate}`, chapter_url: entry.url });
  }
}

function toCandidate({ url, seriesUrl, title, volume, groups = [], language = null, releasedAt }: Entry): Candidate {
  return { url, seriesUrl, title, groups, language, releasedAt, ...(volume && { volume }) };
}
