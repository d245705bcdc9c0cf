import type { DataSource } from 'typeorm';
import type { Session } from './engine.js';
import { type EntityClass, Reader } from './reader.js';
import { joinSql, Sql, sql } from './sql.js';

type Pair = [column: Sql, value: unknown];

/** What `Database.write` hands out. Inside it, use nothing else, and do no network I/O. */
export class Transaction extends Reader {
  readonly afterCommitActions: (() => void)[] = [];

  constructor(
    dataSource: DataSource,
    private readonly session: Session,
  ) {
    super(dataSource, (statement) => session.execute(statement));
  }

  /** For hints and logs, which must not happen if the transaction is rolled back. */
  afterCommit(action: () => void): void {
    this.afterCommitActions.push(action);
  }

  /** Keeps out the transactions that have this scope, until this one ends. */
  lock(scope: string): Promise<void> {
    return this.session.lock(scope);
  }

  /** Gives the number of rows changed. */
  async run(statement: Sql): Promise<number> {
    return (await this.execute(statement)).changed;
  }

  async insert<Entity extends object>(entity: EntityClass<Entity>, row: Entity, onConflict = sql``): Promise<Entity> {
    const pairs = this.pairs(entity, row);
    const columns = pairs.map(([column]) => column);
    const values = pairs.map(([, value]) => value);
    await this.run(
      sql`INSERT INTO ${this.tableOf(entity)} (${joinSql(columns, ', ')}) VALUES (${values}) ${onConflict}`,
    );
    return row;
  }

  /** Inserts the row, or replaces the one that has its primary key. */
  upsert<Entity extends object>(entity: EntityClass<Entity>, row: Entity): Promise<Entity> {
    const { primaryColumns, columns } = this.metadataOf(entity);
    const key = primaryColumns.map((column) => `"${column.databaseName}"`).join(', ');
    const changes = columns
      .filter((column) => !column.isPrimary)
      .map(({ databaseName }) => `"${databaseName}" = excluded."${databaseName}"`);
    return this.insert(entity, row, new Sql(`ON CONFLICT (${key}) DO UPDATE SET ${changes.join(', ')}`));
  }

  /** Changes the stored row and the object alike. Values that are undefined are left as they are. */
  async update<Entity extends object>(
    entity: EntityClass<Entity>,
    row: Entity,
    changes: Partial<Entity>,
  ): Promise<void> {
    const pairs = this.pairs(entity, changes);
    if (pairs.length === 0) return;
    await this.run(sql`UPDATE ${this.tableOf(entity)} SET ${equations(pairs, ', ')} WHERE ${this.keyOf(entity, row)}`);
    Object.assign(row, Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)));
  }

  async remove<Entity extends object>(entity: EntityClass<Entity>, row: Entity): Promise<void> {
    await this.removeWhere(entity, this.keyOf(entity, row));
  }

  removeWhere(entity: EntityClass<object>, where: Sql): Promise<number> {
    return this.run(sql`DELETE FROM ${this.tableOf(entity)} WHERE ${where}`);
  }

  private keyOf(entity: EntityClass<object>, row: object): Sql {
    return equations(this.pairs(entity, row, this.metadataOf(entity).primaryColumns), ' AND ');
  }

  private pairs(entity: EntityClass<object>, row: object, columns = this.metadataOf(entity).columns): Pair[] {
    const { driver } = this.dataSource;
    const values = row as Record<string, unknown>;
    return columns
      .filter((column) => values[column.propertyName] !== undefined)
      .map((column) => [
        new Sql(`"${column.databaseName}"`),
        driver.preparePersistentValue(values[column.propertyName], column),
      ]);
  }
}

function equations(pairs: Pair[], separator: string): Sql {
  const parts = pairs.map(([column, value]) => sql`${column} = ${value}`);
  return joinSql(parts, separator);
}
