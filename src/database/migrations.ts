import { MIGRATIONS } from '../../migrations/index.js';
import { StartupError } from '../common/startup-error.js';

export { MIGRATIONS };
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
