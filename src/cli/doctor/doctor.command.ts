import type { Settings } from '../../config/settings.js';
import type { Invocation, Outcome } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { counted, table } from '../layout.js';
import { checkAddress } from './check-address.js';
import { checkFolders } from './check-folders.js';
import { checkPostgresServer } from './check-postgres.js';
import { checkProxy } from './check-proxy.js';
import { checkServices } from './check-services.js';
import { checkSettings } from './check-settings.js';
import { checkSqlite } from './check-sqlite.js';
import type { Finding } from './finding.js';

const MARKS = { ok: 'ok', warning: 'warning', failed: 'FAILED' };

export async function run({ output, product }: Invocation): Promise<Outcome> {
  const { settings, findings } = checkSettings({ hasAddedModules: Boolean(product.additions.imports?.length) });
  const checks = [...findings, ...(settings ? await checkSurroundings(settings) : [])];
  const failures = checks.filter(({ status }) => status === 'failed').length;
  const verdict = failures > 0 ? `${counted(failures, 'check')} failed.` : 'No check failed.';
  output.result({ ok: failures === 0, checks }, `${table(checks.flatMap(toRows))}\n\n${verdict}`);
  return failures > 0 ? EXIT.failed : EXIT.ok;
}

async function checkSurroundings(settings: Settings): Promise<Finding[]> {
  return [
    ...(await checkFolders(settings)),
    settings.databaseUrl ? await checkPostgresServer(settings.databaseUrl) : checkSqlite(settings),
    await checkAddress(settings),
    ...(await checkProxy(settings)),
    ...(await checkServices(settings)),
  ];
}

function toRows({ status, name, message, remedy }: Finding): string[][] {
  return [[MARKS[status], name, message], ...(remedy ? [['', '', remedy]] : [])];
}
