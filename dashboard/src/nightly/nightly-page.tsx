import { call } from '../api/client';
import { useApi } from '../api/queries';
import type { NightlyStatus, QueueEntryView } from '../api/schema';
import { formatNumber } from '../format';
import { usePageNumber } from '../route';
import { SeriesLink } from '../series/series-link';
import { Badge } from '../ui/badge';
import { ActionButton } from '../ui/button';
import { Callout } from '../ui/callout';
import { Card, Empty, Facts, Page } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { Pager } from '../ui/pager';
import { ProgressBar } from '../ui/progress-bar';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';

const STATUSES = {
  pending: <Badge tone="quiet">In line</Badge>,
  syncing: <Badge tone="busy">Syncing</Badge>,
  completed: <Badge tone="good">Completed</Badge>,
  failed: <Badge tone="bad">Failed</Badge>,
};

function statusOf({ sync_status: status, is_of_last_run: isOfRun }: QueueEntryView) {
  if (isOfRun || status === 'syncing') return STATUSES[status];
  return <Badge tone="quiet">{status === 'pending' ? 'For the next run' : 'Of an earlier run'}</Badge>;
}

const COLUMNS: Column<QueueEntryView>[] = [
  { name: 'Series', kind: 'main', cell: (entry) => <SeriesLink series={{ ...entry, id: entry.manga_id }} /> },
  { name: 'Status', cell: statusOf },
  { name: 'Interest', cell: (entry) => formatNumber(entry.access_count) },
  { name: 'Last opened', cell: (entry) => <Time at={entry.accessed_at} /> },
];

export function NightlyPage() {
  const status = useApi('GET /nightly-sync');
  const queue = useApi('GET /nightly-sync/queue', { query: { page: usePageNumber(), page_size: 50 } });
  const run = status.data?.running ? (
    <ActionButton
      action={() => call('POST /nightly-sync/stop').then(() => 'The run is stopped. Series that it has begun go on.')}
    >
      Stop the run
    </ActionButton>
  ) : (
    <ActionButton look="primary" action={() => call('POST /nightly-sync/run').then(() => 'The run has started.')}>
      Run now
    </ActionButton>
  );
  return (
    <Page
      title="Nightly sync"
      lead="One pass over the library each night. What readers open most goes first."
      actions={run}
    >
      <Loaded query={status}>{(data) => <Run status={data} />}</Loaded>
      <Loaded query={queue}>
        {(page) => (
          <div className="card flush">
            {page.total > 0 ? (
              <Table label="Queue" columns={COLUMNS} rows={page.queue} keyOf={(entry) => entry.manga_id} />
            ) : (
              <Empty icon="nightly" title="The queue is empty">
                It fills when a run starts, and when a reader opens a series.
              </Empty>
            )}
            <Pager of={page} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Run({ status: { running, next_run_at: next, last_run: run, waiting_for: wait } }: { status: NightlyStatus }) {
  const facts = {
    Started: <Time at={run?.started_at} />,
    ...(run && {
      Completed: `${formatNumber(run.completed)} of ${formatNumber(run.total)}`,
      Failed: formatNumber(run.failed),
      Cancelled: formatNumber(run.cancelled),
      'Not reached': formatNumber(run.not_reached),
    }),
    'Next run': <Time at={next} otherwise="MIDNIGHT_SYNC_CRON is off" />,
  };
  return (
    <Card title={running ? 'Running now' : 'Last run'}>
      <Facts facts={facts} />
      {running && run && <ProgressBar progress={run} label="Series synced" />}
      {wait && <Callout tone="warn">{wait}</Callout>}
    </Card>
  );
}
