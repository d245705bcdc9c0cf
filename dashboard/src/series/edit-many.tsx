import { ApiError, call } from '../api/client';
import { useApi } from '../api/queries';
import type { BulkChanges, BulkEdit, BulkEdited, BulkFilter } from '../api/schema';
import { count, formatNumber } from '../format';
import { oneOf } from '../route';
import { CHECK_MODES, UPGRADES } from '../series-page/settings-values';
import { Callout } from '../ui/callout';
import { Input, Select, TextArea } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { toast } from '../ui/toasts';
import { useDryRun } from '../ui/use-dry-run';

const REFUSALS_SHOWN = 5;
const MAX_MINUTES = 525_600;
const AS_IT_IS = { '': 'As it is' };
const YES_OR_NO = { ...AS_IT_IS, yes: 'Yes', no: 'No' };

/** An edit always follows a dry run of the same changes. */
export function EditMany({ filter, close }: { filter: BulkFilter; close: () => void }) {
  const hasFiles = useApi('GET /overview').data?.library === 'folder';
  const { outcome: plan, run, discard } = useDryRun<BulkEdited & { edit: BulkEdit }>();
  const isReady = plan !== undefined && plan.updated > 0;
  const submit = async (values: FormValues): Promise<unknown> => {
    if (!isReady) {
      const edit = { filter, changes: readChanges(values) };
      return run(async () => ({ ...(await send({ ...edit, dry_run: true })), edit }));
    }
    const { updated, refused } = await send(plan.edit);
    close();
    if (refused[0]) toast(`${refused.length} failed. ${refused[0].series_title}: ${refused[0].reason}`, 'bad');
    return `Changed ${count(updated, 'series', 'series')}.`;
  };
  return (
    <Form
      verb={isReady ? `Change ${count(plan.updated, 'series', 'series')}` : 'Dry run'}
      submit={submit}
      onCancel={close}
      onChange={discard}
    >
      <p className="muted">What you leave empty stays as each series has it.</p>
      <div className="fields">
        <Input label="Tags to add" hint="With commas between them." name="add_tags" />
        <Input label="Tags to remove" name="remove_tags" />
        <Select label="Check" name="check_mode" choices={{ ...AS_IT_IS, ...CHECK_MODES }} />
        <Input label="Interval in minutes" name="check_interval_minutes" type="number" min={1} max={MAX_MINUTES} />
        <Input label="Priority" hint="Higher goes first." name="priority" type="number" />
        <Select label="Paused" name="paused" choices={YES_OR_NO} />
      </div>
      <details>
        <summary>More settings</summary>
        <div className="fields">
          <TextArea label="Preferred groups" hint="One a line, best first." name="preferred_groups" />
          <TextArea label="Excluded groups" hint="One a line." name="excluded_groups" />
          <Input label="Language" hint="Chapters in the library stay in theirs." name="language" />
          <Input label="Delay in minutes" name="delay_minutes" type="number" min={0} max={MAX_MINUTES} />
          <Select label="Ask about doubtful chapters" name="guard" choices={YES_OR_NO} />
          <Select label="Ask about every chapter" name="needs_approval" choices={YES_OR_NO} />
          {hasFiles && <Select label="Newer versions" name="upgrade" choices={{ ...AS_IT_IS, ...UPGRADES }} />}
          <Select label="Blocked" name="blocked" choices={YES_OR_NO} />
        </div>
      </details>
      {plan && <Plan plan={plan} />}
    </Form>
  );
}

function Plan({ plan: { updated, matched, refused } }: { plan: BulkEdited }) {
  const same = matched - updated - refused.length;
  return (
    <Callout tone="warn">
      <p>
        {formatNumber(updated)} of {count(matched, 'series', 'series')} would change.{' '}
        {same > 0 && `${count(same, 'has', 'have')} these settings already. `}
        {refused.length > 0 && `${formatNumber(refused.length)} cannot be changed. `}
        Nothing has changed yet.
      </p>
      {refused.slice(0, REFUSALS_SHOWN).map(({ id, series_title: title, reason }) => (
        <p key={id}>
          <bdi>{title}</bdi>: {reason}
        </p>
      ))}
    </Callout>
  );
}

function readChanges(values: FormValues): BulkChanges {
  const list = (name: string, separator?: string): string[] | undefined =>
    values.list(name, separator).length > 0 ? values.list(name, separator) : undefined;
  const is = (name: string, answer = 'yes'): boolean | undefined =>
    values.text(name) === undefined ? undefined : values.text(name) === answer;
  const changes = {
    add_tags: list('add_tags', ','),
    remove_tags: list('remove_tags', ','),
    check_mode: oneOf(CHECK_MODES, values.text('check_mode') ?? null),
    check_interval_minutes: values.number('check_interval_minutes'),
    priority: values.number('priority'),
    auto_sync_enabled: is('paused', 'no'),
    preferred_groups: list('preferred_groups'),
    excluded_groups: list('excluded_groups'),
    language: values.text('language'),
    delay_minutes: values.number('delay_minutes'),
    guard: is('guard'),
    needs_approval: is('needs_approval'),
    upgrade: oneOf(UPGRADES, values.text('upgrade') ?? null),
    blocked: is('blocked'),
  };
  if (Object.values(changes).every((value) => value === undefined)) throw new Error('Fill in what is to change.');
  return changes;
}

/** A refusal is traced to the setting within `changes`, so that the form can name and focus its field. */
function send(body: BulkEdit): Promise<BulkEdited> {
  return call('PATCH /manga', { body }).catch((error: unknown) => {
    if (!(error instanceof ApiError)) throw error;
    const [, message, field] = /^changes has a fault\. (([a-z_]+).*)$/.exec(error.message) ?? [];
    throw message ? new ApiError(message, error.status, { cause: error }, { field }) : error;
  });
}
