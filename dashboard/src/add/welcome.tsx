import type { ReactNode } from 'react';
import { Invitation } from '../matches/invitation';
import { Page } from '../ui/layout';
import { AddSeries } from './add-series';

export function Welcome({ children }: { children?: ReactNode }) {
  return (
    <Page
      title="Add your first series"
      lead="No series is followed yet. Type a title or paste a URL, to see what would be fetched. From then on, new chapters arrive by themselves."
    >
      <Invitation />
      <AddSeries />
      <p className="muted">
        Have a Mihon backup, or a list of titles? <a href="#/matches">Match a collection.</a> A list of URLs, or a
        spreadsheet? <a href="#/transfer">Import it.</a>
      </p>
      {children}
    </Page>
  );
}
