const SHOWN_PER_PROMISE = 8;

/** What a run found wrong, by the promise that it breaks. */
export class Findings {
  #byPromise = new Map();

  get isEmpty() {
    return this.#byPromise.size === 0;
  }

  add(promise, problem) {
    if (!this.#byPromise.has(promise)) this.#byPromise.set(promise, new Set());
    this.#byPromise.get(promise).add(problem);
  }

  print() {
    for (const [promise, problems] of this.#byPromise) {
      console.log(`\nBroken: ${promise} (${problems.size})`);
      for (const problem of [...problems].slice(0, SHOWN_PER_PROMISE)) console.log(`  ${problem}`);
      if (problems.size > SHOWN_PER_PROMISE) console.log(`  … and ${problems.size - SHOWN_PER_PROMISE} more`);
    }
  }
}

/** How often each thing happened. */
export class Tally {
  counts = {};

  add(name) {
    this.counts[name] = (this.counts[name] ?? 0) + 1;
  }

  toString() {
    const parts = Object.entries(this.counts).map(([name, count]) => `${name} ${count}`);
    return parts.sort().join(', ') || 'none';
  }
}
