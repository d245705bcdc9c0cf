import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { oneLine } from '../common/text/text.js';

export const INTEGRITY_CHECK = 'integrity_check(1)';

const CHECK_IN_THREAD = `
  const { parentPort, workerData } = require('node:worker_threads');
  const Sqlite = require(workerData.driver);
  const connection = new Sqlite(workerData.path, { readonly: true });
  let verdict;
  try {
    verdict = connection.pragma('${INTEGRITY_CHECK}', { simple: true });
  } catch (error) {
    verdict = error.message;
  }
  connection.close();
  parentPort.postMessage(verdict);`;

export class DamagedDatabaseError extends Error {}

export function assertSoundVerdict(verdict: unknown): void {
  if (verdict !== 'ok') throw new DamagedDatabaseError(`it is damaged (${oneLine(String(verdict), 200)})`);
}

/** In a thread of its own, since the check reads every page and the driver would stall the server meanwhile. */
export async function assertUndamaged(path: string): Promise<void> {
  const driver = createRequire(import.meta.url).resolve('better-sqlite3');
  const thread = new Worker(CHECK_IN_THREAD, { eval: true, execArgv: [], workerData: { driver, path } });
  const [verdict] = (await once(thread, 'message')) as unknown[];
  assertSoundVerdict(verdict);
}
