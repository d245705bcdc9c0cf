/** Runs at most so many things at once, in the order in which they came. */
export class Semaphore {
  private readonly waiting: (() => void)[] = [];
  private readonly unfinished = new Set<Promise<unknown>>();

  constructor(private free: number) {}

  run<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.enter().then(work);
    const ended: Promise<unknown> = result.catch(() => undefined).then(() => this.leave(ended));
    this.unfinished.add(ended);
    return result;
  }

  async idle(): Promise<void> {
    while (this.unfinished.size > 0) await Promise.all(this.unfinished);
  }

  private enter(): Promise<void> {
    if (this.free === 0) return new Promise((resolve) => this.waiting.push(resolve));
    this.free--;
    return Promise.resolve();
  }

  private leave(ended: Promise<unknown>): void {
    this.unfinished.delete(ended);
    const next = this.waiting.shift();
    if (next) next();
    else this.free++;
  }
}
