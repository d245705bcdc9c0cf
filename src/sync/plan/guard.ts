import type { Notice } from '../../model/notice.js';
import type { Decision } from '../../model/review.js';
import type { Decisions } from './decisions.js';
import { describeNumbers, type Doubt, OF_A_SOURCE } from './doubts/doubt.js';
import type { Entry } from './entries.js';

/** Why an entry is not to be published. */
export interface Withheld {
  doubt: Doubt;
  isRejected: boolean;
}

/** Weighs each doubt against the operator's decisions, and remembers which entries it keeps back. */
export class Guard {
  private readonly withheld = new Map<string, Withheld>();
  private readonly open: Doubt[] = [];
  private readonly rejected: Doubt[] = [];

  constructor(
    private readonly decisions: Decisions,
    private readonly firstSourceKey: string,
  ) {}

  /** Says whether the doubt stands. An entry is kept back by the first doubt that touches it. */
  raise(doubt: Doubt | null): boolean {
    if (!doubt) return false;
    const free = doubt.entries.filter(({ key }) => !this.withheld.has(key));
    const isOfSource = OF_A_SOURCE.includes(doubt.reason);
    const decisionOn = ({ key }: Entry): Decision | undefined =>
      isOfSource ? this.decisions.onCause(doubt) : this.decisions.onEntry(doubt.reason, key);
    if (isOfSource && this.decisions.onCause(doubt) === 'approved') return false;

    for (const [decision, list] of [
      [undefined, this.open],
      ['rejected', this.rejected],
    ] as const) {
      const entries = free.filter((entry) => decisionOn(entry) === decision);
      if (isOfSource ? this.decisions.onCause(doubt) === decision : entries.length > 0) {
        list.push({ ...doubt, entries });
      }
      for (const { key } of entries) this.withheld.set(key, { doubt, isRejected: decision === 'rejected' });
    }
    return true;
  }

  of({ key }: Entry): Withheld | undefined {
    return this.withheld.get(key);
  }

  /** The questions to ask. One about entries is asked only if it keeps a chapter out of the library. */
  questions(isKeptOut: (number: number) => boolean): Doubt[] {
    return worthTelling(this.open, isKeptOut);
  }

  notices(isKeptOut: (number: number) => boolean): Notice[] {
    return worthTelling(this.rejected, isKeptOut).flatMap(({ reason, cause, entries, message }): Notice[] => {
      if (!OF_A_SOURCE.includes(reason)) {
        return [{ kind: 'rejected', message: `You rejected ${describeNumbers(entries)}.` }];
      }
      const rejected: Notice = { kind: 'rejected', message: `You answered no to this: ${message}` };
      const stopsSeries = reason !== 'numbers_restart' && cause.startsWith(`${this.firstSourceKey} `);
      return stopsSeries
        ? [
            rejected,
            { kind: 'unavailable', message: 'Nothing new is taken from its URL. Give it another, or a fallback.' },
          ]
        : [rejected];
    });
  }
}

function worthTelling(doubts: readonly Doubt[], isKeptOut: (number: number) => boolean): Doubt[] {
  return doubts.flatMap((doubt) => {
    if (OF_A_SOURCE.includes(doubt.reason)) return [doubt];
    const entries = doubt.entries.filter(({ number }) => isKeptOut(number));
    return entries.length > 0 ? [{ ...doubt, entries }] : [];
  });
}
