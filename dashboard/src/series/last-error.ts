import type { SeriesView } from '../api/schema';

/** Chapters of an earlier round may have failed as well. */
export function hasFailedScan({ status, last_error_code: code }: SeriesView): boolean {
  return status === 'error' && code !== 'sync_failed';
}
