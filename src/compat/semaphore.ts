import pLimit, { type LimitFunction } from 'p-limit';

/** @deprecated Use `p-limit`. */
export class Semaphore {
  private readonly limit: LimitFunction;
  private readonly unfinished = new Set<Promise<unknown>>();

  constructor(places: number) {
    this.limit = pLimit(places);
  }

  run<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.limit(work);
    this.unfinished.add(result);
    return result.finally(() => this.unfinished.delete(result));
  }

  async idle(): Promise<void> {
    while (this.unfinished.size > 0) await Promise.allSettled(this.unfinished);
  }
}
