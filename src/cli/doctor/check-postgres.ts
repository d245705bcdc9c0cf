import { StartupError } from '../../common/startup-error.js';
import { checkPostgres } from '../../database/open-postgres.js';
import { failed, type Finding, ok } from './finding.js';

const NAME = 'Database';

export async function checkPostgresServer(url: string): Promise<Finding> {
  try {
    return ok(NAME, `PostgreSQL answers, with version ${await checkPostgres(url)}.`);
  } catch (error) {
    if (!(error instanceof StartupError)) throw error;
    return failed(NAME, error.message, 'Start PostgreSQL, or correct DATABASE_URL.');
  }
}
