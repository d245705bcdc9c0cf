import type { SeriesView } from '../api/schema';

/** Only this beginning tells the error of a series' chapters from that of its scan. */
const COUNT_OF_FAILED = /^\d+ chapter\(s\) failed\. /;

/** Chapters of an earlier round may have failed as well. */
export function hasFailedScan({ status, last_error: error }: SeriesView): boolean {
  return status === 'error' && !COUNT_OF_FAILED.test(error ?? '');
}

export function causeOf({ last_error: error }: SeriesView): string | undefined {
  return error?.replace(COUNT_OF_FAILED, '');
}
