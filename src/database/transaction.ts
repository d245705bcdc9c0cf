import type { DataSource } from 'typeorm';
import type { Session } from './engine.js';
import { type EntityClass, Reader } from './reader.js';
import { joinSql, sql, Sql } from './sql.js';
import { toCondition, type Where } from './where.js';
import type { WriteScope } from './write-scope.js';

type Pair = [column: Sql, value: unknown];

/** What `Database.write` hands out. Inside it, use nothing else, and do no network I/O. */
export class Transaction extends Reader {
  readonly afterCommitActions = new Set<() => void>();

  constructor(
    dataSource: DataSource,
    private readonly session: Session,
  ) {
    super(dataSource, (statement) => session.execute(statement));
  }

  /** For hints and logs, which must not happen if the transaction is rolled back. The same function runs once. */
  afterCommit(action: () => void): void {
    this.afterCommitActions.add(action);
  }

  /** Widens the transaction's scope until it ends. Read what the lock covers only after taking it. */
  async lock(scope: WriteScope | string): Promise<void> {
    const keys = typeof scope === 'string' ? [scope] : scope.keys;
    if (!keys) throw new Error('The scope of everything can only be taken at the start of a write.');
    await this.session.lock(keys);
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

  async insertUnlessThere<Entity extends object>(entity: EntityClass<Entity>, row: Entity): Promise<void> {
    await this.insert(entity, row, sql`ON CONFLICT DO NOTHING`);
  }

  /** Gives the row as it now is. Values that are undefined are left as they were. */
  async change<Entity extends object>(
    entity: EntityClass<Entity>,
    row: Entity,
    changes: Partial<Entity>,
  ): Promise<Entity> {
    await this.changeWhere(entity, this.keyOf(entity, row), changes);
    return { ...row, ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)) };
  }

  /** Gives the number of rows changed. */
  async changeWhere<Entity extends object>(
    entity: EntityClass<Entity>,
    where: Where<NoInfer<Entity>>,
    changes: Partial<NoInfer<Entity>>,
  ): Promise<number> {
    const pairs = this.pairs(entity, changes);
    if (pairs.length === 0) return 0;
    const condition = toCondition(where, this.metadataOf(entity));
    return this.run(sql`UPDATE ${this.tableOf(entity)} SET ${equations(pairs, ', ')} WHERE ${condition}`);
  }

  /** @deprecated It changes `row` too. Use `change`, which gives a new object. */
  async update<Entity extends object>(
    entity: EntityClass<Entity>,
    row: Entity,
    changes: Partial<Entity>,
  ): Promise<void> {
    Object.assign(row, await this.change(entity, row, changes));
  }

  async remove<Entity extends object>(entity: EntityClass<Entity>, row: Entity): Promise<void> {
    await this.removeWhere(entity, this.keyOf(entity, row));
  }

  /** Gives the number of rows removed, which is at most `limit`. */
  removeWhere<Entity extends object>(
    entity: EntityClass<Entity>,
    where: Where<NoInfer<Entity>>,
    limit?: number,
  ): Promise<number> {
    if (limit === undefined) return this.run(sql`DELETE ${this.from(entity, where)}`);
    const key = new Sql(
      this.metadataOf(entity)
        .primaryColumns.map(({ databaseName }) => `"${databaseName}"`)
        .join(', '),
    );
    return this.removeWhere(entity, sql`(${key}) IN (SELECT ${key} ${this.from(entity, where)} LIMIT ${limit})`);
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
