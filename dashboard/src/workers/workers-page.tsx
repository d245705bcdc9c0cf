import { useApi } from '../api/queries';
import type { WorkerView } from '../api/schema';
import { Badge } from '../ui/badge';
import { Empty, Page } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { ProgressBar } from '../ui/progress-bar';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';

const COLUMNS: Column<WorkerView>[] = [
  {
    name: 'Worker',
    kind: 'main',
    cell: ({ id, host, version, is_leader: leads }) => (
      <>
        <strong>{host}</strong>
        <small>
          {id} · v{version}
          {leads && ' · runs the timers and jobs'}
        </small>
      </>
    ),
  },
  {
    name: 'State',
    cell: (worker) => (worker.is_alive ? <Badge tone="good">Running</Badge> : <Badge tone="bad">Silent</Badge>),
  },
  {
    name: 'Chapters',
    cell: (worker) =>
      worker.is_alive ? <Load what="Chapters" running={worker.chapters_running} slots={worker.chapter_slots} /> : '–',
  },
  {
    name: 'Scans',
    cell: (worker) =>
      worker.is_alive ? <Load what="Scans" running={worker.scans_running} slots={worker.scan_slots} /> : '–',
  },
  { name: 'Last heard from', cell: (worker) => <Time at={worker.last_seen_at} /> },
  { name: 'Started', kind: 'minor', cell: (worker) => <Time at={worker.started_at} /> },
];

export function WorkersPage() {
  return (
    <Page title="Workers" lead="The processes that scan and fetch, and how many of their slots are in use.">
      <Loaded query={useApi('GET /workers')}>
        {({ workers }) => (
          <div className="card flush">
            {workers.length > 0 ? (
              <Table label="Workers" columns={COLUMNS} rows={workers} keyOf={({ id }) => id} />
            ) : (
              <Empty icon="workers" title="No worker is running">
                Nothing is scanned or fetched until you start one.
              </Empty>
            )}
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Load({ what, running, slots }: { what: string; running: number; slots: number }) {
  return (
    <>
      {running} of {slots}
      <ProgressBar label={`${what} running`} progress={{ total: slots, completed: running, failed: 0 }} />
    </>
  );
}
