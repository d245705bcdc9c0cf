import type { ReactNode } from 'react';

interface Props {
  lead?: ReactNode;
  title: ReactNode;
  actions?: ReactNode;
  /** After the actions, for a list whose rows wrap. */
  below?: ReactNode;
  children?: ReactNode;
}

/** An item of `<ul className="rows">`: what it is, what is known of it, and what can be done. */
export function Row({ lead, title, actions, below, children }: Props) {
  return (
    <li>
      {lead}
      <div className="row-text">
        <div className="row-title">{title}</div>
        {children}
      </div>
      {actions && <div className="actions">{actions}</div>}
      {below}
    </li>
  );
}
