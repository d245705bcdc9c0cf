import { useApi } from './queries';

/** What this installation uses, so that a collector is not shown what only a reading site or a fleet has. */
export interface SetUp {
  isSiteOrFleet: boolean;
  hasJobs: boolean;
}

export function useSetUp(): SetUp {
  const { data: overview } = useApi('GET /overview');
  if (!overview) return { isSiteOrFleet: false, hasJobs: false };
  const isSiteOrFleet =
    overview.library !== 'folder' || overview.is_fleet || overview.services.some(({ key }) => key === 'scraper');
  return { isSiteOrFleet, hasJobs: isSiteOrFleet || overview.job_count > 0 };
}

/** The named types of event, less those of what this installation does not use. */
export function useEventNames(names: Record<string, string>, inUse: string[] = []): Record<string, string> {
  const { hasJobs, isSiteOrFleet } = useSetUp();
  const isUnused = (type: string): boolean =>
    (type.startsWith('job.') && !hasJobs) || (type.startsWith('nightly.') && !isSiteOrFleet);
  return Object.fromEntries(Object.entries(names).filter(([type]) => !isUnused(type) || inUse.includes(type)));
}
