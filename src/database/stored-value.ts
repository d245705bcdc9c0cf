import type Sqlite from 'better-sqlite3';
import { Entity } from 'typeorm';
import { JsonColumn, TextColumn } from './columns.js';
import type { Reader } from './reader.js';
import type { Transaction } from './transaction.js';

@Entity('stored_values')
export class StoredValueRow {
  @TextColumn({ primary: true }) name!: string;
  @JsonColumn() value!: unknown;
}

/** A single fact that must outlive the process, and needs no table of its own. */
export class StoredValue<Value> {
  constructor(private readonly name: string) {}

  async get(reader: Reader): Promise<Value | undefined> {
    const row = await reader.findOne(StoredValueRow, { name: this.name });
    return row?.value as Value | undefined;
  }

  async set(tx: Transaction, value: Value): Promise<void> {
    await tx.upsert(StoredValueRow, { name: this.name, value });
  }
}

export async function clearStoredValues(tx: Transaction): Promise<void> {
  await tx.removeWhere(StoredValueRow, {});
}

/** From a file that no server has open, and that may be of any version. Null if it is too old to have the table. */
export function readStoredText(connection: Sqlite.Database, name: string): string | null | undefined {
  const value = (query: string, parameter: string): string | undefined =>
    connection.prepare<[string], string>(query).pluck().get(parameter);
  if (!value('SELECT name FROM sqlite_master WHERE name = ?', 'stored_values')) return null;
  return value(`SELECT value ->> '$' FROM stored_values WHERE name = ?`, name);
}
