import type { DataSource, EntityMetadata } from 'typeorm';
import { distinct } from '../common/lists.js';
import type { Session } from './engine.js';
import { type EntityClass, Reader } from './reader.js';
import { joinSql, sql, Sql } from './sql.js';
import { type Match, requireValues, toCondition, type Where } from './where.js';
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

  /** In the order that all writes keep, so that two cannot wait for each other. */
  async lockSeries(rows: readonly { mangaId: string }[]): Promise<void> {
    for (const mangaId of distinct(rows.map((row) => row.mangaId)).sort()) await this.session.lock([mangaId]);
  }

  /** Gives the number of rows changed. */ async run(statement: Sql): Promise<number> {
    return (await this.execute(statement)).changed;
  }

  async insert<Entity extends object>(entity: EntityClass<Entity>, row: Entity, onConflict = sql``): Promise<Entity> {
    const { name, columns: all } = this.metadataOf(entity);
    const unset = all.find((column) => needsValue(column) && column.getEntityValue(row) === undefined);
    if (unset) throw new Error(`A new ${name} needs its ${unset.propertyName}: no id or date is generated for it.`);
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
    requireValues(where, this.metadataOf(entity));
    const pairs = this.pairs(entity, changes);
    if (pairs.length === 0) return 0;
    const condition = toCondition(where, this.metadataOf(entity));
    return this.run(sql`UPDATE ${this.tableOf(entity)} SET ${assignments(pairs)} WHERE ${condition}`);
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
  async removeWhere<Entity extends object>(
    entity: EntityClass<Entity>,
    where: Where<NoInfer<Entity>>,
    limit?: number,
  ): Promise<number> {
    requireValues(where, this.metadataOf(entity));
    if (limit === undefined) return this.run(sql`DELETE ${this.from(entity, where)}`);
    const key = new Sql(
      this.metadataOf(entity)
        .primaryColumns.map(({ databaseName }) => `"${databaseName}"`)
        .join(', '),
    );
    return this.removeWhere(entity, sql`(${key}) IN (SELECT ${key} ${this.from(entity, where)} LIMIT ${limit})`);
  }

  private keyOf<Entity extends object>(entity: EntityClass<Entity>, row: Entity): Match<Entity> {
    const names = this.metadataOf(entity).primaryColumns.map(({ propertyName }) => propertyName as keyof Entity);
    return Object.fromEntries(names.map((name) => [name, row[name]])) as Match<Entity>;
  }

  private pairs(entity: EntityClass<object>, row: object): Pair[] {
    const { driver } = this.dataSource;
    const values = row as Record<string, unknown>;
    return this.metadataOf(entity)
      .columns.filter((column) => values[column.propertyName] !== undefined)
      .map((column) => [
        new Sql(`"${column.databaseName}"`),
        driver.preparePersistentValue(values[column.propertyName], column),
      ]);
  }
}

function assignments(pairs: Pair[]): Sql {
  return joinSql(
    pairs.map(([column, value]) => sql`${column} = ${value}`),
    ', ',
  );
}

/** What TypeORM's repositories would fill in, and a plain INSERT would leave empty. */
function needsValue(column: EntityMetadata['columns'][number]): boolean {
  return column.generationStrategy === 'uuid' || column.isCreateDate || column.isUpdateDate;
}
