import type { ReactNode } from 'react';
import type { ImportOutcome as Outcome, RowResult } from '../api/schema';
import { count, formatNumber } from '../format';
import { Badge } from '../ui/badge';
import { Callout } from '../ui/callout';
import { Paged } from '../ui/paged';
import { type Column, Table } from '../ui/table';
import { SettingChanges } from './setting-changes';

export const APPLY_EDITS = 'Apply edits to series that are already here';

export type Stage = keyof typeof HEADLINES;

const HEADLINES = { 'dry run': 'Dry run: nothing has changed yet.', importing: 'Importing…', done: 'Imported.' };

const LEFT_OUT: Column<RowResult>[] = [
  { name: 'Line', cell: ({ line }) => line },
  {
    name: 'Result',
    cell: ({ status }) =>
      status === 'invalid' ? <Badge tone="bad">Invalid</Badge> : <Badge tone="quiet">Skipped</Badge>,
  },
  { name: 'Reason', kind: 'main', cell: ({ reason }) => reason },
];

const EDITED: Column<RowResult>[] = [
  { name: 'Line', cell: ({ line }) => line },
  { name: 'Series', kind: 'main', cell: ({ series_title }) => series_title },
  {
    name: 'Edits',
    cell: ({ before = {}, after = {}, status, reason }) => (
      <div>
        <SettingChanges before={before} after={after} />
        {status === 'updated' && reason && <strong>{reason}</strong>}
      </div>
    ),
  },
];

export function ImportOutcome({ outcome, stage, children }: { outcome: Outcome; stage: Stage; children: ReactNode }) {
  const { created, updated, requeued, skipped, invalid, unapplied, notes, results } = outcome;
  const edited = results.filter(({ after }) => after);
  const leftOut = ['invalid', 'skipped'].flatMap((wanted) =>
    results.filter(({ status, after }) => status === wanted && !after),
  );
  return (
    <>
      <Callout tone={invalid + unapplied > 0 ? 'warn' : 'good'} action={children}>
        <strong>{stage === 'done' && unapplied > 0 ? 'Imported, without the edits.' : HEADLINES[stage]}</strong>{' '}
        {formatNumber(created)} new, {updated > 0 && `${formatNumber(updated)} edited, `}
        {formatNumber(requeued)} to scan again, {formatNumber(skipped)} skipped, {formatNumber(invalid)} invalid.
        {unapplied > 0 && (
          <p>
            The edits in {count(unapplied, 'row')} {stage === 'done' ? 'were not' : 'will not be'} applied. For those,
            tick “{APPLY_EDITS}”.
          </p>
        )}
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
      </Callout>
      <Rows label={unapplied > 0 ? 'Edits that are not applied' : 'Edits'} columns={EDITED} rows={edited} />
      <Rows label="Rows left out" columns={LEFT_OUT} rows={leftOut} />
    </>
  );
}

function Rows({ rows, ...table }: { label: string; columns: Column<RowResult>[]; rows: RowResult[] }) {
  if (rows.length === 0) return null;
  return <Paged items={rows}>{(shown) => <Table {...table} rows={shown} keyOf={({ line }) => line ?? 0} />}</Paged>;
}
