import { MINUTE_MS, SECOND_MS } from '../common/time/clock.js';
import type { ChapterStep, HoldPeriod, StepKind } from '../history/history.entities.js';
import { describeSpan } from './describe-span.js';
import { type Course, summarise, type Wait } from './timeline-summary.js';

export const TIMELINE_STEPS = [
  'released',
  'scanned',
  'discovered',
  'withheld',
  'waited',
  'attempt',
  'gave_up',
  'asked_again',
  'published',
] as const;
export type TimelineStep = (typeof TIMELINE_STEPS)[number];

/** A shorter wait is only the time that it takes to hand work on. */
const MIN_WAIT_MS = SECOND_MS / 2;

/** All that is known of one chapter. Times are in milliseconds since 1970. */
export interface Story {
  number: number;
  releasedAt: number | null;
  /** The source gave only a day. */
  isReleaseVague: boolean;
  steps: readonly ChapterStep[];
  /** Of the services that it passes through, by the domain that it comes from. */
  periods: ReadonlyMap<string | null, readonly HoldPeriod[]>;
  /** Its unfinished task. `startedAt` is set while an attempt runs. */
  task: { wantedAt: number; domain: string; startedAt: number | null } | null;
  /** For one whose steps are not kept. */
  publishedAt: number | null;
  isInLibrary: boolean;
  now: number;
}

export interface Line {
  at: number;
  step: TimelineStep;
  message: string;
}

const WITHHELD: Partial<Record<StepKind, { message: string; cause: string }>> = {
  held: { message: 'It was held back for a review.', cause: 'for a review' },
  rejected: { message: 'It was left out, by the answer to a review.', cause: 'after a review had left it out' },
  delayed: { message: "It was kept back by the series' delay.", cause: "for the series' delay" },
};

/** Tells a chapter's way from its release to the library. */
export function tellTimeline(story: Story): { lines: Line[]; summary: string } {
  const teller = new Teller(story);
  return { lines: teller.lines.sort((a, b) => a.at - b.at), summary: summarise(teller.course()) };
}

/** Walks through the steps, and makes a line of each and of the waits between them. */
class Teller {
  readonly lines: Line[] = [];
  private readonly waits: Wait[] = [];
  private readonly foundAt: number | null;
  /** It had arrived before its first step. */
  private readonly isRepeat: boolean;
  private publishedAt: number | null = null;
  /** How far the story has been told, and the step that brought it there. */
  private toldTo: number;
  private last?: ChapterStep;

  constructor(private readonly story: Story) {
    const { steps, task, now } = story;
    const [first] = steps;
    this.foundAt = first?.wantedAt ?? first?.at ?? task?.wantedAt ?? null;
    this.toldTo = this.foundAt ?? now;
    this.isRepeat = first?.kind === 'refetched' || (story.publishedAt ?? Infinity) < (this.foundAt ?? -Infinity);
    this.tellDiscovery();
    for (const step of steps) this.tell(step);
    if (task && this.last?.kind !== 'gave_up') this.waitUntil(task.startedAt ?? now, task.wantedAt, task.domain);
    else if (this.isUnderWay()) this.waitUntil(now, null, null);
    if (task?.startedAt) this.add(task.startedAt, 'attempt', 'An attempt is under way.');
    if (this.publishedAt === null && story.publishedAt !== null) {
      if (!this.isRepeat) this.publishedAt = story.publishedAt;
      this.add(story.publishedAt, 'published', 'It was published.');
    }
  }

  course(): Course {
    const { story, foundAt, publishedAt, waits, isRepeat } = this;
    return { ...story, foundAt, publishedAt, waits, isRepeat, isUnderWay: this.isUnderWay() };
  }

  private isUnderWay(): boolean {
    const { task, isInLibrary } = this.story;
    return task !== null || (!isInLibrary && this.last !== undefined && this.last.kind in WITHHELD);
  }

  private tellDiscovery(): void {
    const { releasedAt, isReleaseVague, steps } = this.story;
    if (releasedAt !== null) {
      const message = isReleaseVague ? 'The source dates it to this day.' : 'The source released it.';
      this.add(Math.min(releasedAt, this.foundAt ?? Infinity), 'released', message);
    }
    const scannedAt = steps[0]?.kind === 'found' ? steps[0].startedAt : null;
    if (scannedAt !== null) this.add(scannedAt, 'scanned', 'The scan before did not list it.');
    if (this.foundAt !== null && steps[0]?.kind !== 'refetched') {
      const failure = steps[0]?.kind === 'found' && steps[0].cause;
      this.add(this.foundAt, 'discovered', `A scan found it${failure ? `, after one had failed. ${failure}` : '.'}`);
    }
  }

  private tell(step: ChapterStep): void {
    const { kind, at, wantedAt, domain, cause } = step;
    const startedAt = kind === 'found' ? at : (step.startedAt ?? at);
    this.waitUntil(startedAt, wantedAt, domain);
    const withheld = WITHHELD[kind];
    const attempt = `An attempt${domain ? ` at ${domain}` : ''}`;
    if (withheld) this.add(at, 'withheld', [cause, withheld.message].filter(Boolean).join(' '));
    if (kind === 'failed') this.add(at, 'attempt', `${attempt} failed. ${cause ?? ''}`.trim());
    if (kind === 'postponed') this.add(at, 'attempt', `${attempt} was put off. ${cause ?? ''}`.trim());
    if (kind === 'gave_up') this.add(at, 'gave_up', 'It had no attempt left.');
    if (kind === 'retried') this.add(at, 'asked_again', 'It got fresh attempts.');
    if (kind === 'refetched') this.add(at, 'asked_again', 'A new copy was asked for.');
    if (kind === 'failed' || kind === 'postponed') this.count(at - startedAt, causeAfter(step));
    if (kind === 'published') {
      this.add(startedAt, 'attempt', `${attempt} succeeded, in ${describeSpan(at - startedAt)}.`);
      this.add(at, 'published', this.publishedAt === null ? 'It was published.' : 'It was published again.');
      this.publishedAt ??= at;
    }
    [this.toldTo, this.last] = [Math.max(this.toldTo, at), step];
  }

  /** Explains the time since the last step. `wantedAt` is when the task that ends the wait was made. */
  private waitUntil(end: number, wantedAt: number | null, domain: string | null): void {
    const { last } = this;
    const withheld = last && WITHHELD[last.kind];
    const queuedAt = Math.min(Math.max(wantedAt ?? (withheld ? end : 0), this.toldTo), end);
    if (withheld) this.wait(queuedAt, withheld.cause);
    // A scan takes a moment to make its tasks, and a chapter that has arrived waits for nothing.
    else if (this.publishedAt === null && queuedAt - this.toldTo >= MINUTE_MS) {
      this.wait(queuedAt, last?.kind === 'gave_up' ? causeAfter(last) : 'while it was not asked for');
    }
    this.toldTo = Math.max(this.toldTo, queuedAt);
    const usual =
      (last?.kind === 'failed' && (domain ?? last.domain) === last.domain) || last?.kind === 'gave_up'
        ? causeAfter(last)
        : `for its turn${domain ? ` at ${domain}` : ''}`;
    const periods = last?.kind === 'gave_up' ? [] : (this.story.periods.get(domain) ?? []);
    for (const { since, until, reason } of periods) {
      if (since >= end || (until ?? end) <= this.toldTo) continue;
      this.wait(since, usual);
      this.wait(Math.min(until ?? end, end), `because ${asClause(reason)}`);
    }
    this.wait(end, usual);
  }

  private wait(end: number, cause: string): void {
    const ms = end - this.toldTo;
    if (ms >= MIN_WAIT_MS) this.add(this.toldTo, 'waited', `It waited ${describeSpan(ms)} ${cause}.`);
    this.count(ms, cause);
    this.toldTo = Math.max(this.toldTo, end);
  }

  /** What comes after its first arrival did not make it late. */
  private count(ms: number, cause: string): void {
    if (ms >= MIN_WAIT_MS && this.publishedAt === null) this.waits.push({ ms, cause });
  }

  private add(at: number, step: TimelineStep, message: string): void {
    this.lines.push({ at, step, message });
  }
}

function causeAfter({ kind, cause }: ChapterStep): string {
  const awaited = kind === 'gave_up' ? 'fresh attempts' : 'another attempt';
  return `for ${awaited}${cause ? ` after ${asClause(cause)}` : ''}`;
}

/** The first sentence of a message, to stand inside another. */
function asClause(message: string): string {
  const [sentence = ''] = message.split(/(?<=[.!?])\s+(?=\p{Lu})/u);
  return sentence.replace(/[.!?]$/, '').replace(/^\p{Lu}(?=\p{Ll}* )/u, (letter) => letter.toLowerCase());
}
