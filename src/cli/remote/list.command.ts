import { normaliseDomain } from '../../common/urls.js';
import { oneOf, readBy } from '../../config/setting-reader.js';
import type { SeriesPage, SeriesView } from '../../manga/dto/series-views.js';
import type { SeriesStatus } from '../../sync/index.js';
import type { Invocation, Outcome } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { cutToWidth, table } from '../layout.js';
import { valueOf } from '../parse-arguments.js';
import { findServer } from './find-server.js';
import type { ServerClient } from './server-client.js';

const PAGE_SIZE = 100;
const MAX_TITLE_WIDTH = 48;
const HEADINGS = ['TITLE', 'STATUS', 'CHAPTERS', 'SOURCE', 'ID'];

const seriesStatus = oneOf<SeriesStatus>(['idle', 'scanning', 'syncing', 'error']);
const domainName = readBy('a domain such as comics.example', (text) => normaliseDomain(text));

export async function run(invocation: Invocation): Promise<Outcome> {
  const status = valueOf(invocation, 'status', seriesStatus);
  const domain = valueOf(invocation, 'domain', domainName);
  const { title } = invocation.values;
  const filters = { ...(status && { status }), ...(domain && { source_domain: domain }), ...(title && { title }) };

  const manga = await listAll(await findServer(invocation), filters);
  const text = manga.length > 0 ? table([HEADINGS, ...manga.map(toRow)]) : 'No series.';
  invocation.output.result({ manga, total: manga.length }, text);
  return EXIT.ok;
}

async function listAll(server: ServerClient, filters: Record<string, string>): Promise<SeriesView[]> {
  const byId = new Map<string, SeriesView>();
  for (let page = 1; ; page++) {
    // Oldest first, since a title can change, and a series can be added, between two pages.
    const query = { ...filters, sort: 'created_at', order: 'asc', page: `${page}`, page_size: `${PAGE_SIZE}` };
    const { manga, total } = await server.get<SeriesPage>('/manga', query);
    for (const series of manga) byId.set(series.id, series);
    if (manga.length === 0 || page * PAGE_SIZE >= total) break;
  }
  const collator = new Intl.Collator(undefined, { numeric: true });
  return [...byId.values()].sort((a, b) => collator.compare(a.series_title, b.series_title));
}

function toRow(series: SeriesView): string[] {
  return [
    cutToWidth(series.series_title, MAX_TITLE_WIDTH),
    series.blocked
      ? 'blocked'
      : `${series.status}${series.needs_attention && series.status !== 'error' ? ', needs attention' : ''}`,
    `${series.backend_chapter_count}/${series.source_chapter_count}`,
    series.source_domain,
    series.manga_id,
  ];
}
