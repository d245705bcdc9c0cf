import { AddLink } from '../add/add-page';
import { Welcome } from '../add/welcome';
import { useApi } from '../api/queries';
import { useCan } from '../api/roles';
import { count } from '../format';
import { ActionButton } from '../ui/button';
import { Empty, Page } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { Pager } from '../ui/pager';
import { FilterBar } from './filter-bar';
import { filterOf } from './selection';
import { retryAll, scanAll } from './series-actions';
import { useSeriesFilter } from './series-filter';
import { SeriesTable } from './series-table';

const hasValue = (filter: object): boolean => Object.values(filter).some((value) => value === false || Boolean(value));

export function SeriesListPage() {
  const { query, orderName } = useSeriesFilter();
  const list = useApi('GET /manga', { query });
  const canEdit = useCan('editor');
  const total = list.data?.total;
  const isFiltered = hasValue(filterOf(query));
  if (total === 0 && !isFiltered && !list.isPlaceholderData) return <Welcome />;

  const showsAllFailures = query.status === 'error' && !query.title && !query.tag && Boolean(total);
  const showsAll = canEdit && Boolean(total) && !hasValue({ ...filterOf(query), source_domain: undefined });
  const actions = (
    <>
      {showsAllFailures && <ActionButton action={() => retryAll(query.source_domain)}>Retry all</ActionButton>}
      {showsAll && <ActionButton action={() => scanAll(query.source_domain)}>Scan all</ActionButton>}
      <AddLink />
    </>
  );
  const lead = total === undefined ? '…' : count(total, 'series', 'series') + (isFiltered ? ' found' : '');
  return (
    <Page title="Series" lead={lead} actions={actions}>
      <FilterBar />
      <Loaded query={list}>
        {(page) => (
          <div className="card flush" aria-busy={list.isPlaceholderData}>
            {page.manga.length > 0 ? (
              <SeriesTable rows={page.manga} total={page.total} query={query} orderName={orderName} />
            ) : (
              <Empty icon="search" title="No series matches">
                <a href="#/series">Clear the search and filters</a>
              </Empty>
            )}
            <Pager of={page} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
