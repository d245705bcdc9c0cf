import type { ReactNode } from 'react';
import { type Role, useCan } from '../api/roles';

/** What acts is taken to change something, and so is for editors, unless it names another role. */
export interface Restricted {
  needs?: Role;
}

/** Hides its content from a lower role. Buttons that act, dialogs and forms do so by themselves. */
export function Only({ needs = 'editor', children }: Restricted & { children: ReactNode }) {
  return useCan(needs) ? children : null;
}
