import { timeoutError } from './http-errors.js';
import type { HttpRequest } from './http-types.js';

/** A body that trickles must end some time: after this many idle limits. */
const IDLE_LIMITS_IN_ALL = 60;
/** The longest span that a Node timer can wait. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** One request with its redirects. It is aborted when its caller leaves, or the other side is silent or endless. */
export class Exchange {
  /** Where it has got to. */
  url: URL;
  private readonly controller = new AbortController();
  private readonly idleTimer: NodeJS.Timeout;
  private readonly totalTimer: NodeJS.Timeout;

  constructor(readonly request: HttpRequest) {
    this.url = request.url;
    this.idleTimer = this.abortAfter(request.timeoutMs);
    this.totalTimer = this.abortAfter(Math.min(request.timeoutMs * IDLE_LIMITS_IN_ALL, MAX_TIMER_MS));
    request.signal?.addEventListener('abort', this.leave);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** Starts the idle limit afresh. */
  noteProgress(): void {
    this.idleTimer.refresh();
  }

  end(): void {
    clearTimeout(this.idleTimer);
    clearTimeout(this.totalTimer);
    this.request.signal?.removeEventListener('abort', this.leave);
  }

  private abortAfter(limitMs: number): NodeJS.Timeout {
    return setTimeout(() => this.controller.abort(timeoutError(this.request, this.url, limitMs)), limitMs);
  }

  private readonly leave = (): void => this.controller.abort(this.request.signal?.reason);
}
