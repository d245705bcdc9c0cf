import { useState } from 'react';
import type { Choice, RowView, SearchResult } from '../api/schema';
import { readStored, writeStored } from '../storage';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** What a person has said of a row. It keeps what applying needs, since the row may be on another page by then. */
export interface Decision extends Pick<RowView, 'id' | 'title'> {
  isSure: boolean;
  /** Null leaves the row out. */
  series?: SearchResult | null;
  mangaId?: string;
}

export type Decisions = ReturnType<typeof useDecisions>;

/** They are kept for the tab, so that neither paging, another page nor a reload loses them. */
export function useDecisions(matchId: string, shown: RowView[]) {
  const name = `match:${matchId}`;
  const [all, setAll] = useState(() => JSON.parse(readStored('sessionStorage', name) ?? '[]') as Decision[]);
  const update = (change: (latest: Decision[]) => Decision[]): void =>
    setAll((latest) => {
      const changed = change(latest);
      writeStored('sessionStorage', name, changed.length > 0 ? JSON.stringify(changed) : null);
      return changed;
    });
  // Looking again can make a row sure.
  const isOutdated = ({ id, isSure }: Decision): boolean =>
    !isSure && shown.some((row) => row.id === id && row.confidence === 'sure');
  if (all.some(isOutdated)) update((latest) => latest.map((one) => (isOutdated(one) ? { ...one, isSure: true } : one)));
  return {
    all,
    of: (row: RowView) => all.find(({ id }) => id === row.id),
    decide: ({ id, title, confidence }: RowView, what: Pick<Decision, 'series' | 'mangaId'>) =>
      update((latest) => [
        ...latest.filter((other) => other.id !== id),
        { ...latest.find((other) => other.id === id), id, title, isSure: confidence === 'sure', ...what },
      ]),
    forget: (ids: number[]) => update((latest) => latest.filter(({ id }) => !ids.includes(id))),
  };
}

/** The series that applying would take for this row. */
export function seriesFor(row: RowView, decision: Decision | undefined): SearchResult | undefined {
  if (decision?.series === undefined) return row.confidence === 'sure' ? row.candidates[0] : undefined;
  return decision.series ?? undefined;
}

/** How many more rows are applied than the sure ones alone. */
export function rowsAddedBy(decisions: Decision[]): number {
  const chosen = decisions.filter(({ isSure, series }) => !isSure && series);
  const leftOut = decisions.filter(({ isSure, series }) => isSure && series === null);
  return chosen.length - leftOut.length;
}

export function toChoices(decisions: Decision[]): Choice[] {
  return decisions.flatMap(({ id, title, isSure, series, mangaId: typed }): Choice[] => {
    if (series === null) return [{ id, manga_url: null }];
    // The server would take the first candidate of any row that is named.
    if (!series && !isSure) return [];
    const mangaId = typed?.trim() || undefined;
    if (mangaId && !UUID.test(mangaId)) throw new Error(`The manga id of “${title}” is not a UUID.`);
    return [{ id, manga_url: series?.manga_url, manga_id: mangaId }];
  });
}
