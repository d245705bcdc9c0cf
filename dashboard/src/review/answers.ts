import { call } from '../api/client';
import type { ReviewView } from '../api/schema';

/** What each question is about, and what its two answers do. */
export const QUESTIONS: Record<ReviewView['reason'], { name: string; yes: string; no: string }> = {
  numbers_restart: { name: 'The numbers start again', yes: 'Number them end to end', no: 'Keep only the first run' },
  renumbered: { name: 'Renumbered at the source', yes: 'Take its new chapters', no: 'Take nothing new from it' },
  other_series: { name: 'Perhaps another series', yes: 'It is the same series', no: 'It is another series' },
  wild_number: { name: 'A number out of line', yes: 'Publish', no: 'Leave out' },
  placeholder: { name: 'Perhaps a placeholder', yes: 'Publish', no: 'Leave out' },
  approval: { name: 'Waiting for approval', yes: 'Publish', no: 'Leave out' },
};

export async function approve({ id }: ReviewView, chapterNumber?: number): Promise<string> {
  await call('POST /reviews/{id}/approve', { path: { id }, body: { chapter_number: chapterNumber } });
  return chapterNumber === undefined ? 'Approved.' : `Approved, as chapter ${chapterNumber}.`;
}

export async function reject({ id }: ReviewView): Promise<string> {
  await call('POST /reviews/{id}/reject', { path: { id } });
  return 'Rejected. You can still approve it under "Rejected".';
}
