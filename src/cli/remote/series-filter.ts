import { normaliseDomain } from '../../common/urls.js';
import { oneOf, readBy } from '../../config/setting-reader.js';
import type { SeriesPage, SeriesView } from '../../manga/dto/series-views.js';
import type { SeriesStatus } from '../../sync/index.js';
import type { Arguments } from '../command.js';
import { valueOf } from '../parse-arguments.js';
import type { ServerClient } from './server-client.js';

const PAGE_SIZE = 100;

const seriesStatus = oneOf<SeriesStatus>(['idle', 'scanning', 'syncing', 'error']);
export const domainName = readBy('a domain such as comics.example', (text) => normaliseDomain(text));

/** What `--status`, `--domain`, `--title` and `--tag` ask for, by the API's names. */
export function filterFrom(args: Arguments): Record<string, string> {
  const status = valueOf(args, 'status', seriesStatus);
  const domain = valueOf(args, 'domain', domainName);
  const { title, tag } = args.values;
  return {
    ...(status && { status }),
    ...(domain && { source_domain: domain }),
    ...(title && { title }),
    ...(tag && { tag }),
  };
}

/** Every page, by title. */
export async function listAll(server: ServerClient, filter: Record<string, string>): Promise<SeriesView[]> {
  const byId = new Map<string, SeriesView>();
  for (let page = 1; ; page++) {
    // Oldest first, since a title can change, and a series can be added, between two pages.
    const query = { ...filter, sort: 'created_at', order: 'asc', page: `${page}`, page_size: `${PAGE_SIZE}` };
    const { manga, total } = await server.get<SeriesPage>('/manga', query);
    for (const series of manga) byId.set(series.id, series);
    if (manga.length === 0 || page * PAGE_SIZE >= total) break;
  }
  const collator = new Intl.Collator(undefined, { numeric: true });
  return [...byId.values()].sort((a, b) => collator.compare(a.series_title, b.series_title));
}
