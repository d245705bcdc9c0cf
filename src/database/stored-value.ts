import { Entity } from 'typeorm';
import { JsonColumn, TextColumn } from './columns.js';
import type { Reader } from './reader.js';
import { sql } from './sql.js';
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
    const row = await reader.findOne(StoredValueRow, sql`name = ${this.name}`);
    return row?.value as Value | undefined;
  }

  async set(tx: Transaction, value: Value): Promise<void> {
    await tx.upsert(StoredValueRow, { name: this.name, value });
  }
}
