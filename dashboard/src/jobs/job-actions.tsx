import { call } from '../api/client';
import type { BatchJobView, SyncJobView } from '../api/schema';
import { ActionButton } from '../ui/button';
import { ConfirmButton } from '../ui/dialog';

export type JobKind = 'sync' | 'batch';
export type Job = SyncJobView | BatchJobView;

interface Props {
  kind: JobKind;
  job: Job;
}

export function RetryJobButton({ kind, job: { id } }: Props) {
  const route = kind === 'sync' ? 'POST /sync-jobs/{id}/retry' : 'POST /jobs/{id}/retry';
  return <ActionButton action={() => call(route, { path: { id } })}>Retry</ActionButton>;
}

export function DeleteJobButton({ kind, job }: Props) {
  const { id, series_title: title } = job;
  const isTooLate = 'is_upload_sent' in job && job.is_upload_sent;
  const route = kind === 'sync' ? 'DELETE /sync-jobs/{id}' : 'DELETE /jobs/{id}';
  return (
    <ConfirmButton
      verb="Delete"
      question={`Delete the job for ${title}?`}
      consequence={
        isTooLate
          ? 'Its upload has begun, and cannot be stopped: the whole range will still be published.'
          : 'Its work stops. Chapters that it has published stay in the library.'
      }
      action={() => call(route, { path: { id } })}
    />
  );
}
