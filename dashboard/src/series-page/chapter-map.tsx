import { useState } from 'react';
import { useApi } from '../api/queries';
import type { SeriesDetail } from '../api/schema';
import { formatNumber } from '../format';
import { Card, Empty } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { Paged } from '../ui/paged';
import { type Cell, type ChapterStatus, STATUS_NAMES, toCells } from './chapter-cells';
import { ChapterDetail } from './chapter-detail';
import { ChapterGrid } from './chapter-grid';

const CELLS_PER_PAGE = 400;

interface Props {
  series: SeriesDetail;
  hasFiles: boolean;
}

export function ChapterMap(props: Props) {
  const map = useApi('GET /manga/{id}/chapter-map', { path: { id: props.series.id } });
  const none = props.series.last_scanned_at
    ? 'The latest scan found none with a number.'
    : 'They appear once a scan has succeeded.';
  return (
    <Card title="Chapters">
      <Loaded query={map}>
        {({ chapters }) =>
          chapters.length > 0 ? (
            <Cells cells={toCells(chapters, props.series)} {...props} />
          ) : (
            <Empty icon="series" title="No chapters yet">
              {none}
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}

function Cells({ cells, ...props }: Props & { cells: Cell[] }) {
  const [wanted, setWanted] = useState<ChapterStatus>();
  const [chosenLabel, choose] = useState<string>();
  const tallies = (Object.keys(STATUS_NAMES) as ChapterStatus[])
    .map((status) => ({
      status,
      total: cells.reduce((sum, cell) => sum + (cell.status === status ? cell.size : 0), 0),
    }))
    .filter(({ total }) => total > 0);
  const only = tallies.find(({ status }) => status === wanted)?.status;
  const chosen = cells.find(({ label }) => label === chosenLabel);
  return (
    <>
      <div className="legend" role="group" aria-label="Show only">
        {tallies.map(({ status, total }) => (
          <button
            key={status}
            type="button"
            aria-pressed={status === only}
            onClick={() => setWanted(status === only ? undefined : status)}
          >
            <span className={`swatch ${status}`} />
            {STATUS_NAMES[status]} <strong>{formatNumber(total)}</strong>
          </button>
        ))}
      </div>
      <Paged key={only} items={cells.filter(({ status }) => !only || status === only)} size={CELLS_PER_PAGE}>
        {(shown) => <ChapterGrid cells={shown} chosen={chosen} onChoose={choose} />}
      </Paged>
      <div className={chosen ? 'chapter-detail' : 'muted'} aria-live="polite">
        {chosen ? <ChapterDetail key={chosen.label} cell={chosen} {...props} /> : 'Choose a chapter to see more.'}
      </div>
    </>
  );
}
