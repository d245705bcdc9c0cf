import { call } from '../api/client';
import type { SeriesView } from '../api/schema';
import { count, formatNumber } from '../format';
import { applyToEach } from '../ui/apply-to-each';
import { ActionButton, Button } from '../ui/button';
import { ConfirmButton, DialogButton } from '../ui/dialog';
import type { Action } from '../ui/use-action';
import { DELETE_CONSEQUENCE, offerUndo, remove } from './delete-series';
import { EditMany } from './edit-many';
import type { Selection } from './selection';
import { canScan, hasFailed, retry, scan } from './series-actions';

type Step = (series: SeriesView) => Promise<unknown>;
type Test = (series: SeriesView) => boolean;

interface Props {
  selection: Selection;
  /** How many match the list's filters. */
  matching: number;
  onSelectAll: () => void;
  onClear: () => void;
}

function applyTo(targets: SeriesView[], step: Step, done: string): Promise<string | undefined> {
  return applyToEach(targets, step, (total) => `${done} ${count(total, 'series', 'series')}.`);
}

export function SelectionBar({ selection, matching, onSelectAll, onClear }: Props) {
  const { total, rows, filter } = selection;
  const button = (verb: string, suits: Test, action: Action) => (
    <ActionButton disabled={rows && !rows.some(suits)} action={action}>
      {verb}
    </ActionButton>
  );
  const each = (verb: string, done: string, suits: Test, step: Step) =>
    button(verb, suits, async () => {
      const targets = (await selection.load()).filter(suits);
      return targets.length > 0 ? applyTo(targets, step, done) : `There is nothing to ${verb.toLowerCase()}.`;
    });
  const autoSync = (verb: string, done: string, isOn: boolean) =>
    button(
      verb,
      (series) => series.auto_sync_enabled !== isOn,
      async () => {
        const { updated } = await call('PATCH /manga', { body: { filter, changes: { auto_sync_enabled: isOn } } });
        return `${done} ${count(updated, 'series', 'series')}.`;
      },
    );
  const removeAll = async (): Promise<void> => {
    const targets = await selection.load();
    if (targets.length !== total) throw new Error(`${targets.length} series match by now. Nothing was deleted.`);
    const deleted: SeriesView[] = [];
    const outcome = await applyTo(targets, (series) => remove(series).then(() => deleted.push(series)), 'Deleted');
    if (outcome) offerUndo(outcome, deleted);
  };
  const names = rows?.map(({ series_title: title }) => title).join(', ') ?? 'All that match, on every page';
  return (
    <div className="selection" role="group" aria-label="Selection">
      <strong>
        {!rows && 'All '}
        {formatNumber(total)} selected
      </strong>
      {total < matching && <Button onClick={onSelectAll}>Select all {formatNumber(matching)}</Button>}
      <div className="actions">
        <DialogButton
          title={`Edit ${count(total, 'series', 'series')}`}
          content={(close) => <EditMany filter={filter} close={close} />}
        >
          Edit
        </DialogButton>
        {each('Scan', 'Scanning', canScan, scan)}
        {each('Retry', 'Retrying', hasFailed, retry)}
        {autoSync('Pause', 'Paused', false)}
        {autoSync('Resume', 'Resumed', true)}
        <ConfirmButton
          verb="Delete"
          question={`Delete ${count(total, 'series', 'series')}?`}
          consequence={`${names}. ${DELETE_CONSEQUENCE}`}
          action={removeAll}
        />
        <Button look="plain" onClick={onClear}>
          Clear
        </Button>
      </div>
    </div>
  );
}
