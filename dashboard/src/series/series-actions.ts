import { call } from '../api/client';
import type { SeriesChanges, SeriesDetail, SeriesView, VerifyOutcome } from '../api/schema';
import { count, formatRanges } from '../format';
import { hasFailedScan } from './last-error';

export async function scan({ id }: SeriesView): Promise<string> {
  await call('POST /manga/{id}/force-scan', { path: { id } });
  return 'Scanning.';
}

export function retry(series: SeriesView): Promise<string> {
  return hasFailedScan(series) ? scan(series) : retryChapters(series.id);
}

export async function retryChapters(id: string): Promise<string> {
  const { retrying } = await call('POST /manga/{id}/retry', { path: { id } });
  return `Retrying ${count(retrying.length, 'chapter')}.`;
}

export async function repair(id: string): Promise<string> {
  return (
    describeRepair(await call('POST /manga/{id}/verify', { path: { id }, body: { repair: true } })) ??
    'No file is damaged now.'
  );
}

/** Says what is being fetched, if anything. Throws if some chapter cannot be. */
export function describeRepair({ repairing, unrepairable }: VerifyOutcome): string | undefined {
  const fetching = repairing.length > 0 ? `Fetching chapter ${formatRanges(repairing)} again.` : undefined;
  if (unrepairable.length === 0) return fetching;
  const lack = `No source has chapter ${formatRanges(unrepairable)}. Add a fallback that does.`;
  throw new Error(fetching ? `${fetching} ${lack}` : lack);
}

export const hasFailed = ({ status, sync_progress }: SeriesView): boolean =>
  status === 'error' || sync_progress.failed > 0;

export const canScan = ({ status, blocked }: SeriesView): boolean =>
  !blocked && (status === 'idle' || status === 'error');

export function change({ id }: SeriesView, body: SeriesChanges): Promise<unknown> {
  return call('PUT /manga/{id}', { path: { id }, body });
}

let lastAmendment: Promise<unknown> = Promise.resolve();

/** The API replaces a list whole. So changes to one take turns, and each starts from what is stored by then. */
export function amend({ id }: SeriesView, changesTo: (stored: SeriesDetail) => SeriesChanges): Promise<unknown> {
  const amendment = lastAmendment.then(async () => {
    const stored = await call('GET /manga/{id}', { path: { id } });
    return change(stored, changesTo(stored));
  });
  lastAmendment = amendment.catch(() => undefined);
  return amendment;
}

/** A number, null to ignore the entry, or undefined to take that back. */
export async function setOverride(series: SeriesView, url: string, number: number | null | undefined): Promise<void> {
  await amend(series, (stored) => {
    const others = Object.entries(stored.chapter_overrides).filter(([other]) => other !== url);
    return { chapter_overrides: Object.fromEntries(number === undefined ? others : [...others, [url, number]]) };
  });
  // The change starts a scan by itself, unless scans are paused.
  if (!series.auto_sync_enabled && canScan(series)) await scan(series);
}

export async function retryAll(domain?: string): Promise<string> {
  const { series, chapters } = await call('POST /manga/retry-all', { body: { source_domain: domain } });
  return `Retrying ${count(series, 'series', 'series')}, with ${count(chapters, 'failed chapter')}.`;
}

export async function scanAll(domain?: string): Promise<string> {
  const { series, left_out } = await call('POST /manga/scan-all', { body: { source_domain: domain } });
  const leftOut = left_out > 0 ? ` Left out ${count(left_out, 'series', 'series')}, paused or blocked.` : '';
  return `Scanning ${count(series, 'series', 'series')}.${leftOut}`;
}
