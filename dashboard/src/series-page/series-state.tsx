import { useApi } from '../api/queries';
import type { SeriesDetail } from '../api/schema';
import { count } from '../format';
import { describeFetching } from '../overview/fetching-now';
import { linkTo } from '../route';
import { hasFailedScan } from '../series/last-error';
import { change, scan } from '../series/series-actions';
import { ActionButton } from '../ui/button';
import { Callout } from '../ui/callout';
import { ProgressBar } from '../ui/progress-bar';
import { Time } from '../ui/time';

/** What is happening to the series, or what keeps anything from happening. */
export function SeriesState({ series }: { series: SeriesDetail }) {
  const pace = useApi('GET /overview').data?.syncing.find(({ id }) => id === series.id);
  if (series.blocked) {
    return (
      <Callout
        tone="warn"
        action={<ActionButton action={() => change(series, { blocked: false })}>Unblock</ActionButton>}
      >
        This series is blocked: nothing is scanned or fetched for it.
      </Callout>
    );
  }
  return (
    <>
      {hasFailedScan(series) && (
        <Callout tone="bad" action={<ActionButton action={() => scan(series)}>Scan again</ActionButton>}>
          <strong>The scan failed.</strong> {series.last_error}
        </Callout>
      )}
      {series.open_reviews > 0 && (
        <Callout
          tone="warn"
          action={
            <a className="button" href={linkTo('review', { series: series.manga_id })}>
              Review
            </a>
          }
        >
          {count(series.open_reviews, 'question waits', 'questions wait')} for your answer.
        </Callout>
      )}
      {series.delayed_until && (
        <Callout tone="warn">
          A new chapter is delayed, and is fetched <Time at={series.delayed_until} />.
        </Callout>
      )}
      {series.waiting_for && <Callout tone="warn">{series.waiting_for}</Callout>}
      {series.status === 'syncing' && (
        <div>
          <p className="muted">{describeFetching({ ...pace, ...series })}</p>
          <ProgressBar progress={series.sync_progress} label="Chapters fetched" />
        </div>
      )}
    </>
  );
}
