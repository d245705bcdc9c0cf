import { call } from '../api/client';
import type { SeriesView } from '../api/schema';
import { count } from '../format';
import { applyToEach } from '../ui/apply-to-each';
import { toast } from '../ui/toasts';

export const DELETE_CONSEQUENCE =
  'Work stops, and chapters that are in the library stay there. You can undo this, at once or later under Activity.';

export function remove({ id }: SeriesView): Promise<unknown> {
  return call('DELETE /manga/{id}', { path: { id } });
}

async function restore({ manga_id }: SeriesView): Promise<void> {
  const { activity } = await call('GET /activity', { query: { manga_id, type: 'series.deleted', page_size: 1 } });
  if (!activity[0]) throw new Error('The history no longer has it.');
  await call('POST /activity/{id}/undo', { path: { id: activity[0].id } });
}

/** Tells that they are deleted, with a button that brings them back. */
export function offerUndo(text: string, deleted: SeriesView[]): void {
  const undo = () => applyToEach(deleted, restore, (total) => `Brought back ${count(total, 'series', 'series')}.`);
  toast(text, 'good', undo);
}
