import { existsSync } from 'node:fs';
import { codeOf } from '../../common/text/text.js';
import type { Settings } from '../../config/settings.js';
import { lockUnlessInUse, realPathOf } from '../database/sqlite-files.js';
import { listeningProblem } from '../listening-problem.js';
import { failed, type Finding, ok, warning } from './finding.js';

const NAME = 'Address';

export async function checkAddress({ host, port, databasePath }: Settings): Promise<Finding> {
  if (isInUse(databasePath)) return ok(NAME, 'A server is running on this database.');
  const problem = await listeningProblem(host, port);
  if (!problem) return ok(NAME, `The server can listen on ${host}:${port}.`);
  if (codeOf(problem) === 'EADDRINUSE') {
    return warning(NAME, `Something listens on ${host}:${port} already.`, 'Unless that is this server, change PORT.');
  }
  const remedy = 'Set HOST to an address of this machine, and PORT to 1024 or more.';
  return failed(NAME, `The server cannot listen on ${host}:${port}: ${problem.message}`, remedy);
}

function isInUse(databasePath: string): boolean {
  // Trying the lock would create its file.
  if (!existsSync(`${realPathOf(databasePath)}.lock`)) return false;
  try {
    const lock = lockUnlessInUse(databasePath);
    lock?.close();
    return lock === null;
  } catch {
    // The checks of the folder and the database report files that cannot be opened.
    return false;
  }
}
