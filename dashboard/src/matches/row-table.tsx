import type { MatchDetail, RowView } from '../api/schema';
import { linkTo } from '../route';
import { FoundSeries } from '../search/found-series';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { DialogButton } from '../ui/dialog';
import { type Column, Table } from '../ui/table';
import { type Decisions, seriesFor } from './decisions';
import { FindSeries } from './find-series';
import { reasonInWords } from './outcome';

const OUTCOMES = { registered: 'Added', adopted: 'Added, with its folder', moved: 'Moved', unchanged: 'Unchanged' };

interface Cell {
  row: RowView;
  decisions: Decisions;
}

const isApplied = ({ outcome }: RowView): boolean => outcome !== null && outcome !== 'failed';

export function RowTable({ match, decisions }: { match: MatchDetail; decisions: Decisions }) {
  const idColumn: Column<RowView> = { name: 'Manga id', cell: (row) => <IdCell row={row} decisions={decisions} /> };
  const columns: Column<RowView>[] = [
    { name: 'Yours', kind: 'main', cell: (row) => <TitleCell row={row} /> },
    { name: 'At the source', kind: 'main', cell: (row) => <SourceCell row={row} decisions={decisions} /> },
    ...(match.needs_manga_id && match.kind !== 'move' ? [idColumn] : []),
    { name: 'State', cell: (row) => <StateCell row={row} decisions={decisions} /> },
    {
      name: 'Actions',
      kind: 'actions',
      cell: (row) => <Actions row={row} decisions={decisions} fromDomain={match.from_domain} />,
    },
  ];
  return <Table label="Matches" columns={columns} rows={match.rows} keyOf={({ id }) => id} />;
}

function TitleCell({ row }: { row: RowView }) {
  const { title, folder, note, outcome, outcome_reason: reason } = row;
  return (
    <>
      <strong>
        <bdi>{title}</bdi>
      </strong>
      {folder && folder !== title && <small>{folder}</small>}
      {note && !isApplied(row) && <small className="warn-text">{note}</small>}
      {reason && <small className={outcome === 'failed' ? 'bad-text' : undefined}>{reasonInWords(reason)}</small>}
    </>
  );
}

/** A doubtful row shows all its candidates, so that one click settles it. */
function SourceCell({ row, decisions }: Cell) {
  if (isApplied(row)) {
    const taken = row.candidates.find(({ registered_id: id }) => id === row.series_id);
    return taken ? <FoundSeries series={{ ...taken, registered_id: null }} /> : null;
  }
  const chosen = seriesFor(row, decisions.of(row));
  if (row.confidence === 'sure') {
    const shown = chosen ?? row.candidates[0];
    return <div className={chosen ? undefined : 'left-out'}>{shown && <FoundSeries series={shown} />}</div>;
  }
  const isOwnFind = chosen && !row.candidates.some(({ manga_url: url }) => url === chosen.manga_url);
  return (
    <div className="candidates" role="radiogroup" aria-label={`Series for ${row.title}`}>
      {[...(isOwnFind ? [chosen] : []), ...row.candidates].map((series) => (
        <label key={series.manga_url}>
          <input
            type="radio"
            name={`row-${row.id}`}
            checked={series.manga_url === chosen?.manga_url}
            onChange={() => decisions.decide(row, { series })}
          />
          <FoundSeries series={series} />
        </label>
      ))}
    </div>
  );
}

function IdCell({ row, decisions }: Cell) {
  if (isApplied(row)) return null;
  return (
    <div className="field manga-id">
      <input
        aria-label={`Manga id of ${row.title}`}
        placeholder={row.manga_id ?? 'UUID in your backend'}
        autoComplete="off"
        spellCheck={false}
        disabled={row.confidence === null}
        value={decisions.of(row)?.mangaId ?? ''}
        onChange={({ target }) => decisions.decide(row, { mangaId: target.value })}
      />
    </div>
  );
}

function StateCell({ row, decisions }: Cell) {
  const { outcome, confidence } = row;
  const series = decisions.of(row)?.series;
  if (outcome !== null && outcome !== 'failed') {
    return <Badge tone={outcome === 'unchanged' ? 'quiet' : 'good'}>{OUTCOMES[outcome]}</Badge>;
  }
  if (series === null) return <Badge tone="quiet">Left out</Badge>;
  if (outcome === 'failed') return <Badge tone="bad">Failed</Badge>;
  if (series) return <Badge tone="busy">Chosen</Badge>;
  if (confidence === 'sure') return <Badge tone="busy">Sure</Badge>;
  if (confidence === 'likely') return <Badge tone="warn">Doubtful</Badge>;
  return <Badge tone="quiet">{confidence === 'none' ? 'Not found' : 'In line'}</Badge>;
}

function Actions({ row, decisions, fromDomain }: Cell & { fromDomain: string | null }) {
  if (row.confidence === null) return null;
  if (isApplied(row)) {
    return (
      <div className="actions">
        <a className="button" href={linkTo(`series/${row.series_id ?? ''}`)}>
          Open
        </a>
      </div>
    );
  }
  const decision = decisions.of(row);
  const isTaken = seriesFor(row, decision) !== undefined;
  return (
    <div className="actions">
      {(isTaken || decision?.series === null) && (
        <Button look="plain" onClick={() => decisions.decide(row, { series: isTaken ? null : undefined })}>
          {isTaken ? 'Leave out' : 'Undo'}
        </Button>
      )}
      <DialogButton
        title={`Find “${row.title}”`}
        content={(close) => (
          <FindSeries
            row={row}
            fromDomain={fromDomain}
            onChoose={(series) => {
              decisions.decide(row, { series });
              close();
            }}
          />
        )}
      >
        Find…
      </DialogButton>
    </div>
  );
}
