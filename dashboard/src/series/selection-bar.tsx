import type { SeriesView } from '../api/schema';
import { count } from '../format';
import { applyToEach } from '../ui/apply-to-each';
import { ActionButton, Button } from '../ui/button';
import { ConfirmButton } from '../ui/dialog';

import { canScan, change, DELETE_CONSEQUENCE, hasFailed, remove, retry, scan } from './series-actions';

type Step = (series: SeriesView) => Promise<unknown>;

function applyTo(targets: SeriesView[], step: Step, done: string): Promise<string | undefined> {
  return applyToEach(targets, step, (total) => `${done} ${count(total, 'series', 'series')}.`);
}

export function SelectionBar({ selected, onClear }: { selected: SeriesView[]; onClear: () => void }) {
  const button = (verb: string, done: string, suits: (series: SeriesView) => boolean, step: Step) => {
    const targets = selected.filter(suits);
    return (
      <ActionButton disabled={targets.length === 0} action={() => applyTo(targets, step, done)}>
        {verb}
      </ActionButton>
    );
  };
  const setAutoSync =
    (isOn: boolean): Step =>
    (series) =>
      change(series, { auto_sync_enabled: isOn });
  return (
    <div className="selection" role="group" aria-label="Selection">
      <strong>{selected.length} selected</strong>
      <div className="actions">
        {button('Scan', 'Scanning', canScan, scan)}
        {button('Retry', 'Retrying', hasFailed, retry)}
        {button('Pause', 'Paused', (series) => series.auto_sync_enabled, setAutoSync(false))}
        {button('Resume', 'Resumed', (series) => !series.auto_sync_enabled, setAutoSync(true))}
        <ConfirmButton
          verb="Delete"
          question={`Delete ${count(selected.length, 'series', 'series')}?`}
          consequence={`${selected.map(({ series_title: title }) => title).join(', ')}. ${DELETE_CONSEQUENCE}`}
          action={() => applyTo(selected, remove, 'Deleted')}
        />
        <Button look="plain" onClick={onClear}>
          Clear
        </Button>
      </div>
    </div>
  );
}
