import type { ReactNode } from 'react';
import { Page } from '../ui/layout';
import { AddSeries } from './add-series';

export function Welcome({ children }: { children?: ReactNode }) {
  return (
    <Page
      title="Add your first series"
      lead="No series is followed yet. Paste the URL of a series to see what would be fetched. From then on, new chapters arrive by themselves."
    >
      <AddSeries />
      <p className="muted">
        Have a list of URLs, or a spreadsheet? <a href="#/transfer">Import it.</a>
      </p>
      {children}
    </Page>
  );
}
