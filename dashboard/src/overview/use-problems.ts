import { useApi } from '../api/queries';
import type { Overview } from '../api/schema';
import type { Problem } from './problem';
import { serviceProblems } from './service-problems';
import { jobProblems, seriesProblems, subscriptionProblems, syncingProblems } from './work-problems';
import { workerProblems } from './worker-problems';

/** The most far-reaching first. All is only known to be well once `isComplete`. */
export function useProblems(overview: Overview): { problems: Problem[]; isComplete: boolean; error?: Error } {
  const series = useApi('GET /manga', { query: { status: 'error', sort: 'priority', page_size: 4 } });
  const syncJobs = useApi('GET /sync-jobs', { query: { status: 'failed', page_size: 2 } });
  const batchJobs = useApi('GET /jobs', { query: { status: 'failed', page_size: 2 } });
  const subscriptions = useApi('GET /webhooks/subscriptions', { query: { page_size: 100 } });
  const workers = useApi('GET /workers');
  const queries = [series, syncJobs, batchJobs, subscriptions, workers];
  return {
    problems: [
      ...(workers.data ? workerProblems(workers.data.workers) : []),
      ...serviceProblems(overview),
      ...(series.data ? seriesProblems(series.data) : []),
      ...syncingProblems(overview.syncing),
      ...(syncJobs.data ? jobProblems('sync', syncJobs.data) : []),
      ...(batchJobs.data ? jobProblems('batch', batchJobs.data) : []),
      ...subscriptionProblems(subscriptions.data?.subscriptions ?? []),
    ],
    isComplete: queries.every(({ isSuccess }) => isSuccess),
    error: queries.find(({ error }) => error)?.error ?? undefined,
  };
}
