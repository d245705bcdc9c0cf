import { call } from '../api/client';
import type { MatchView } from '../api/schema';
import { AddSiteButton } from '../domains/add-site';
import { count, formatNumber } from '../format';
import { ActionButton } from '../ui/button';
import { Callout } from '../ui/callout';
import { Card } from '../ui/layout';
import { ProgressBar } from '../ui/progress-bar';

export function MatchProgress({ match: { id, status, waiting_for: wait, progress } }: { match: MatchView }) {
  const { total, completed, incomplete, none, applied } = progress;
  const resume = () => call('POST /matches/{id}/resume', { path: { id } });
  if (status === 'done') {
    if (incomplete + none === 0 || applied === total) return null;
    const actions = (
      <div className="actions">
        <AddSiteButton />
        <ActionButton action={resume}>Look again</ActionButton>
      </div>
    );
    return (
      <Callout tone="warn" action={actions}>
        {incomplete > 0
          ? `A site gave no answer for ${count(incomplete, 'row')}.`
          : `The search found nothing for ${count(none, 'row')}. Another site may have ${none === 1 ? 'it' : 'them'}.`}
      </Callout>
    );
  }
  const isRunning = status === 'running';
  const toggle = (
    <ActionButton action={isRunning ? () => call('POST /matches/{id}/cancel', { path: { id } }) : resume}>
      {isRunning ? 'Cancel' : 'Resume'}
    </ActionButton>
  );
  return (
    <Card
      title={`${isRunning ? 'Searching:' : 'Cancelled after'} ${formatNumber(completed)} of ${formatNumber(total)}`}
      actions={toggle}
    >
      <ProgressBar progress={{ total, completed, failed: 0 }} label="Rows searched" />
      {wait && <Callout tone="warn">{wait}</Callout>}
      <p className="muted">
        {isRunning && 'The search goes on if you leave this page. '}What has been found can be applied now.
      </p>
    </Card>
  );
}
