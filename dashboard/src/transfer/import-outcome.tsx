import type { ReactNode } from 'react';
import type { BulkOutcome, RowResult } from '../api/schema';
import { formatNumber } from '../format';
import { Badge } from '../ui/badge';
import { Callout } from '../ui/callout';
import { Paged } from '../ui/paged';
import { type Column, Table } from '../ui/table';

const COLUMNS: Column<RowResult>[] = [
  { name: 'Line', cell: ({ line }) => line },
  {
    name: 'Result',
    cell: ({ status }) =>
      status === 'invalid' ? <Badge tone="bad">Invalid</Badge> : <Badge tone="quiet">Skipped</Badge>,
  },
  { name: 'Reason', kind: 'main', cell: ({ reason }) => reason },
];

export function ImportOutcome({
  outcome,
  isDryRun,
  children,
}: {
  outcome: BulkOutcome;
  isDryRun: boolean;
  children: ReactNode;
}) {
  const { created, requeued, skipped, invalid, results } = outcome;
  const leftOut = ['invalid', 'skipped'].flatMap((wanted) => results.filter(({ status }) => status === wanted));
  return (
    <>
      <Callout tone={invalid > 0 ? 'warn' : 'good'} action={children}>
        <strong>{isDryRun ? 'Dry run: nothing has changed yet.' : 'Imported.'}</strong> {formatNumber(created)} new,{' '}
        {formatNumber(requeued)} to scan again, {formatNumber(skipped)} skipped, {formatNumber(invalid)} invalid.
      </Callout>
      {leftOut.length > 0 && (
        <Paged items={leftOut}>
          {(rows) => <Table label="Rows left out" columns={COLUMNS} rows={rows} keyOf={({ line }) => line ?? 0} />}
        </Paged>
      )}
    </>
  );
}
