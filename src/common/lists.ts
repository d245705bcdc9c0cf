export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

export function distinct<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

export function ascending(numbers: Iterable<number>): number[] {
  return [...numbers].sort((a, b) => a - b);
}

/** The first item with the lowest score. Scores are compared part by part. */
export function lowest<Item>(items: Iterable<Item>, scoreOf: (item: Item) => number[]): Item | undefined {
  let best: { item: Item; score: number[] } | undefined;
  for (const item of items) {
    const score = scoreOf(item);
    if (!best || isLower(score, best.score)) best = { item, score };
  }
  return best?.item;
}

function isLower(score: number[], other: number[]): boolean {
  const part = score.findIndex((value, index) => value !== other[index]);
  return (score[part] ?? 0) < (other[part] ?? 0);
}

/** The steps up, less the steps down. */
export function trendOf(values: readonly number[]): number {
  const known = values.filter((value) => !Number.isNaN(value));
  return known.reduce((trend, value, index) => trend + Math.sign(value - (known[index - 1] ?? value)), 0);
}
