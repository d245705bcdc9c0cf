import { keepPreviousData, QueryClient, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type Gives, read, type Request, type Route, type Takes } from './client';
import { session } from './session';

/** Some changes have no event, such as a throttle or another operator's edit. */
export const POLL_MS = 10_000;

export const queryClient = new QueryClient({
  // The server may be on this very machine, so a browser that believes it is offline still asks.
  defaultOptions: { queries: { retry: false, networkMode: 'always' } },
});

session.subscribe(() => queryClient.clear());

/** A reply that stays current. While other arguments load, the last reply is kept, so that lists do not flash. */
export function useApi<Name extends Route>(route: Name, ...[takes]: Takes<Name>): UseQueryResult<Gives<Name>> {
  return useQuery<Gives<Name>>({
    queryKey: ['api', route, takes],
    queryFn: ({ signal }) => read(route, { ...(takes as Request), signal }),
    placeholderData: keepPreviousData,
    refetchInterval: POLL_MS,
  });
}

/** Reads again all that is on the screen. */
export function refresh(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ['api'] });
}

/** These are costly in a large library, and progress does not change them. */
const UNMOVED_BY_EVENTS: unknown[] = ['GET /domains', 'GET /manga/tags', 'GET /library/unclaimed'] satisfies Route[];

export function refreshAfterEvents(): Promise<void> {
  return queryClient.invalidateQueries(
    { queryKey: ['api'], predicate: ({ queryKey }) => !UNMOVED_BY_EVENTS.includes(queryKey[1]) },
    { cancelRefetch: false },
  );
}
