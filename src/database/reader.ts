import type { DataSource, EntityMetadata } from 'typeorm';
import type { Outcome } from './engine.js';
import { sql, Sql } from './sql.js';
import { columnOf, type FindOptions, toCondition, toEnding, type Where } from './where.js';

export type EntityClass<Entity> = new () => Entity;

/**
 * Queries, mapped through the entities. TypeORM's query builder is left out because it writes
 * numbers into a statement's text, so SQLite would compile almost every statement anew.
 */
export class Reader {
  constructor(
    protected readonly dataSource: DataSource,
    protected readonly execute: (statement: Sql) => Promise<Outcome>,
  ) {}

  async rows<Row>(query: Sql): Promise<Row[]> {
    return (await this.execute(query)).rows as Row[];
  }

  /** The first column of the first row. */
  async value<Value>(query: Sql): Promise<Value | null> {
    const [row = {}] = await this.rows<Record<string, Value>>(query);
    return Object.values(row)[0] ?? null;
  }

  async find<Entity extends object>(
    entity: EntityClass<Entity>,
    where: Where<NoInfer<Entity>> = {},
    options: FindOptions<NoInfer<Entity>> = {},
  ): Promise<Entity[]> {
    const metadata = this.metadataOf(entity);
    const { driver } = this.dataSource;
    const rows = await this.rows<Record<string, unknown>>(
      sql`SELECT * ${this.from(entity, where)} ${toEnding(options, metadata)}`,
    );
    return rows.map((row) => {
      const found: Record<string, unknown> = {};
      for (const column of metadata.columns) {
        found[column.propertyName] = driver.prepareHydratedValue(row[column.databaseName], column);
      }
      return found as Entity;
    });
  }

  async findOne<Entity extends object>(
    entity: EntityClass<Entity>,
    where: Where<NoInfer<Entity>>,
    { orderBy }: FindOptions<NoInfer<Entity>> = {},
  ): Promise<Entity | null> {
    return (await this.find(entity, where, { orderBy, limit: 1 }))[0] ?? null;
  }

  async count<Entity extends object>(entity: EntityClass<Entity>, where: Where<NoInfer<Entity>> = {}): Promise<number> {
    return Number(await this.value(sql`SELECT COUNT(*) ${this.from(entity, where)}`));
  }

  async exists<Entity extends object>(
    entity: EntityClass<Entity>,
    where: Where<NoInfer<Entity>> = {},
  ): Promise<boolean> {
    return (await this.value(sql`SELECT 1 ${this.from(entity, where)} LIMIT 1`)) !== null;
  }

  /** The lowest value of a column. Null if no row matches. */
  min<Entity extends object, Name extends keyof Entity & string>(
    entity: EntityClass<Entity>,
    name: Name,
    where: Where<NoInfer<Entity>> = {},
  ): Promise<Entity[Name] | null> {
    return this.value(sql`SELECT MIN(${columnOf(name, this.metadataOf(entity))}) ${this.from(entity, where)}`);
  }

  /** One text column of the rows that `find` would give. */
  async column<Entity extends object>(
    entity: EntityClass<Entity>,
    name: keyof NoInfer<Entity> & string,
    where: Where<NoInfer<Entity>>,
    options: FindOptions<NoInfer<Entity>>,
  ): Promise<string[]> {
    const metadata = this.metadataOf(entity);
    const rows = await this.rows<{ value: string }>(
      sql`SELECT ${columnOf(name, metadata)} AS value ${this.from(entity, where)} ${toEnding(options, metadata)}`,
    );
    return rows.map(({ value }) => value);
  }

  /** The different values of a text column. */
  async distinct<Entity extends object>(
    entity: EntityClass<Entity>,
    name: keyof NoInfer<Entity> & string,
    where: Where<NoInfer<Entity>> = {},
  ): Promise<string[]> {
    const column = columnOf(name, this.metadataOf(entity));
    const rows = await this.rows<{ value: string }>(
      sql`SELECT DISTINCT ${column} AS value ${this.from(entity, where)}`,
    );
    return rows.map(({ value }) => value);
  }

  protected from<Entity extends object>(entity: EntityClass<Entity>, where: Where<Entity>): Sql {
    return sql`FROM ${this.tableOf(entity)} WHERE ${toCondition(where, this.metadataOf(entity))}`;
  }

  protected metadataOf(entity: EntityClass<object>): EntityMetadata {
    return this.dataSource.getMetadata(entity);
  }

  protected tableOf(entity: EntityClass<object>): Sql {
    return new Sql(`"${this.metadataOf(entity).tableName}"`);
  }
}
