import { createHash } from 'node:crypto';

/** Chance that repeats itself: the same seed always draws the same picture. */
export class Dice {
  private throws = 0;

  constructor(private readonly seed: string) {}

  between(low: number, high: number): number {
    const digest = createHash('sha256').update(`${this.seed} ${this.throws++}`).digest();
    return low + (digest.readUInt32BE() / 2 ** 32) * (high - low);
  }

  pick<Item>(items: readonly [Item, ...Item[]]): Item {
    return items[Math.floor(this.between(0, items.length))] ?? items[0];
  }
}
