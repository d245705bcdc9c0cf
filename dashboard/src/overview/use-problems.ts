import { useApi } from '../api/queries';
import type { Overview } from '../api/schema';
import { doubtProblems } from './doubt-problems';
import type { Problem } from './problem';
import { serviceProblems } from './service-problems';
import { watchProblems } from './watch-problems';
import {
  damageProblems,
  jobProblems,
  seriesProblems,
  subscriptionProblems,
  syncingProblems,
  unlistedProblems,
} from './work-problems';
import { workerProblems } from './worker-problems';

/** The most far-reaching first. All is only known to be well once `isComplete`. */
export function useProblems(overview: Overview): { problems: Problem[]; isComplete: boolean; error?: Error } {
  const series = useApi('GET /manga', { query: { status: 'error', sort: 'priority', page_size: 4 } });
  const syncJobs = useApi('GET /sync-jobs', { query: { status: 'failed', page_size: 2 } });
  const batchJobs = useApi('GET /jobs', { query: { status: 'failed', page_size: 2 } });
  const subscriptions = useApi('GET /webhooks/subscriptions', { query: { page_size: 100 } });
  const workers = useApi('GET /workers');
  const queries = [series, syncJobs, batchJobs, subscriptions, workers];
  const isComplete = queries.every(({ isSuccess }) => isSuccess);
  const failedWork = [
    ...(series.data ? seriesProblems(series.data) : []),
    ...syncingProblems(overview.syncing),
    ...(syncJobs.data ? jobProblems('sync', syncJobs.data) : []),
    ...(batchJobs.data ? jobProblems('batch', batchJobs.data) : []),
  ];
  return {
    problems: [
      ...(workers.data ? workerProblems(workers.data.workers) : []),
      ...serviceProblems(overview),
      ...(failedWork.length === 0 && isComplete ? unlistedProblems(overview) : failedWork),
      ...damageProblems(overview),
      ...doubtProblems(overview),
      ...watchProblems(overview),
      ...subscriptionProblems(subscriptions.data?.subscriptions ?? []),
    ],
    isComplete,
    error: queries.find(({ error }) => error)?.error ?? undefined,
  };
}
