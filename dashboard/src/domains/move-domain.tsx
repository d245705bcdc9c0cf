import { call } from '../api/client';
import { count } from '../format';
import { Callout } from '../ui/callout';
import { DialogButton } from '../ui/dialog';
import { Input } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { useDryRun } from '../ui/use-dry-run';

export function MoveButton({ domain }: { domain: string }) {
  return (
    <DialogButton title={`Move ${domain}`} content={(close) => <MoveForm from={domain} close={close} />}>
      Move
    </DialogButton>
  );
}

/** A move always follows a dry run to the same domain. */
function MoveForm({ from, close }: { from: string; close: () => void }) {
  const { outcome: plan, run, discard } = useDryRun<{ to: string; series: string }>();
  const move = async (to: string, isDryRun: boolean) => {
    const body = { old_domain: from, new_domain: to, dry_run: isDryRun };
    const { updated } = await call('PUT /manga/update-domain', { body });
    return { to, series: count(updated, 'series', 'series') };
  };
  const submit = async (values: FormValues): Promise<unknown> => {
    if (!plan) return run(() => move(values.text('to') ?? '', true));
    const { to, series } = await move(plan.to, false);
    close();
    return `Moved ${series} to ${to}.`;
  };
  return (
    <Form verb={plan ? `Move ${plan.series}` : 'Dry run'} submit={submit} onCancel={close} onChange={discard}>
      <p>For a site that has changed its address. Every stored URL is rewritten, and the limits go along.</p>
      <Input label="New domain" name="to" placeholder="new.example" required />
      {plan && (
        <Callout tone="warn">
          {plan.series} would move to {plan.to}. Nothing has changed yet.
        </Callout>
      )}
    </Form>
  );
}
