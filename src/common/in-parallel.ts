import { setMaxListeners } from 'node:events';

/** Runs `work` on every item, `limit` at a time. The first failure aborts the rest, and is thrown once they have ended. */
export async function inParallel<Item>(
  items: readonly Item[],
  { limit, signal }: { limit: number; signal: AbortSignal },
  work: (item: Item, index: number, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const group = new AbortController();
  const abort = (): void => group.abort(signal.reason);
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  // Each item in flight listens to the group's signal.
  setMaxListeners(0, group.signal);

  const waiting = items.entries();
  const takeTurns = async (): Promise<void> => {
    for (const [index, item] of waiting) {
      if (group.signal.aborted) return;
      await work(item, index, group.signal).catch((error: unknown) => group.abort(error));
    }
  };
  await Promise.all(Array.from({ length: Math.min(limit, items.length) }, takeTurns));
  signal.removeEventListener('abort', abort);
  group.signal.throwIfAborted();
}
