import type { WorkerView } from '../api/schema';
import { count } from '../format';
import type { Problem } from './problem';

const WORKERS_LINK = (
  <a className="button" href="#/workers">
    Open workers
  </a>
);

const NO_WORKER: Problem = {
  key: 'workers',
  tone: 'bad',
  title: 'No worker is running',
  cause: 'Nothing is scanned or fetched until you start one.',
  remedy: WORKERS_LINK,
};

export function workerProblems(workers: WorkerView[]): Problem[] {
  if (!workers.some((worker) => worker.is_alive)) return [NO_WORKER];
  // A worker that is started again has a new id, and the old one stays listed for an hour.
  const isReplaced = ({ host, last_seen_at: lastSeenAt }: WorkerView): boolean =>
    workers.some((other) => other.host === host && other.started_at > lastSeenAt);
  const silent = workers.filter((worker) => !worker.is_alive && !isReplaced(worker)).length;
  if (silent === 0) return [];
  const title = `${count(silent, 'worker has', 'workers have')} fallen silent`;
  return [{ key: 'workers', tone: 'warn', title, cause: 'The others take over the work.', remedy: WORKERS_LINK }];
}
