import type { BatchJobPage, SyncJobPage } from '../api/schema';
import { DialogButton } from '../ui/dialog';
import { Empty } from '../ui/layout';
import { Only } from '../ui/only';
import { OutsideLink } from '../ui/outside-link';
import { Pager } from '../ui/pager';
import { describeProgress, ProgressBar } from '../ui/progress-bar';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';
import { DeleteJobButton, type Job, type JobKind, RetryJobButton } from './job-actions';
import { JobStatus } from './job-status';
import { JobTasks } from './job-tasks';

interface Props {
  kind: JobKind;
  page: SyncJobPage | BatchJobPage;
  isFiltered: boolean;
}

export function JobTable({ kind, page, isFiltered }: Props) {
  const columns: Column<Job>[] = [
    { name: 'Series', kind: 'main', cell: (job) => <TitleCell job={job} /> },
    { name: 'Status', cell: (job) => <JobStatus status={job.status} /> },
    { name: 'Range', cell: describeRange },
    { name: 'Progress', cell: (job) => <ProgressCell job={job} /> },
    { name: 'Created', kind: 'minor', cell: (job) => <Time at={job.created_at} /> },
    { name: 'Actions', kind: 'actions', cell: (job) => <Actions kind={kind} job={job} /> },
  ];
  return (
    <div className="card flush">
      {page.total > 0 ? (
        <Table<Job> label="Jobs" columns={columns} rows={page.jobs} keyOf={({ id }) => id} />
      ) : (
        <Empty icon="jobs" title={isFiltered ? `No ${kind} job has this status` : `No ${kind} jobs`}>
          A job runs once.{' '}
          <Only>
            To get new chapters as they come, <a href="#/add">add the series</a> instead.
          </Only>
        </Empty>
      )}
      <Pager of={page} />
    </div>
  );
}

function describeRange(job: Job): string {
  const isByWeight = 'start_weight' in job && (job.start_weight ?? job.end_weight) !== null;
  const [start, end] = isByWeight ? [job.start_weight, job.end_weight] : [job.start_chapter, job.end_chapter];
  if (start === null && end === null) return 'All';
  return `${isByWeight ? 'Weight ' : ''}${start ?? 'first'} to ${end ?? 'last'}`;
}

function TitleCell({ job }: { job: Job }) {
  const note = job.waiting_for ?? ('progress' in job ? job.message : job.progress_message);
  return (
    <>
      <strong>
        <OutsideLink url={job.manga_url}>
          <bdi>{job.series_title}</bdi>
        </OutsideLink>
      </strong>
      {job.error ? <small className="bad-text">{job.error}</small> : <small>{note}</small>}
    </>
  );
}

function ProgressCell({ job }: { job: Job }) {
  const progress = 'progress' in job ? job.progress : { total: 100, completed: job.progress_pct, failed: 0 };
  return (
    <>
      {'progress' in job ? describeProgress(progress) : `${job.progress_pct}%`}
      <ProgressBar progress={progress} label={job.series_title} />
    </>
  );
}

function Actions({ kind, job }: { kind: JobKind; job: Job }) {
  return (
    <div className="actions">
      {job.status === 'failed' && <RetryJobButton kind={kind} job={job} />}
      {kind === 'sync' && (
        <DialogButton needs="viewer" title={job.series_title} content={() => <JobTasks id={job.id} />}>
          Chapters
        </DialogButton>
      )}
      <DeleteJobButton kind={kind} job={job} />
    </div>
  );
}
