import { useState } from 'react';

/** A row that is no longer shown loses its tick, so that an action never reaches what was out of sight. */
export function useSelection<Row extends { id: string }>(rows: readonly Row[]) {
  const [ids, setIds] = useState<string[]>([]);
  const selected = rows.filter(({ id }) => ids.includes(id));
  if (selected.length < ids.length) setIds(selected.map(({ id }) => id));
  const isAll = selected.length === rows.length;
  return {
    selected,
    select: setIds,
    clear: () => setIds([]),
    all: { checked: isAll, onChange: () => setIds(isAll ? [] : rows.map(({ id }) => id)) },
    one: (id: string) => ({
      checked: ids.includes(id),
      onChange: () => setIds(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]),
    }),
  };
}
