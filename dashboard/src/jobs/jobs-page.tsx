import { useApi } from '../api/queries';
import { linkTo, oneOf, setParams, usePageNumber, useRoute } from '../route';
import { DialogButton } from '../ui/dialog';
import { Select } from '../ui/fields';
import { Icon } from '../ui/icon';
import { Page, Tabs } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { BATCH_STATUSES, SYNC_STATUSES } from './job-status';
import { JobTable } from './job-table';
import { NewJobForm } from './new-job-form';

const KINDS = {
  sync: { statuses: SYNC_STATUSES, lead: 'A sync job fetches what is missing of a range of chapters, once.' },
  batch: { statuses: BATCH_STATUSES, lead: 'A batch job fetches and uploads a range of chapters as one archive.' },
};

export function JobsPage() {
  const { params } = useRoute();
  const kind = oneOf(KINDS, params.get('kind')) ?? 'sync';
  const status = oneOf<string>(KINDS[kind].statuses, params.get('status')) ?? null;
  const tabs = [
    { name: 'Sync jobs', href: linkTo('jobs'), isCurrent: kind === 'sync' },
    { name: 'Batch jobs', href: linkTo('jobs', { kind: 'batch' }), isCurrent: kind === 'batch' },
  ];
  const add = (
    <DialogButton
      look="primary"
      title={`New ${kind} job`}
      content={(close) => <NewJobForm kind={kind} close={close} />}
    >
      <Icon name="plus" />
      New {kind} job
    </DialogButton>
  );
  return (
    <Page title="Jobs" lead={KINDS[kind].lead} actions={add}>
      <Tabs label="Kinds of job" tabs={tabs} />
      <div className="filters">
        <Select
          label="Status"
          choices={{ '': 'Any', ...KINDS[kind].statuses }}
          value={status ?? ''}
          onChange={({ target }) => setParams({ status: target.value, page: null })}
        />
      </div>
      {kind === 'sync' ? <SyncJobs status={status} /> : <BatchJobs status={status} />}
    </Page>
  );
}

function SyncJobs({ status }: { status: string | null }) {
  const list = useApi('GET /sync-jobs', { query: { page: usePageNumber(), status: oneOf(SYNC_STATUSES, status) } });
  return <Loaded query={list}>{(page) => <JobTable kind="sync" page={page} isFiltered={status !== null} />}</Loaded>;
}

function BatchJobs({ status }: { status: string | null }) {
  const list = useApi('GET /jobs', { query: { page: usePageNumber(), status: oneOf(BATCH_STATUSES, status) } });
  return <Loaded query={list}>{(page) => <JobTable kind="batch" page={page} isFiltered={status !== null} />}</Loaded>;
}
