import type { NewEntry } from '../../history/history.js';
import type { JobRow } from './job-row.js';

const VERBS = { created: 'Started', retried: 'Retried', deleted: 'Removed' };

/** What the history keeps of something that a person did to a job. */
export function jobEntry(action: keyof typeof VERBS, kind: 'sync' | 'batch', job: JobRow): NewEntry {
  return {
    type: `job.${action}`,
    series: job,
    message: `${VERBS[action]} a ${kind} job.`,
    data: { job_id: job.id, kind },
  };
}
