import type { SeriesView } from '../../manga/dto/series-views.js';
import type { Invocation, Outcome } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { cutToWidth, table } from '../layout.js';
import { findServer } from './find-server.js';
import { filterFrom, listAll } from './series-filter.js';

const MAX_TITLE_WIDTH = 48;
const HEADINGS = ['TITLE', 'STATUS', 'CHAPTERS', 'SOURCE', 'ID'];

export async function run(invocation: Invocation): Promise<Outcome> {
  const filter = filterFrom(invocation);
  const manga = await listAll(await findServer(invocation), filter);
  const text = manga.length > 0 ? table([HEADINGS, ...manga.map(toRow)]) : 'No series.';
  invocation.output.result({ manga, total: manga.length }, text);
  return EXIT.ok;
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
