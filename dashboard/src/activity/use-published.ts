import { useApi } from '../api/queries';
import { endOf, startOf } from './days';

/** How many chapters were published on a day of the reader's calendar. */
export function usePublishedOn(day: string): number | undefined {
  const query = { type: 'chapter.published', since: startOf(day) ?? day, until: endOf(day) };
  return useApi('GET /activity/count', { query }).data?.count;
}
