import { Logger } from '@nestjs/common';
import { DataSource, type DataSourceOptions, type MigrationInterface } from 'typeorm';
import { MIGRATIONS, SIGNATURE_TABLE } from '../../migrations/index.js';
import { StartupError } from '../common/startup-error.js';

export { MIGRATIONS, SIGNATURE_TABLE };
export const MIGRATIONS_TABLE = 'scraper_worker_migrations';

/** @throws StartupError if the database has a migration that this version does not know. */
export function assertNoneIsNewer(applied: readonly string[], database: string): void {
  const unknown = applied.find((name) => !MIGRATIONS.some((migration) => migration.name === name));
  if (unknown === undefined) return;
  throw new StartupError(
    `${database} was written by a newer version (it has the migration ${unknown}). ` +
      'It was left untouched. Upgrade, or restore a backup made with this version.',
  );
}

export type MigrationClass = new () => MigrationInterface;

/** The migrations of added modules are recorded apart from ours, so that either may be upgraded or left out alone. */
export const ADDED_MIGRATIONS_TABLE = 'scraper_worker_added_migrations';

export async function runAddedMigrations(options: DataSourceOptions, migrations: MigrationClass[]): Promise<void> {
  if (migrations.length === 0) return;
  const source = new DataSource({ ...options, migrations, migrationsTableName: ADDED_MIGRATIONS_TABLE });
  await source.initialize();
  await migrate(source).finally(() => source.destroy());
}

export async function migrate(source: DataSource): Promise<void> {
  const names = (await source.runMigrations({ transaction: 'all' })).map(({ name }) => name);
  if (names.length > 0) new Logger('Database').log(`Ran ${names.length} migration(s).`, { migrations: names });
}
