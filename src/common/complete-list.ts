/** So many entries in a row must be as they were, before the rest is taken to be too. */
const OVERLAP = 10;

/**
 * A whole list, from its first pages and the list as it was known. Null while those pages show that something further
 * down has changed. With no `total`, only a list that grows at its start can be completed.
 */
export function completeList<Entry>(
  start: readonly Entry[],
  known: readonly Entry[],
  total: number | null,
  keyOf: (entry: Entry) => string,
): Entry[] | null {
  const overlap = start.slice(-OVERLAP).map(keyOf);
  const restFrom =
    total === null
      ? known.findIndex((entry) => keyOf(entry) === overlap.at(-1)) + 1
      : known.length - (total - start.length);
  if (overlap.length === 0 || restFrom < overlap.length || restFrom > known.length) return null;
  const isAsKnown = known.slice(restFrom - overlap.length, restFrom).every((entry, at) => keyOf(entry) === overlap[at]);
  return isAsKnown ? [...start, ...known.slice(restFrom)] : null;
}
