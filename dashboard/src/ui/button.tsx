import type { ComponentProps } from 'react';
import { Only, type Restricted } from './only';
import { type Action, useAction } from './use-action';

export interface ButtonProps extends ComponentProps<'button'> {
  look?: 'usual' | 'primary' | 'danger' | 'plain';
  isBusy?: boolean;
}

/** A busy button is not disabled, since that would drop the keyboard's focus. */
export function Button({ look = 'usual', isBusy, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className={`button ${look}`}
      aria-busy={isBusy}
      aria-disabled={isBusy || undefined}
      {...rest}
    />
  );
}

export function ActionButton({ action, needs, ...rest }: ButtonProps & Restricted & { action: Action }) {
  const { isBusy, start } = useAction();
  return (
    <Only needs={needs}>
      <Button isBusy={isBusy} onClick={() => start(action)} {...rest} />
    </Only>
  );
}
