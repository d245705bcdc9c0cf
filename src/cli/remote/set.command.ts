import { isDeepStrictEqual } from 'node:util';
import type { BulkEdited } from '../../manga/dto/bulk-edit.js';
import type { SeriesView } from '../../manga/dto/series-views.js';
import type { Invocation, Outcome } from '../command.js';
import { EXIT, UsageError } from '../exit-codes.js';
import { printable } from '../layout.js';
import { type Changes, changesFrom } from './change-arguments.js';
import { findSeries } from './find-series.js';
import { findServer } from './find-server.js';
import { filterFrom } from './series-filter.js';
import type { ServerClient } from './server-client.js';

const isEmpty = (fields: object): boolean => Object.keys(fields).length === 0;

export async function run(invocation: Invocation): Promise<Outcome> {
  const { operands, switches, output } = invocation;
  const name = operands[0]?.trim();
  const [filter, changes, isDryRun] = [filterFrom(invocation), changesFrom(invocation), switches.has('dry-run')];
  if ([name, !isEmpty(filter), switches.has('all')].filter(Boolean).length !== 1) {
    throw new UsageError('set needs one of these: a SERIES, filters (--status, --domain, --title, --tag), or --all.');
  }
  if (isEmpty(changes.shared) && isEmpty(changes.own)) {
    throw new UsageError('set needs something to change, such as --priority 5.');
  }
  if (!name && !isEmpty(changes.own)) throw new UsageError('--rename, --url and --fallbacks are for one SERIES only.');

  const server = await findServer(invocation);
  const series = name ? await findSeries(server, name) : undefined;
  const edited = series
    ? await changeOne(server, series, changes, isDryRun)
    : await server.patch<BulkEdited>('/manga', { filter, changes: changes.shared, dry_run: isDryRun });
  const lines = [
    ...edited.refused.map(({ series_title: title, reason }) => `Refused "${title}": ${reason}`),
    summaryOf(edited, series, isDryRun),
  ];
  output.result({ ...edited, dry_run: isDryRun }, lines.map(printable).join('\n'));
  return edited.refused.length > 0 || edited.matched === 0 ? EXIT.failed : EXIT.ok;
}

async function changeOne(
  server: ServerClient,
  series: SeriesView,
  { shared, own }: Changes,
  isDryRun: boolean,
): Promise<BulkEdited> {
  const changeShared = async (dry_run: boolean): Promise<BulkEdited> =>
    isEmpty(shared)
      ? { updated: 0, matched: 1, refused: [] }
      : server.patch('/manga', { filter: { ids: [series.id] }, changes: shared, dry_run });
  if (isDeepStrictEqual(series, { ...series, ...own })) return changeShared(isDryRun);

  // It takes two requests, so the second is tried out before the first is made.
  const trial = await changeShared(true);
  if (trial.refused.length > 0) return trial;
  if (isDryRun) return { ...trial, updated: 1 };
  await server.put(`/manga/${series.id}`, own);
  return { ...(await changeShared(false)), updated: 1 };
}

function summaryOf({ updated, matched }: BulkEdited, series: SeriesView | undefined, isDryRun: boolean): string {
  if (matched === 0) return 'No series matches.';
  if (series && updated === 0) return `"${series.series_title}" stays as it is.`;
  const what = series ? `"${series.series_title}"` : `${updated} of ${matched} series`;
  return isDryRun ? `Would change ${what}. This was a dry run.` : `Changed ${what}.`;
}
