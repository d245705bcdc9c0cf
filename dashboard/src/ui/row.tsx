import type { ReactNode } from 'react';

interface Props {
  lead?: ReactNode;
  title: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** An item of `<ul className="rows">`: what it is, what is known of it, and what can be done. */
export function Row({ lead, title, actions, children }: Props) {
  return (
    <li>
      {lead}
      <div className="row-text">
        <div className="row-title">{title}</div>
        {children}
      </div>
      {actions && <div className="actions">{actions}</div>}
    </li>
  );
}
