import { call } from '../api/client';
import { useApi } from '../api/queries';
import type { MatchView } from '../api/schema';
import { AddSiteButton } from '../domains/add-site';
import { formatNumber } from '../format';
import { linkTo, usePageNumber } from '../route';
import { ConfirmButton } from '../ui/dialog';
import { Card, Page } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { Pager } from '../ui/pager';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';
import { MatchState } from './match-state';
import { nameOf } from './names';
import { WaysIn } from './ways-in';

const COLUMNS: Column<MatchView>[] = [
  {
    name: 'From',
    kind: 'main',
    cell: (match) => <a href={linkTo(`matches/${match.id}`)}>{nameOf(match)}</a>,
  },
  { name: 'State', cell: (match) => <MatchState match={match} /> },
  { name: 'Applied', cell: ({ progress }) => `${formatNumber(progress.applied)} of ${formatNumber(progress.total)}` },
  { name: 'Started', cell: (match) => <Time at={match.created_at} /> },
  {
    name: 'Actions',
    kind: 'actions',
    cell: ({ id }) => (
      <ConfirmButton
        verb="Delete"
        question="Delete this match?"
        consequence="What it has found is forgotten. The series that it has added stay."
        action={() => call('DELETE /matches/{id}', { path: { id } })}
      />
    ),
  },
];

export function MatchesPage() {
  const list = useApi('GET /matches', { query: { page: usePageNumber(), page_size: 5 } });
  return (
    <Page
      title="Match a collection"
      lead="Find many series at once, on MangaDex and the sites under Domains. Nothing changes until you apply the matches."
      actions={<AddSiteButton />}
    >
      <Loaded query={list}>
        {(page) =>
          page.total > 0 && (
            <Card title="Earlier matches">
              <Table label="Earlier matches" columns={COLUMNS} rows={page.matches} keyOf={({ id }) => id} />
              <Pager of={page} />
            </Card>
          )
        }
      </Loaded>
      <WaysIn />
    </Page>
  );
}
