import { useState } from 'react';
import type { SeriesView } from '../api/schema';
import { useSelection } from '../ui/use-selection';
import { filterOf, selectionOfQuery, selectionOfRows } from './selection';
import type { SeriesQuery } from './series-filter';

/** A selection of all that match lasts through paging and sorting, and ends when the filters change. */
export function useSeriesSelection(rows: SeriesView[], query: SeriesQuery, total: number) {
  const ticks = useSelection(rows);
  const [allOf, setAllOf] = useState<string>();
  const filter = JSON.stringify(filterOf(query));
  if (allOf !== undefined && allOf !== filter) setAllOf(undefined);

  const tickOnly = (some: SeriesView[]): void => {
    setAllOf(undefined);
    ticks.select(some.map(({ id }) => id));
  };
  const clear = (): void => tickOnly([]);
  const selectAll = (): void => {
    ticks.clear();
    setAllOf(filter);
  };
  if (allOf !== filter) return { ...ticks, selection: selectionOfRows(ticks.selected), selectAll };
  return {
    selection: selectionOfQuery(query, total),
    selectAll,
    clear,
    all: { checked: true, onChange: clear },
    one: (id: string) => ({ checked: true, onChange: () => tickOnly(rows.filter((row) => row.id !== id)) }),
  };
}
