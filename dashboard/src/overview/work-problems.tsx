import { useApi } from '../api/queries';
import type { BatchJobPage, Overview, SeriesPage, SubscriptionView, SyncingSeries, SyncJobPage } from '../api/schema';
import { count } from '../format';
import { DeleteJobButton, type JobKind, RetryJobButton } from '../jobs/job-actions';
import { linkTo } from '../route';
import { hasFailedScan } from '../series/last-error';
import { repair, retry, retryAll, retryChapters } from '../series/series-actions';
import { SeriesLink } from '../series/series-link';
import { receiverOf } from '../subscriptions/names';
import { TestButton } from '../subscriptions/subscription-actions';
import { ActionButton } from '../ui/button';
import type { Problem } from './problem';

export function seriesProblems({ manga, total }: SeriesPage): Problem[] {
  const shown = manga.map((series): Problem => {
    const isScan = hasFailedScan(series);
    return {
      key: series.id,
      tone: 'bad',
      title: (
        <>
          <SeriesLink series={series} />: {isScan ? 'the scan' : count(series.sync_progress.failed, 'chapter')} failed
        </>
      ),
      cause: isScan ? series.last_error : <FirstFailure id={series.id} />,
      remedy: <ActionButton action={() => retry(series)}>{isScan ? 'Scan again' : 'Retry'}</ActionButton>,
    };
  });
  const more = total - manga.length;
  if (more <= 0) return shown;
  const title = `${count(more, 'more series has', 'more series have')} failed`;
  const cause = <a href={linkTo('series', { status: 'error' })}>See each with its cause</a>;
  const remedy = <ActionButton action={() => retryAll()}>Retry all</ActionButton>;
  return [...shown, { key: 'series', tone: 'bad', title, cause, remedy, standsFor: more }];
}

/** A series counts as failed only once its round has ended, which can take hours. */
export function syncingProblems(syncing: SyncingSeries[]): Problem[] {
  return syncing
    .filter(({ sync_progress }) => sync_progress.failed > 0)
    .map((series) => ({
      key: `syncing ${series.id}`,
      tone: 'bad',
      title: (
        <>
          <SeriesLink series={series} />: {count(series.sync_progress.failed, 'chapter')} failed
        </>
      ),
      cause: <FirstFailure id={series.id} />,
      remedy: <ActionButton action={() => retryChapters(series.id)}>Retry</ActionButton>,
    }));
}

/** The overview lists only the series that moved last, so a chapter may have failed in one that it leaves out. */
export function unlistedProblems({ chapters_failed: failed, series, syncing }: Overview): Problem[] {
  if (failed === 0 || series.syncing <= syncing.length) return [];
  const title = `${count(failed, 'chapter')} failed`;
  const cause = <a href={linkTo('series', { status: 'syncing' })}>See the series that are still being fetched</a>;
  const remedy = <ActionButton action={() => retryAll()}>Retry all</ActionButton>;
  return [{ key: 'chapters', tone: 'bad', title, cause, remedy }];
}

export function damageProblems({ damaged }: Overview): Problem[] {
  return damaged.map((series) => ({
    key: `damaged ${series.id}`,
    tone: 'bad',
    title: (
      <>
        <SeriesLink series={series} />: {count(series.damaged_files, 'file is', 'files are')} damaged
      </>
    ),
    cause: 'A damaged file stays until its chapter has been fetched whole.',
    remedy: <ActionButton action={() => repair(series.id)}>Fetch again</ActionButton>,
  }));
}

function FirstFailure({ id }: { id: string }) {
  const task = useApi('GET /manga/{id}', { path: { id } }).data?.failed_tasks[0];
  return task ? `Chapter ${task.chapter_number}: ${task.error ?? ''}` : 'The others are still being fetched.';
}

export function jobProblems(kind: JobKind, { jobs, total }: SyncJobPage | BatchJobPage): Problem[] {
  const shown = jobs.map((job): Problem => ({
    key: job.id,
    tone: 'bad',
    title: (
      <>
        A {kind} job for <bdi>{job.series_title}</bdi> failed
      </>
    ),
    cause: job.error,
    remedy: (
      <>
        <DeleteJobButton kind={kind} job={job} />
        <RetryJobButton kind={kind} job={job} />
      </>
    ),
  }));
  const more = total - jobs.length;
  if (more <= 0) return shown;
  const title = `${count(more, `more ${kind} job has`, `more ${kind} jobs have`)} failed`;
  const cause = <a href={linkTo('jobs', { kind, status: 'failed' })}>See each with its cause</a>;
  return [...shown, { key: `${kind} jobs`, tone: 'bad', title, cause, standsFor: more }];
}

export function subscriptionProblems(subscriptions: SubscriptionView[]): Problem[] {
  return subscriptions
    .filter(({ disabled, last_delivery: last }) => disabled || last?.succeeded === false)
    .map((subscription) => ({
      key: subscription.id,
      tone: 'warn',
      title: `Notifications do not reach ${receiverOf(subscription)}`,
      cause: subscription.last_delivery?.error ?? subscription.last_error,
      remedy: <TestButton subscription={subscription} />,
    }));
}
