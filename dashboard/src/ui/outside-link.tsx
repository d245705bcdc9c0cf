import type { ReactNode } from 'react';
import { Icon } from './icon';

/** The URL comes from a source, so only http and https become links. */
export function OutsideLink({ url, children }: { url: string; children: ReactNode }) {
  if (!/^https?:\/\//i.test(url)) return <span>{children}</span>;
  return (
    <a className="outside" href={url} target="_blank" rel="noreferrer">
      {children}
      <Icon name="outside" />
    </a>
  );
}
