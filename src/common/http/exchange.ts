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
  /** Null until it is aborted. An `AbortSignal` of its own would take longer to make than a request to send. */
  aborted: { reason: unknown } | null = null;
  private abortStep: ((reason: unknown) => void) | null = null;
  private readonly idleTimer: NodeJS.Timeout;
  private readonly totalTimer: NodeJS.Timeout;

  constructor(readonly request: HttpRequest) {
    this.url = request.url;
    this.idleTimer = this.abortAfter(request.timeoutMs);
    this.totalTimer = this.abortAfter(Math.min(request.timeoutMs * IDLE_LIMITS_IN_ALL, MAX_TIMER_MS));
    request.signal?.addEventListener('abort', this.leave);
  }

  /** Says how to abort the step that starts now, in place of the one before. Throws if it is too late to start. */
  startStep(abort: (reason: unknown) => void): void {
    if (this.aborted) throw this.aborted.reason;
    this.abortStep = abort;
  }

  /** Starts the idle limit afresh. */
  noteProgress(): void {
    this.idleTimer.refresh();
  }

  end(): void {
    this.abortStep = null;
    clearTimeout(this.idleTimer);
    clearTimeout(this.totalTimer);
    this.request.signal?.removeEventListener('abort', this.leave);
  }

  private abort(reason: unknown): void {
    this.aborted ??= { reason };
    this.abortStep?.(this.aborted.reason);
  }

  private abortAfter(limitMs: number): NodeJS.Timeout {
    return setTimeout(() => this.abort(timeoutError(this.request, this.url, limitMs)), limitMs);
  }

  private readonly leave = (): void => this.abort(this.request.signal?.reason);
}
