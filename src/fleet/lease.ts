/** A ticket's lock as its claimant sees it. A claimant that is cut off is never told of its loss, so it counts the time. */
export class Lease {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private readonly timer: NodeJS.Timeout;

  constructor(durationMs: number) {
    this.timer = setTimeout(() => this.lose(), durationMs).unref();
  }

  get isLost(): boolean {
    return this.signal.aborted;
  }

  renew(): void {
    this.timer.refresh();
  }

  lose(): void {
    this.controller.abort();
  }

  end(): void {
    clearTimeout(this.timer);
  }
}
