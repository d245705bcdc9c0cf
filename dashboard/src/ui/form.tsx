import { type ReactNode, type SubmitEvent, useRef, useState } from 'react';
import { useCan } from '../api/roles';
import { messageOf } from '../format';
import { Button, type ButtonProps } from './button';
import { Callout } from './callout';
import { explainIn } from './field-errors';
import { FormValues } from './form-values';
import type { Restricted } from './only';
import { toast } from './toasts';
import { useAction } from './use-action';

interface Props extends Restricted {
  verb: string;
  look?: ButtonProps['look'];
  /** May give a text, which tells the operator what was done. A failure is shown in the form. */
  submit: (values: FormValues) => Promise<unknown>;
  onDone?: () => void;
  onCancel?: () => void;
  onChange?: () => void;
  /** The button stands beside the fields. */
  isInline?: boolean;
  children?: ReactNode;
}

/** Its fields keep their own state, so that live updates never overwrite what is being typed. */
export function Form({ needs = 'editor', ...props }: Props) {
  if (useCan(needs)) return <OpenForm {...props} />;
  // A lower role may still read what the fields hold.
  return (
    !props.isInline && (
      <fieldset className="form" disabled>
        {props.children}
      </fieldset>
    )
  );
}

function OpenForm({ verb, look = 'primary', submit, onDone, onCancel, onChange, isInline, children }: Props) {
  const [error, setError] = useState<string>();
  const form = useRef<HTMLFormElement>(null);
  // Its dialog or page may have been left by the time that the answer comes.
  const { isBusy, start } = useAction((failure) =>
    form.current ? setError(explainIn(form.current, failure)) : toast(messageOf(failure), 'bad'),
  );
  const onSubmit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const values = new FormValues(event.currentTarget);
    start(async () => {
      setError(undefined);
      const outcome = await submit(values);
      onDone?.();
      return outcome;
    });
  };
  return (
    <form ref={form} className={isInline ? 'form inline' : 'form'} onSubmit={onSubmit} onChange={onChange}>
      {children}
      {error && <Callout tone="bad">{error}</Callout>}
      <div className="actions">
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" look={look} isBusy={isBusy}>
          {verb}
        </Button>
      </div>
    </form>
  );
}
