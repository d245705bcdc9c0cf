import type { ReactNode } from 'react';

export interface Column<Row> {
  name: string;
  cell: (row: Row) => ReactNode;
  /** On a phone a row becomes a card: `main` is its heading, and the others but `actions` get their name as a label. */
  kind?: 'main' | 'actions' | 'check' | 'minor';
  header?: ReactNode;
  sorted?: 'ascending' | 'descending';
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  keyOf: (row: Row) => string | number;
}

export function Table<Row>({ label, columns, rows, keyOf }: Props<Row>) {
  return (
    <div className="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ name, header, kind, sorted }) => (
              <th key={name} scope="col" data-kind={kind} aria-sort={sorted}>
                {header ?? <span className={kind === 'actions' ? 'unseen' : undefined}>{name}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(({ name, cell, kind }) => (
                <td key={name} data-kind={kind} data-label={name}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
