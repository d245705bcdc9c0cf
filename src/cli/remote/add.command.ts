import type { NewSeries } from '../../manga/dto/series-input.js';
import type { SeriesView } from '../../manga/dto/series-views.js';
import type { Invocation, Outcome } from '../command.js';
import { EXIT, UsageError } from '../exit-codes.js';
import { seriesFrom } from '../series-arguments.js';
import { findServer } from './find-server.js';
import { RefusedError, type ServerClient } from './server-client.js';

type Result = { manga_url: string } & (
  { status: 'created'; id: string; manga_id: string } | { status: 'skipped' | 'invalid'; reason: string }
);

const REFUSALS: Partial<Record<number, 'skipped' | 'invalid'>> = { 400: 'invalid', 409: 'skipped' };

export async function run(invocation: Invocation): Promise<Outcome> {
  const { id, title } = invocation.values;
  const wanted = seriesFrom(invocation);
  if ((id ?? title) && wanted.length > 1) throw new UsageError('--id and --title are for one URL only.');
  const server = await findServer(invocation);

  // One by one, because the server scans what comes in bulk only after all else.
  const results: Result[] = [];
  for (const series of wanted) results.push(await add(server, { ...series, manga_id: id, series_title: title }));
  invocation.output.result({ results }, results.map(describe).join('\n'));
  return results.some(({ status }) => status === 'invalid') ? EXIT.failed : EXIT.ok;
}

async function add(server: ServerClient, series: NewSeries): Promise<Result> {
  try {
    const { id, manga_id, manga_url } = await server.post<SeriesView>('/manga', series);
    return { manga_url, status: 'created', id, manga_id };
  } catch (error) {
    if (!(error instanceof RefusedError)) throw error;
    const status = REFUSALS[error.status];
    if (!status) throw error;
    return { manga_url: series.manga_url, status, reason: error.message };
  }
}

function describe(result: Result): string {
  if (result.status === 'created') return `Added ${result.manga_url} as ${result.manga_id}`;
  const reason = result.reason.replace(/^manga_id must/, '--id must').replace(/^series_title must/, '--title must');
  return `${result.status === 'skipped' ? 'Skipped' : 'Refused'} ${result.manga_url}: ${reason}`;
}
