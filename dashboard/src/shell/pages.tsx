import type { ComponentType } from 'react';
import { ActivityPage } from '../activity/activity-page';
import { AddPage } from '../add/add-page';
import { type Role, useCan } from '../api/roles';
import type { SetUp } from '../api/set-up';
import { CalendarPage } from '../calendar/calendar-page';
import { DomainsPage } from '../domains/domains-page';
import { JobsPage } from '../jobs/jobs-page';
import { KeysPage } from '../keys/keys-page';
import { MatchPage } from '../matches/match-page';
import { MatchesPage } from '../matches/matches-page';
import { NightlyPage } from '../nightly/nightly-page';
import { OverviewPage } from '../overview/overview-page';
import { ReviewPage } from '../review/review-page';
import { SeriesPage } from '../series-page/series-page';
import { SeriesListPage } from '../series/series-list-page';
import { SubscriptionsPage } from '../subscriptions/subscriptions-page';
import { TransferPage } from '../transfer/transfer-page';
import type { IconName } from '../ui/icon';
import { Empty, Page } from '../ui/layout';
import { WorkersPage } from '../workers/workers-page';

interface Section {
  path: string;
  name: string;
  icon: IconName;
  Content: ComponentType;
  /** Without this it is left out of the menu, but still opens by its address. */
  listedIf?: keyof SetUp;
}

/** By the first part of the path. A viewer may open all others. */
const ROLES_NEEDED = new Map<string | undefined, Role>([
  ['add', 'editor'],
  ['matches', 'editor'],
  ['keys', 'admin'],
]);

export const roleFor = (path: string): Role => ROLES_NEEDED.get(path.split('/')[0]) ?? 'viewer';

export const SECTIONS: Section[] = [
  { path: '', name: 'Overview', icon: 'overview', Content: OverviewPage },
  { path: 'series', name: 'Series', icon: 'series', Content: SeriesListPage },
  { path: 'activity', name: 'Activity', icon: 'activity', Content: ActivityPage },
  { path: 'matches', name: 'Match a collection', icon: 'search', Content: MatchesPage },
  { path: 'review', name: 'Review', icon: 'review', Content: ReviewPage },
  { path: 'calendar', name: 'Calendar', icon: 'calendar', Content: CalendarPage },
  { path: 'domains', name: 'Domains', icon: 'domains', Content: DomainsPage },
  { path: 'jobs', name: 'Jobs', icon: 'jobs', Content: JobsPage, listedIf: 'hasJobs' },
  { path: 'nightly', name: 'Nightly sync', icon: 'nightly', Content: NightlyPage, listedIf: 'isSiteOrFleet' },
  { path: 'subscriptions', name: 'Subscriptions', icon: 'subscriptions', Content: SubscriptionsPage },
  { path: 'transfer', name: 'Import and export', icon: 'transfer', Content: TransferPage },
  { path: 'workers', name: 'Workers', icon: 'workers', Content: WorkersPage, listedIf: 'isSiteOrFleet' },
  { path: 'keys', name: 'Keys', icon: 'keys', Content: KeysPage },
];

export function PageAt({ path }: { path: string }) {
  const role = roleFor(path);
  if (!useCan(role)) {
    return (
      <Page title="Not for your role">
        <Empty icon="keys" title={`This page needs an ${role}'s key`}>
          <a href="#/">Go to the overview</a>
        </Empty>
      </Page>
    );
  }
  const section = SECTIONS.find((one) => one.path === path);
  if (section) return <section.Content />;
  if (path === 'add') return <AddPage />;
  const seriesId = /^series\/([\w-]+)$/.exec(path)?.[1];
  if (seriesId) return <SeriesPage id={seriesId} />;
  const matchId = /^matches\/([\w-]+)$/.exec(path)?.[1];
  if (matchId) return <MatchPage id={matchId} />;
  return (
    <Page title="Not found">
      <Empty icon="search" title="There is no such page">
        <a href="#/">Go to the overview</a>
      </Empty>
    </Page>
  );
}
