import type { Routes } from '../api/schema';
import { oneOf, usePageNumber, useRoute } from '../route';

export type SeriesQuery = NonNullable<Routes['GET /manga']['takes']['query']>;

const PAGE_SIZE = 50;

export const STATUSES = { error: 'Failed', syncing: 'Fetching', scanning: 'Scanning', idle: 'Idle' };

/** These are chosen in the same list as the statuses. */
export const PAUSED = 'paused';
export const NEEDS_ATTENTION = 'attention';

export const ORDERS = {
  title: { label: 'Title, A to Z', sort: 'series_title', order: 'asc' },
  'title-reversed': { label: 'Title, Z to A', sort: 'series_title', order: 'desc' },
  synced: { label: 'Synced most recently', sort: 'last_synced_at', order: 'desc' },
  'synced-reversed': { label: 'Synced longest ago', sort: 'last_synced_at', order: 'asc' },
  priority: { label: 'Highest priority', sort: 'priority', order: 'desc' },
  'priority-reversed': { label: 'Lowest priority', sort: 'priority', order: 'asc' },
  added: { label: 'Added last', sort: 'created_at', order: 'desc' },
  'added-reversed': { label: 'Added first', sort: 'created_at', order: 'asc' },
} as const;

export type OrderName = keyof typeof ORDERS;

/** What the address asks for. The server filters, sorts and pages, so the size of the library does not matter here. */
export function useSeriesFilter(): { query: SeriesQuery; orderName: OrderName } {
  const { params } = useRoute();
  const orderName = oneOf(ORDERS, params.get('sort')) ?? 'title';
  const query = {
    title: params.get('title') ?? undefined,
    status: oneOf(STATUSES, params.get('status')),
    needs_attention: params.get('status') === NEEDS_ATTENTION ? ('true' as const) : undefined,
    auto_sync_enabled: params.get('status') === PAUSED ? ('false' as const) : undefined,
    source_domain: params.get('domain') ?? undefined,
    tag: params.get('tag') ?? undefined,
    sort: ORDERS[orderName].sort,
    order: ORDERS[orderName].order,
    page: usePageNumber(),
    page_size: PAGE_SIZE,
  };
  return { query, orderName };
}
