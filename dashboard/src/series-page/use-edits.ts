import { session } from '../api/session';
import { Store, useStore } from '../store';
import type { Edits } from './settings-values';

const NONE: Edits = {};
const unsaved = new Store<Record<string, Edits>>({});

session.subscribe(() => unsaved.set({}));
addEventListener('beforeunload', (event) => {
  if (Object.values(unsaved.get()).some((edits) => Object.keys(edits).length > 0)) event.preventDefault();
});

/** A series' unsaved settings. They outlast a visit to another tab or page. */
export function useEdits(id: string): [Edits, (change: (latest: Edits) => Edits) => void] {
  const set = (change: (latest: Edits) => Edits): void =>
    unsaved.set({ ...unsaved.get(), [id]: change(unsaved.get()[id] ?? NONE) });
  return [useStore(unsaved)[id] ?? NONE, set];
}
