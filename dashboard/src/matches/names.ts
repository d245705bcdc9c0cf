import type { MatchView } from '../api/schema';

const KINDS = { titles: 'Pasted titles', folders: 'Library folders', list: 'A MangaDex list', file: 'A file' };

export function nameOf({ kind, from_domain: from }: MatchView): string {
  return kind === 'move' ? `Another source for ${from ?? ''}` : KINDS[kind];
}
