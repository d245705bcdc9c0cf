import { type ReactNode, useRef, useState } from 'react';
import { useApi } from '../api/queries';
import type { EntryView, Routes } from '../api/schema';
import { Button } from '../ui/button';
import { Loaded } from '../ui/loaded';

export type EntryQuery = NonNullable<Routes['GET /activity']['takes']['query']>;

interface Props {
  query: EntryQuery;
  empty: ReactNode;
  children: (entries: EntryView[]) => ReactNode;
}

/** Other filters start again from the newest entry. */
export function EntryPages(props: Props) {
  return <Pages key={JSON.stringify(props.query)} {...props} />;
}

/** A page begins after an entry, not at a count, so that it holds still while new ones come. */
function Pages({ query, empty, children }: Props) {
  const [starts, setStarts] = useState<string[]>([]);
  const list = useApi('GET /activity', { query: { ...query, before: starts.at(-1) } });
  const top = useRef<HTMLDivElement>(null);
  const turnTo = (others: string[]): void => {
    if (list.isPlaceholderData) return;
    setStarts(others);
    top.current?.scrollIntoView();
  };
  return (
    <div ref={top} className="entry-pages">
      <Loaded query={list}>
        {({ activity, next }) => (
          <>
            {activity.length > 0 ? children(activity) : empty}
            {(next !== null || starts.length > 0) && (
              <nav className="actions" aria-label="Pages">
                <Button disabled={starts.length === 0} onClick={() => turnTo(starts.slice(0, -1))}>
                  Newer
                </Button>
                <Button disabled={next === null} onClick={() => next && turnTo([...starts, next])}>
                  Older
                </Button>
              </nav>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
