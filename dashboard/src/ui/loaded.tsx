import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { connection } from '../api/live';
import { useStore } from '../store';
import { Button } from './button';
import { Callout } from './callout';

/** Shows a reply, its loading or its failure. The last reply stays up through a failure, with a warning. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  const { data, error, isFetching, refetch } = query;
  // The shell already says when the server is away.
  const isToldElsewhere = useStore(connection) === 'lost' && data !== undefined;
  if (data === undefined && !error) return <Skeleton />;
  const retry = (
    <Button isBusy={isFetching} onClick={() => void refetch()}>
      Try again
    </Button>
  );
  return (
    <>
      {error && !isToldElsewhere && (
        <Callout tone="bad" action={retry}>
          {error.message}
        </Callout>
      )}
      {data !== undefined && children(data)}
    </>
  );
}

export function Skeleton() {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}
