import type { EntityMetadata } from 'typeorm';
import { allOf, noneOf, sql, Sql } from './sql.js';

/** A condition on one column, other than being equal to a value or among some. */
export class Comparison<Value> {
  constructor(
    readonly operator: '<' | '<=' | '>' | '<>' | 'NOT IN',
    readonly value: Value | readonly Value[],
  ) {}
}

export const below = <Value>(value: Value): Comparison<Value> => new Comparison('<', value);
export const atMost = <Value>(value: Value): Comparison<Value> => new Comparison('<=', value);
export const above = <Value>(value: Value): Comparison<Value> => new Comparison('>', value);
export const not = <const Value>(value: Value): Comparison<Value> => new Comparison('<>', value);
export const notIn = <const Value>(values: readonly Value[]): Comparison<Value> =>
  new Comparison<Value>('NOT IN', values);

/** Every named property must match: a value, any of a list, or a comparison. One that is undefined is left out of a read, and refused in a write. */
export type Match<Entity> = {
  [Name in keyof Entity]?: Entity[Name] | readonly Entity[Name][] | Comparison<Entity[Name]>;
};

/** SQL is for what a `Match` cannot say. All conditions of a list must be met. */
export type Where<Entity> = Match<Entity> | Sql | readonly (Match<Entity> | Sql)[];

type Ordering<Entity> = `${keyof Entity & string}${'' | ' ASC' | ' DESC'}${'' | ' NULLS FIRST' | ' NULLS LAST'}`;

export interface Slice {
  limit?: number;
  offset?: number;
}

export interface FindOptions<Entity> extends Slice {
  orderBy?: readonly Ordering<Entity>[];
}

export function toCondition<Entity>(where: Where<Entity>, metadata: EntityMetadata): Sql {
  if (where instanceof Sql) return where;
  if (Array.isArray(where)) return allOf(...(where as Where<Entity>[]).map((one) => toCondition(one, metadata)));
  const wanted = where as object as Record<string, unknown>;
  const names = Object.keys(wanted).filter((name) => wanted[name] !== undefined);
  return allOf(...names.map((name) => compare(columnOf(name, metadata), wanted[name])));
}

/** An id that is missing by mistake must not widen a write to the whole table. */
export function requireValues<Entity>(where: Where<Entity>, metadata: EntityMetadata): void {
  for (const match of (Array.isArray(where) ? where : [where]) as object[]) {
    const [name] = Object.entries(match).find(([, wanted]) => wanted === undefined) ?? [];
    if (name) throw new Error(`${metadata.name} cannot be written to by ${name}, which is undefined.`);
  }
}

export function toEnding<Entity>({ orderBy = [], ...slice }: FindOptions<Entity>, metadata: EntityMetadata): Sql {
  const columns = orderBy.map((ordering) => ordering.replace(/^\w+/, (name) => columnOf(name, metadata).text));
  return sql`${new Sql(columns.length > 0 ? `ORDER BY ${columns.join(', ')}` : '')} ${toLimit(slice)}`;
}

export function toLimit({ limit, offset }: Slice): Sql {
  if (limit === undefined) return sql``;
  // SQLite compiles a statement anew each time that its limit is bound, and most ask for one row.
  if (limit === 1 && offset === undefined) return sql`LIMIT 1`;
  return offset === undefined ? sql`LIMIT ${limit}` : sql`LIMIT ${limit} OFFSET ${offset}`;
}

function compare(column: Sql, wanted: unknown): Sql {
  if (wanted === null) return sql`${column} IS NULL`;
  if (Array.isArray(wanted)) return sql`${column} IN (${wanted})`;
  if (!(wanted instanceof Comparison)) return sql`${column} = ${wanted}`;
  const { operator, value } = wanted as Comparison<unknown>;
  if (Array.isArray(value)) return noneOf(column, value);
  return value === null && operator === '<>'
    ? sql`${column} IS NOT NULL`
    : sql`${column} ${new Sql(operator)} ${value}`;
}

export function columnOf(property: string, metadata: EntityMetadata): Sql {
  const column = metadata.columns.find(({ propertyName }) => propertyName === property);
  if (!column) throw new Error(`${metadata.name} has no column for ${property}.`);
  return new Sql(`"${column.databaseName}"`);
}
