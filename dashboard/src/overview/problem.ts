import type { ReactNode } from 'react';

export interface Problem {
  key: string;
  /** `warn` if nothing is broken, or if it passes by itself. */
  tone: 'bad' | 'warn';
  title: ReactNode;
  cause: ReactNode;
  remedy?: ReactNode;
  /** For a row that sums up several. */
  standsFor?: number;
}
