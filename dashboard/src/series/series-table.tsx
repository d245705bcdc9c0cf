import type { SeriesView } from '../api/schema';
import { formatNumber } from '../format';
import { setParams } from '../route';
import { describeProgress, ProgressBar } from '../ui/progress-bar';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';
import { useSelection } from '../ui/use-selection';
import { Cover } from './cover';
import { SelectionBar } from './selection-bar';
import { type OrderName, ORDERS } from './series-filter';
import { SeriesLink } from './series-link';
import { SeriesStatus } from './series-status';

export function SeriesTable({ rows, orderName }: { rows: SeriesView[]; orderName: OrderName }) {
  const { selected, clear, all, one } = useSelection(rows);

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
    { ...sortable('Synced', 'synced'), cell: (series) => <Time at={series.last_synced_at} /> },
    { name: 'Next scan', kind: 'minor', cell: (series) => <Time at={series.next_scan_at} otherwise="–" /> },
    { ...sortable('Priority', 'priority'), kind: 'minor', cell: (series) => series.priority },
  ];
  return (
    <>
      {selected.length > 0 && <SelectionBar selected={selected} onClear={clear} />}
      <Table label="Series" columns={columns} rows={rows} keyOf={({ id }) => id} />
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
