import type { ReactNode } from 'react';
import { type Action, useAction } from './use-action';

interface Props {
  isOn: boolean;
  label: string;
  toggle: Action;
  children?: ReactNode;
}

export function Switch({ isOn, label, toggle, children }: Props) {
  const { isBusy, start } = useAction();
  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-label={label}
      aria-checked={isOn}
      aria-disabled={isBusy}
      onClick={() => start(toggle)}
    >
      <span className="track" />
      {children}
    </button>
  );
}
