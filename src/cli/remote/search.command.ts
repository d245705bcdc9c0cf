import type { SearchResult, SearchResults } from '../../matching/search/search.dto.js';
import type { Invocation, Outcome } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { cutToWidth, printable, table } from '../layout.js';
import { valueOf } from '../parse-arguments.js';
import { findServer } from './find-server.js';
import { domainName } from './series-filter.js';

const MAX_TITLE_WIDTH = 48;
const HEADINGS = ['TITLE', 'LATEST', 'ADDED', 'URL'];

export async function run(invocation: Invocation): Promise<Outcome> {
  const domain = valueOf(invocation, 'domain', domainName);
  const query = { title: invocation.operands.join(' '), ...(domain && { source_domain: domain }) };
  const server = await findServer(invocation);

  const { results, failures } = await server.get<SearchResults>('/sources/search', query);
  const lines = [
    results.length > 0 ? table([HEADINGS, ...results.map(toRow)]) : 'Nothing was found.',
    ...failures.map(({ source_domain, error }) => printable(`No results from ${source_domain}: ${error}`)),
  ];
  invocation.output.result({ results, failures }, lines.join('\n'));
  return results.length === 0 && failures.length > 0 ? EXIT.unavailable : EXIT.ok;
}

function toRow(result: SearchResult): string[] {
  return [
    cutToWidth(result.series_title, MAX_TITLE_WIDTH) + (result.year ? ` (${result.year})` : ''),
    `${result.latest_chapter ?? '-'}`,
    result.registered_id ? 'yes' : 'no',
    result.manga_url,
  ];
}
