import type { ReactNode } from 'react';
import { useCan } from '../api/roles';
import { Invitation } from '../matches/invitation';
import { Empty, Page } from '../ui/layout';
import { AddSeries } from './add-series';

export function Welcome({ children }: { children?: ReactNode }) {
  if (!useCan('editor')) {
    return (
      <Page title="No series yet">
        <Empty icon="series" title="No series is followed">
          An editor or an admin can add the first.
        </Empty>
        {children}
      </Page>
    );
  }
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
