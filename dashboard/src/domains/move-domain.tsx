import { call } from '../api/client';
import type { MovedCount } from '../api/schema';
import { count } from '../format';
import { Callout } from '../ui/callout';
import { DialogButton } from '../ui/dialog';
import { Input } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';
import { useDryRun } from '../ui/use-dry-run';

const CLASHES_SHOWN = 10;

export function MoveButton({ domain }: { domain: string }) {
  return (
    <DialogButton needs="admin" title={`Move ${domain}`} content={(close) => <MoveForm from={domain} close={close} />}>
      Move
    </DialogButton>
  );
}

/** A move always follows a dry run to the same domain. */
function MoveForm({ from, close }: { from: string; close: () => void }) {
  const { outcome: plan, run, discard } = useDryRun<MovedCount>();
  const move = (to: string, isDryRun: boolean) =>
    call('PUT /manga/update-domain', { body: { old_domain: from, new_domain: to, dry_run: isDryRun } });
  const isReady = plan?.clashes.length === 0;
  const submit = async (values: FormValues): Promise<unknown> => {
    if (!isReady) return run(() => move(values.text('to') ?? '', true));
    const moved = await move(plan.new_domain, false);
    close();
    return `Moved ${whatMoves(moved)} to ${moved.new_domain}.${moved.is_paused ? ' It is paused.' : ''}`;
  };
  return (
    <Form verb={isReady ? `Move ${whatMoves(plan)}` : 'Dry run'} submit={submit} onCancel={close} onChange={discard}>
      <p>For a site that has changed its address. Every stored URL is rewritten, and the limits go along.</p>
      <Input label="New domain" name="to" data-fields="new_domain" placeholder="new.example" required />
      {plan && (
        <Callout tone="warn">
          <p>
            {whatMoves(plan)} would move to {plan.new_domain}. Nothing has changed yet.
          </p>
          {plan.is_paused && <p>The new domain will be paused. Resume it after the move.</p>}
          {plan.urls.map(({ to }) => (
            <p key={to} className="muted">
              {to}
            </p>
          ))}
        </Callout>
      )}
      {plan && !isReady && (
        <Callout tone="bad">
          {plan.clashes.slice(0, CLASHES_SHOWN).map((clash) => (
            <p key={clash}>{clash}</p>
          ))}
          <p>Delete one of each pair first.</p>
        </Callout>
      )}
    </Form>
  );
}

function whatMoves({ updated, jobs }: MovedCount): string {
  return count(updated, 'series', 'series') + (jobs > 0 ? ` and ${count(jobs, 'job')}` : '');
}
