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

/** The named types of event, less those of jobs where there are none. */
export function useEventNames(names: Record<string, string>, inUse: string[] = []): Record<string, string> {
  const { hasJobs } = useSetUp();
  return Object.fromEntries(
    Object.entries(names).filter(([type]) => hasJobs || !type.startsWith('job.') || inUse.includes(type)),
  );
}
