import { readEnvironment } from '../../config/environment.js';
import { Settings } from '../../config/settings.js';
import { migrateToPostgres } from '../../fleet/migrate-to-postgres.js';
import type { Invocation, Outcome } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { counted, table } from '../layout.js';

export async function run({ product, output }: Invocation): Promise<Outcome> {
  const settings = Settings.from(readEnvironment());
  const tables = await migrateToPostgres(settings, await product.entities(), product.additions.migrations);
  const counts = table(tables.map(({ table: name, rows }) => [name, counted(rows, 'row')]));
  output.result({ tables }, `${counts}\n\nCopied ${settings.databasePath} to PostgreSQL.`);
  return EXIT.ok;
}
