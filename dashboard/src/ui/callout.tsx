import type { ReactNode } from 'react';
import { Icon } from './icon';

const ICONS = { good: 'check', warn: 'wait', bad: 'alert' } as const;

export function Callout({
  tone,
  action,
  children,
}: {
  tone: keyof typeof ICONS;
  action?: ReactNode;
  children: ReactNode;
}) {
  return (
    <div className={`callout ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon name={ICONS[tone]} />
      <div>{children}</div>
      {action}
    </div>
  );
}
