import { setImmediate } from 'node:timers/promises';

const ITEMS_PER_STEP = 500;

/** Like `map`, but a long list does not keep requests and other work waiting. */
export async function inSteps<Item, Result>(
  items: readonly Item[],
  map: (item: Item, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) {
    if (index % ITEMS_PER_STEP === ITEMS_PER_STEP - 1) await setImmediate();
    results.push(map(item, index));
  }
  return results;
}
