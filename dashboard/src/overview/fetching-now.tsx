import type { Overview, SyncingSeries } from '../api/schema';
import { count, formatDuration, formatNumber, formatRanges } from '../format';
import { linkTo } from '../route';
import { Cover } from '../series/cover';
import { SeriesLink } from '../series/series-link';
import { Card } from '../ui/layout';
import { describeProgress, ProgressBar } from '../ui/progress-bar';
import { Row } from '../ui/row';

const SHOWN = 6;

export function FetchingNow({ overview: { syncing, series, jobs } }: { overview: Overview }) {
  // The server lists by latest movement, which would shuffle the rows with every chapter.
  const shown = syncing
    .toSorted(
      (a, b) =>
        Number(a.waiting_for !== null) - Number(b.waiting_for !== null) || a.series_title.localeCompare(b.series_title),
    )
    .slice(0, SHOWN);
  const more = series.syncing > SHOWN && (
    <a href={linkTo('series', { status: 'syncing' })}>All {formatNumber(series.syncing)}</a>
  );
  return (
    <Card title="Fetching now" actions={more}>
      {shown.length + jobs.length > 0 ? (
        <ul className="rows">
          {shown.map((one) => (
            <Row key={one.id} lead={<Cover series={one} />} title={<SeriesLink series={one} />}>
              <ProgressBar progress={one.sync_progress} label={one.series_title} />
              <small>{describeFetching(one)}</small>
              {one.waiting_for && <small className="warn-text">{one.waiting_for}</small>}
            </Row>
          ))}
          {jobs.slice(0, SHOWN).map((job) => (
            <Row
              key={job.id}
              title={
                <a className="series-link" href={linkTo('jobs', { kind: job.kind })}>
                  A job for <bdi>{job.series_title}</bdi>
                </a>
              }
            >
              <ProgressBar progress={{ total: 100, completed: job.progress_pct, failed: 0 }} label={job.series_title} />
              <small>{job.progress_message}</small>
              {job.waiting_for && <small className="warn-text">{job.waiting_for}</small>}
            </Row>
          ))}
        </ul>
      ) : (
        <p className="muted">Nothing. New chapters appear here as scans find them.</p>
      )}
      {series.scanning > 0 && <small>Scanning {count(series.scanning, 'series', 'series')}.</small>}
    </Card>
  );
}

export function describeFetching(series: Partial<SyncingSeries> & Pick<SyncingSeries, 'sync_progress'>): string {
  const {
    sync_progress: progress,
    chapters_in_flight: inFlight = [],
    seconds_left: seconds,
    waiting_for: wait,
  } = series;
  return [
    describeProgress(progress),
    seconds && !wait && `about ${formatDuration(seconds)} left`,
    inFlight.length > 0 && `now chapter ${formatRanges(inFlight, 3)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
