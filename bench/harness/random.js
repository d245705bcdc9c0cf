/** The same seed gives the same numbers anywhere. */
export class Random {
  constructor(seed) {
    this.state = Math.imul(seed, 0x9e3779b1);
  }

  /** Mulberry32. */
  next() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  between(low, high) {
    return low + (high - low) * this.next();
  }

  /** Both ends are included. */
  integer(low, high) {
    return Math.floor(this.between(low, high + 1));
  }

  chance(probability) {
    return this.next() < probability;
  }

  exponential(mean) {
    return -mean * Math.log(1 - this.next());
  }

  pick(items) {
    return items[this.integer(0, items.length - 1)];
  }

  shuffled(items) {
    const left = [...items];
    return items.map(() => left.splice(this.integer(0, left.length - 1), 1)[0]);
  }

  /** A generator of its own, whose numbers do not depend on when others draw theirs. */
  fork() {
    return new Random(this.integer(0, 2 ** 31));
  }
}
