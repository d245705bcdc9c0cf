import type { DataSource, EntityMetadata } from 'typeorm';
import type { Outcome } from './engine.js';
import { Sql, sql } from './sql.js';

export type EntityClass<Entity> = new () => Entity;

/**
 * Queries, written in SQL and mapped through the entities. TypeORM's query builder is left out because it writes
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

  /** `where` may end in ORDER BY and LIMIT. */
  async find<Entity extends object>(entity: EntityClass<Entity>, where = sql`TRUE`): Promise<Entity[]> {
    const { columns } = this.metadataOf(entity);
    const { driver } = this.dataSource;
    const rows = await this.rows<Record<string, unknown>>(sql`SELECT * FROM ${this.tableOf(entity)} WHERE ${where}`);
    return rows.map((row) => {
      const found: Record<string, unknown> = {};
      for (const column of columns) {
        found[column.propertyName] = driver.prepareHydratedValue(row[column.databaseName], column);
      }
      return found as Entity;
    });
  }

  async findOne<Entity extends object>(entity: EntityClass<Entity>, where: Sql): Promise<Entity | null> {
    const [first] = await this.find(entity, sql`${where} LIMIT 1`);
    return first ?? null;
  }

  async count(entity: EntityClass<object>, where = sql`TRUE`): Promise<number> {
    return Number(await this.value(sql`SELECT COUNT(*) FROM ${this.tableOf(entity)} WHERE ${where}`));
  }

  async exists(entity: EntityClass<object>, where = sql`TRUE`): Promise<boolean> {
    return (await this.value(sql`SELECT 1 FROM ${this.tableOf(entity)} WHERE ${where} LIMIT 1`)) !== null;
  }

  protected metadataOf(entity: EntityClass<object>): EntityMetadata {
    return this.dataSource.getMetadata(entity);
  }

  protected tableOf(entity: EntityClass<object>): Sql {
    return new Sql(this.metadataOf(entity).tableName);
  }
}
