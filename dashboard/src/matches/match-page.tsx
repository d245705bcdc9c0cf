import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { call, read } from '../api/client';
import { POLL_MS } from '../api/queries';
import type { Applied, MatchDetail } from '../api/schema';
import { count, formatNumber } from '../format';
import { linkTo, oneOf, usePageNumber, useRoute } from '../route';
import { ActionButton } from '../ui/button';
import { Empty, Page, Tabs } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { Pager } from '../ui/pager';
import { rowsAddedBy, toChoices, useDecisions } from './decisions';
import { MatchProgress } from './match-progress';
import { nameOf } from './names';
import { Outcome } from './outcome';
import { RowTable } from './row-table';

const PAGE_SIZE = 50;
/** A match sends no events. */
const RUNNING_POLL_MS = 1000;
const VIEWS = { likely: 'Doubtful', none: 'Not found', sure: 'Sure' };

export function MatchPage({ id }: { id: string }) {
  const confidence = oneOf(VIEWS, useRoute().params.get('show'));
  const takes = { path: { id }, query: { confidence, page: usePageNumber(), page_size: PAGE_SIZE } };
  const query = useQuery({
    queryKey: ['api', 'GET /matches/{id}', takes],
    queryFn: ({ signal }) => read('GET /matches/{id}', { ...takes, signal }),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.status === 'running' ? RUNNING_POLL_MS : POLL_MS),
  });
  return (
    <Page
      title={query.data ? nameOf(query.data) : 'Match'}
      lead="Sure rows are taken as they are. A doubtful one is left out, unless you choose its series."
    >
      <Loaded query={query}>{(match) => <Content match={match} view={confidence} />}</Loaded>
    </Page>
  );
}

function Content({ match, view }: { match: MatchDetail; view?: keyof typeof VIEWS }) {
  const { id, progress } = match;
  const decisions = useDecisions(id, match.rows);
  const [applied, setApplied] = useState<Applied>();
  const apply = async (): Promise<void> => {
    const outcome = await call('POST /matches/{id}/apply', {
      path: { id },
      body: { choices: toChoices(decisions.all) },
    });
    decisions.forget(outcome.results.filter((row) => row.outcome !== 'failed').map((row) => row.id));
    setApplied(outcome);
    scrollTo({ top: 0 });
  };
  const tab = (name: string, show?: keyof typeof VIEWS) => ({
    name: `${name} ${formatNumber(progress[show ?? 'total'])}`,
    href: linkTo(`matches/${id}`, { show }),
    isCurrent: show === view,
  });
  const tabs = [tab('All'), tab(VIEWS.likely, 'likely'), tab(VIEWS.none, 'none'), tab(VIEWS.sure, 'sure')];
  const ready = progress.ready + rowsAddedBy(decisions.all);
  return (
    <>
      {applied && <Outcome applied={applied} />}
      <MatchProgress match={match} />
      <Tabs label="Rows" tabs={tabs} />
      <div className="card flush match-rows">
        {match.total > 0 ? (
          <RowTable match={match} decisions={decisions} />
        ) : (
          <Empty icon="search" title="No such rows" />
        )}
        <Pager of={match} />
      </div>
      {ready > 0 && (
        <div className="selection" role="group" aria-label="Apply">
          <span>
            {formatNumber(ready)} of {formatNumber(progress.total - progress.applied)} ready
          </span>
          <ActionButton look="primary" action={apply}>
            {match.kind === 'move' ? 'Move' : 'Add'} {count(ready, 'series', 'series')}
          </ActionButton>
        </div>
      )}
    </>
  );
}
