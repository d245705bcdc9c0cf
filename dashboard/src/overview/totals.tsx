import { localDayOf } from '../activity/days';
import { usePublishedOn } from '../activity/use-published';
import { useApi } from '../api/queries';
import type { Overview } from '../api/schema';
import { formatNumber } from '../format';
import { linkTo } from '../route';
import { NEEDS_ATTENTION } from '../series/series-filter';
import { useNow } from '../ui/time';

export function seriesTotal({ series: { idle, scanning, syncing, error } }: Overview): number {
  return idle + scanning + syncing + error;
}

export function Totals({ overview }: { overview: Overview }) {
  const [failed, failedInJobs] = [overview.chapters_failed, overview.chapters_failed_in_jobs];
  const ofJobs = linkTo('jobs', { kind: overview.jobs[0]?.kind });
  const failedSyncJobs = useApi('GET /sync-jobs', { query: { status: 'failed', page_size: 2 } }).data?.total;
  const ofFailedJobs = failedSyncJobs === 0 && overview.jobs.length === 0 ? linkTo('jobs', { kind: 'batch' }) : ofJobs;
  const publishedToday = usePublishedOn(localDayOf(useNow()));
  const totals = [
    { name: 'Series', value: seriesTotal(overview), href: linkTo('series') },
    { name: 'Published today', value: publishedToday, href: linkTo('activity') },
    {
      name: 'Chapters waiting',
      value: overview.chapters_waiting,
      href:
        overview.series.syncing === 0 && overview.jobs.length > 0 ? ofJobs : linkTo('series', { status: 'syncing' }),
    },
    {
      name: 'Chapters failed',
      value: failed,
      href: failed > 0 && failed === failedInJobs ? ofFailedJobs : linkTo('series', { status: NEEDS_ATTENTION }),
      isBad: true,
    },
  ];
  return (
    <div className="totals">
      {totals.map(({ name, value, href, isBad }) => (
        <a key={name} className="card" href={href}>
          <span className="muted">{name}</span>
          <strong className={isBad && value > 0 ? 'bad-text' : undefined}>
            {value === undefined ? '…' : formatNumber(value)}
          </strong>
        </a>
      ))}
    </div>
  );
}
