import { call, LARGEST_PAGE } from '../api/client';
import type { BulkFilter, SeriesView } from '../api/schema';
import type { SeriesQuery } from './series-filter';

/** Ticked rows, or all that match the list's filters, on every page. */
export interface Selection {
  total: number;
  filter: BulkFilter;
  /** Absent if they are not all at hand. */
  rows?: SeriesView[];
  load(): Promise<SeriesView[]>;
}

export function selectionOfRows(rows: SeriesView[]): Selection {
  return { total: rows.length, filter: { ids: rows.map(({ id }) => id) }, rows, load: () => Promise.resolve(rows) };
}

export function selectionOfQuery(query: SeriesQuery, total: number): Selection {
  return { total, filter: filterOf(query), load: () => loadAll(query) };
}

export function filterOf(query: SeriesQuery): BulkFilter {
  const { title, status, source_domain, tag, needs_attention: attention, auto_sync_enabled: autoSync } = query;
  return {
    title,
    status,
    source_domain,
    tag,
    needs_attention: attention && attention === 'true',
    auto_sync_enabled: autoSync && autoSync === 'true',
  };
}

async function loadAll(query: SeriesQuery): Promise<SeriesView[]> {
  const byId = new Map<string, SeriesView>();
  for (let page = 1; ; page++) {
    // Oldest first, since any other order can change between two pages.
    const paging = { sort: 'created_at', order: 'asc', page, page_size: LARGEST_PAGE } as const;
    const { manga, total } = await call('GET /manga', { query: { ...query, ...paging } });
    for (const series of manga) byId.set(series.id, series);
    if (page * LARGEST_PAGE >= total) return [...byId.values()];
  }
}
