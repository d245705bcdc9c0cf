import { type QueryRunner, Table, type TableIndexOptions } from 'typeorm';

export const TEXT = 'text';
export const INTEGER = 'integer';
export const NUMBER = 'double precision';
export const BOOLEAN = 'boolean';

export interface TableSpec {
  name: string;
  primaryKey: string[];
  /** Each column's type, by its name. A name that ends in `?` may be null. */
  columns: Record<string, string>;
  indices?: TableIndexOptions[];
}

export function createTable(runner: QueryRunner, { name, primaryKey, columns, indices }: TableSpec): Promise<void> {
  const described = Object.entries(columns).map(([column, type]) => ({
    name: column.replace('?', ''),
    type,
    isNullable: column.endsWith('?'),
    isPrimary: primaryKey.includes(column),
  }));
  return runner.createTable(new Table({ name, columns: described, indices }));
}
