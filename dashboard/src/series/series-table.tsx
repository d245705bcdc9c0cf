import { useCan } from '../api/roles';
import type { SeriesView } from '../api/schema';
import { formatNumber, formatSize } from '../format';
import { setParams } from '../route';
import { describeProgress, ProgressBar } from '../ui/progress-bar';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';
import { Cover } from './cover';
import { SelectionBar } from './selection-bar';
import { type OrderName, ORDERS, type SeriesQuery } from './series-filter';
import { SeriesLink } from './series-link';
import { SeriesStatus } from './series-status';
import { useSeriesSelection } from './use-series-selection';

const SIZE: Column<SeriesView> = {
  name: 'Size',
  cell: ({ size_bytes: bytes }) => (bytes === null ? <span className="muted">–</span> : formatSize(bytes)),
};

interface Props {
  rows: SeriesView[];
  /** Of all pages. */
  total: number;
  query: SeriesQuery;
  orderName: OrderName;
}

export function SeriesTable({ rows, total, query, orderName }: Props) {
  const { selection, selectAll, clear, all, one } = useSeriesSelection(rows, query, total);

  const canEdit = useCan('editor');

  const sortable = (name: string, by: 'title' | 'synced' | 'priority'): Omit<Column<SeriesView>, 'cell'> => {
    const direction = ORDERS[orderName].order === 'asc' ? 'ascending' : 'descending';
    const sort = (): void => setParams({ sort: orderName === by ? `${by}-reversed` : by, page: null });
    const header = (
      <button type="button" onClick={sort}>
        {name}
      </button>
    );
    return { name, header, sorted: orderName.startsWith(by) ? direction : undefined };
  };

  const columns: Column<SeriesView>[] = [
    {
      name: 'Select',
      kind: 'check',
      header: (
        <label className="checkbox">
          <input type="checkbox" aria-label="Select all on this page" {...all} />
        </label>
      ),
      cell: ({ id, series_title: title }) => <input type="checkbox" aria-label={`Select ${title}`} {...one(id)} />,
    },
    { ...sortable('Series', 'title'), kind: 'main', cell: (series) => <TitleCell series={series} /> },
    { name: 'Status', cell: (series) => <SeriesStatus series={series} /> },
    { name: 'Chapters', cell: (series) => <ChaptersCell series={series} /> },
    ...(rows.some(({ size_bytes: bytes }) => bytes !== null) ? [SIZE] : []),
    { ...sortable('Synced', 'synced'), cell: (series) => <Time at={series.last_synced_at} /> },
    { name: 'Next scan', kind: 'minor', cell: (series) => <Time at={series.next_scan_at} otherwise="–" /> },
    { ...sortable('Priority', 'priority'), kind: 'minor', cell: (series) => series.priority },
  ];
  return (
    <>
      {selection.total > 0 && (
        <SelectionBar selection={selection} matching={total} onSelectAll={selectAll} onClear={clear} />
      )}
      <Table
        label="Series"
        columns={columns.filter(({ kind }) => canEdit || kind !== 'check')}
        rows={rows}
        keyOf={({ id }) => id}
      />
    </>
  );
}

function TitleCell({ series }: { series: SeriesView }) {
  const error = series.status === 'error' ? series.last_error : null;
  const note = error ?? series.waiting_for;
  return (
    <div className="with-cover">
      <Cover series={series} />
      <div>
        <SeriesLink series={series} />
        <small className={error ? 'one-line bad-text' : 'one-line'} title={note ?? undefined}>
          {note ?? series.source_domain}
          {!note && series.tags.length > 0 && <span className="tags"> · {series.tags.join(', ')}</span>}
        </small>
      </div>
    </div>
  );
}

function ChaptersCell({ series }: { series: SeriesView }) {
  if (series.status === 'syncing') {
    return (
      <>
        {describeProgress(series.sync_progress)}
        <ProgressBar progress={series.sync_progress} label="Chapters fetched" />
      </>
    );
  }
  return (
    <span title="In the library, and at the source">
      {formatNumber(series.backend_chapter_count)}{' '}
      <span className="muted">/ {formatNumber(series.source_chapter_count)}</span>
    </span>
  );
}
