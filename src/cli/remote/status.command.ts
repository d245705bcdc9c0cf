import { PRODUCT_NAME } from '../../common/product.js';
import { withDetail } from '../../common/service-error.js';
import type { Overview, SyncingSeries } from '../../dashboard/overview.dto.js';
import type { ServiceState } from '../../health/service-states.js';
import type { SeriesDetail } from '../../manga/dto/series-views.js';
import type { Invocation, Outcome } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { counted, table } from '../layout.js';
import { findSeries } from './find-series.js';
import { findServer } from './find-server.js';

type Row = [label: string, text: string];

export async function run(invocation: Invocation): Promise<Outcome> {
  const { operands, output } = invocation;
  const name = operands[0]?.trim();
  const server = await findServer(invocation);
  if (name) {
    const { id } = await findSeries(server, name);
    const series = await server.get<SeriesDetail>(`/manga/${id}`);
    output.result(series, table(seriesRows(series)));
    return series.status === 'error' ? EXIT.failed : EXIT.ok;
  }

  const overview = await server.get<Overview>('/overview');
  output.result(overview, table(overviewRows(server.address, overview)));
  const isAnyDown = [...overview.services, ...overview.held_domains].some(({ state }) => state === 'down');
  return isAnyDown || overview.series.error > 0 ? EXIT.failed : EXIT.ok;
}

function overviewRows(address: string, overview: Overview): Row[] {
  const { idle, scanning, syncing, error } = overview.series;
  const { series_needing_attention: attention, open_reviews: reviews } = overview;
  // The pause of publishing has a row of its own.
  const services = overview.services.filter(({ state }) => state !== 'paused');
  const troubled = [...services, ...overview.held_domains].filter(({ state }) => state !== 'up');
  return [
    ['Server', `${address}, version ${overview.version}, with a ${overview.library} library`],
    ['Publishing', overview.paused ? 'paused' : 'on'],
    ['Series', `${idle} idle, ${scanning} scanning, ${syncing} syncing, ${error} in error`],
    ['Chapters', `${overview.chapters_waiting} waiting, ${overview.chapters_failed} failed`],
    ...labelled('Attention', [
      attention > 0 || reviews > 0 ? `${attention} series, with ${counted(reviews, 'open review')}` : null,
    ]),
    ...labelled('Health', troubled.length > 0 ? troubled.map(describeService) : ['all up']),
    ...labelled('Syncing', overview.syncing.map(describeSyncing)),
    ...labelled('Profiles', overview.profile_problems),
    ...labelled('Next', [error > 0 ? `${PRODUCT_NAME} list --status error` : null]),
  ];
}

function seriesRows(series: SeriesDetail): Row[] {
  const failures = series.failed_tasks.map(({ chapter_number, error }) => `Chapter ${chapter_number}: ${error ?? ''}`);
  const notices = series.notices.map(({ message }) => message);
  return [
    ['Title', series.series_title],
    ['URL', series.manga_url],
    ['Status', series.blocked ? 'blocked' : series.status],
    ['Chapters', `${series.backend_chapter_count} in the library, ${series.source_chapter_count} at the source`],
    ...labelled('Attention', [
      series.needs_attention ? `needed, with ${counted(series.open_reviews, 'open review')}` : null,
    ]),
    ...labelled('Folder', [series.library_folder]),
    ...labelled('Last scan', [series.last_scanned_at]),
    ...labelled('Next scan', [series.next_scan_at]),
    ...labelled('Waiting for', [series.waiting_for]),
    ...labelled('Error', [series.last_error]),
    ...labelled('Failed', failures),
    ...labelled('Notices', notices),
  ];
}

function describeService({ name, state, reason, detail }: ServiceState): string {
  return `${name} is ${state}. ${reason ? withDetail(reason, detail) : ''}`;
}

function describeSyncing({ series_title: title, sync_progress: progress, waiting_for: wait }: SyncingSeries): string {
  return `${title}: ${progress.completed} of ${progress.total}. ${wait ?? ''}`;
}

/** A row for each text that there is, with the label on the first. */
function labelled(label: string, texts: readonly (string | null)[]): Row[] {
  return texts.filter((text) => text !== null).map((text, index) => [index === 0 ? label : '', text]);
}
