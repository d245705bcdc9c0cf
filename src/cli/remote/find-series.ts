import { searchKey } from '../../common/text/text.js';
import { domainOf, normaliseSeriesUrl, sameUrlKey } from '../../common/urls.js';
import { UUID_PATTERN } from '../../common/uuid.js';
import { looksLikeUrl } from '../../manga/csv/looks-like-url.js';
import type { SeriesView } from '../../manga/dto/series-views.js';
import { CommandError } from '../exit-codes.js';
import { table } from '../layout.js';
import { listAll } from './series-filter.js';
import type { ServerClient } from './server-client.js';

const UUID = new RegExp(`^${UUID_PATTERN}$`, 'i');
const MAX_SUGGESTIONS = 10;

/** The one series with this id, URL or whole title. A part of a title is only a suggestion, as it may be another's. */
export async function findSeries(server: ServerClient, name: string): Promise<SeriesView> {
  if (UUID.test(name)) return server.get<SeriesView>(`/manga/${name}`);
  const url = looksLikeUrl(name) ? normaliseSeriesUrl(name) : null;
  const near = await listAll(server, url ? { source_domain: domainOf(url) } : { title: name });
  const same = near.filter((series) =>
    url ? sameUrlKey(series.manga_url) === sameUrlKey(url) : searchKey(series.series_title) === searchKey(name),
  );
  const [only, another] = same;
  if (only && !another) return only;
  if (only) throw new CommandError(`"${name}" names ${same.length} series. Give the id of one:\n${listOf(same)}`);
  // The ids that an older worker made may be no UUIDs.
  const byOldId = /^[\w-]+$/.test(name) && (await server.get<SeriesView>(`/manga/${name}`).catch(() => null));
  if (byOldId) return byOldId;
  const suggestions = !url && near.length > 0 ? ` Give the whole title, or the id:\n${listOf(near)}` : '';
  throw new CommandError(`No series has the ${url ? 'URL' : 'title'} "${name}".${suggestions}`);
}

function listOf(series: SeriesView[]): string {
  const rows = series.slice(0, MAX_SUGGESTIONS).map((one) => [one.manga_id, one.series_title, one.manga_url]);
  return table(rows, '  ');
}
