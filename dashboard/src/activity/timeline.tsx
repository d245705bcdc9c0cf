import type { ReactNode } from 'react';
import { ApiError } from '../api/client';
import { useApi } from '../api/queries';
import type { StepView } from '../api/schema';
import { withLocalTimes } from '../format';
import type { Tone } from '../ui/badge';
import { DialogButton } from '../ui/dialog';
import { Loaded } from '../ui/loaded';

const TONES: Record<StepView['step'], Tone> = {
  released: 'quiet',
  scanned: 'quiet',
  discovered: 'busy',
  withheld: 'warn',
  waited: 'warn',
  attempt: 'busy',
  gave_up: 'bad',
  asked_again: 'busy',
  published: 'good',
};
const WHEN = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'medium' });
/** A day with no time is the source's own, and no time zone may move it. */
const DAY = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeZone: 'UTC' });

interface Props {
  series: { id: string; series_title: string };
  number: number;
}

const useTimeline = ({ series: { id }, number }: Props) =>
  useApi('GET /manga/{id}/chapters/{number}/timeline', { path: { id, number: String(number) } });

export function TimelineButton({ children, ...chapter }: Props & { children: ReactNode }) {
  return (
    <DialogButton
      needs="viewer"
      title={`${chapter.series.series_title}, chapter ${chapter.number}`}
      aria-label={`Timeline of chapter ${chapter.number}`}
      content={() => <Timeline {...chapter} />}
    >
      {children}
    </DialogButton>
  );
}

/** The one sentence, with the way to the steps. Nothing, for a chapter of which nothing is known. */
export function TimelineSummary(chapter: Props) {
  const timeline = useTimeline(chapter);
  if (timeline.error instanceof ApiError && timeline.error.status === 404) return null;
  return (
    <div className="timeline-summary">
      <Loaded query={timeline}>
        {({ summary, steps }) => (
          <>
            <p className="muted">{withLocalTimes(summary)}</p>
            {steps.length > 0 && <TimelineButton {...chapter}>Timeline</TimelineButton>}
          </>
        )}
      </Loaded>
    </div>
  );
}

function Timeline(chapter: Props) {
  return (
    <Loaded query={useTimeline(chapter)}>
      {({ summary, steps }) => (
        <>
          <p>{withLocalTimes(summary)}</p>
          <ol className="timeline" aria-label="Steps">
            {steps.map(({ at, step, message, has_time_of_day: hasTime }, index) => (
              <li key={index} className={TONES[step]}>
                <small>
                  <time dateTime={at}>{(hasTime ? WHEN : DAY).format(new Date(at))}</time>
                </small>
                {withLocalTimes(message)}
              </li>
            ))}
          </ol>
        </>
      )}
    </Loaded>
  );
}
