import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { LARGEST_PAGE, read } from '../api/client';
import { POLL_MS } from '../api/queries';
import type { DomainView } from '../api/schema';

/** Every page of the list, for what ranks or offers the domains as a whole. */
export function useAllDomains(): UseQueryResult<DomainView[]> {
  return useQuery({
    queryKey: ['api', 'GET /domains', 'all'],
    queryFn: ({ signal }) => readAll(signal),
    refetchInterval: POLL_MS,
  });
}

async function readAll(signal: AbortSignal): Promise<DomainView[]> {
  const all: DomainView[] = [];
  for (let page = 1; ; page++) {
    const { domains, total } = await read('GET /domains', { query: { page, page_size: LARGEST_PAGE }, signal });
    all.push(...domains);
    if (page * LARGEST_PAGE >= total) return all;
  }
}
