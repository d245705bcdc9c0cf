import { ServiceError } from '../common/service-error.js';
import { messageOf, oneLine } from '../common/text/text.js';
import { type Clock, MINUTE_MS, SECOND_MS, sleep } from '../common/time/clock.js';
import { DatabaseOutageError } from '../database/engine.js';
import { NotAskedError } from './search/site-asker.js';

const MAX_TRIES = 3;
const RETRY_DELAY_MS = SECOND_MS / 2;
/** A longer wait for one site would hold up the rows that others can answer. */
const MAX_THROTTLE_MS = 15 * MINUTE_MS;
const FAILURES_TO_REST = 3;
const REST_MS = 5 * MINUTE_MS;

export type Reply<Answer> = { answer: Answer; problem?: undefined } | { answer?: undefined; problem: string };

/** How one match treats the sites: it waits when asked to, and leaves alone for a while a site that keeps failing. */
export class SiteVisits {
  private readonly failing = new Map<string, { count: number; problem: string; atMs: number }>();

  constructor(
    private readonly clock: Clock,
    readonly signal: AbortSignal,
    private readonly noteWait: (reason: string | null) => Promise<void>,
  ) {}

  /** `topic` keeps a site's search apart from its series' pages, since only one of them may be broken. */
  async ask<Answer>(topic: string, question: () => Promise<Answer>): Promise<Reply<Answer>> {
    const before = this.failing.get(topic);
    if (before && before.count >= FAILURES_TO_REST && this.clock.elapsedMs() - before.atMs < REST_MS) return before;
    for (let tries = 1; ; tries++) {
      try {
        const answer = await question();
        this.failing.delete(topic);
        return { answer };
      } catch (error) {
        this.signal.throwIfAborted();
        if (error instanceof DatabaseOutageError) throw error;
        if (tries < MAX_TRIES && (await this.waitOut(error, tries))) continue;
        const problem = oneLine(messageOf(error), 300);
        const isOfSeries = error instanceof ServiceError && error.failure.status === 404;
        if (!isOfSeries && !(error instanceof NotAskedError)) {
          this.failing.set(topic, { count: (before?.count ?? 0) + 1, problem, atMs: this.clock.elapsedMs() });
        }
        return { problem };
      }
    }
  }

  /** Says whether another try is worth it. */
  private async waitOut(error: unknown, tries: number): Promise<boolean> {
    if (error instanceof NotAskedError) {
      const waitMs = (error.throttledUntil ?? Infinity) - this.clock.now();
      if (waitMs > MAX_THROTTLE_MS) return false;
      await this.noteWait(error.message);
      await sleep(Math.max(waitMs, 0), this.signal);
      await this.noteWait(null);
      return true;
    }
    if (!(error instanceof ServiceError) || tries > 1) return false;
    const { fault, status = 0 } = error.failure;
    if (fault !== 'unavailable' && status < 500) return false;
    await sleep(RETRY_DELAY_MS, this.signal);
    return true;
  }
}
