import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ensureWritableFolder } from '../../common/files/storage-errors.js';
import { DAY_MS } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';
import { lockUnlessInUse, removeDatabase } from '../database/sqlite-files.js';
import { CommandError } from '../exit-codes.js';
import { listeningProblem } from '../listening-problem.js';
import { LOOPBACK } from './sample-site.js';
import { SAMPLES } from './samples.js';

const FOLDER = 'demo-data';
const USUAL_PORT = 3000;
const ANY_FREE_PORT = 0;

/** Nothing is taken from the environment or `.env`, so the demo cannot reach real data or services. */
export async function demoSettings(port: number | undefined, delayMs: number): Promise<Settings> {
  return Settings.from({
    HOST: LOOPBACK,
    PORT: String(port ?? ((await listeningProblem(LOOPBACK, USUAL_PORT)) ? ANY_FREE_PORT : USUAL_PORT)),
    DATABASE_PATH: resolve(FOLDER, 'demo.db'),
    LIBRARY_PATH: resolve(FOLDER, 'library'),
    SITE_PROFILES_PATH: resolve(FOLDER, 'sites'),
    PRIVATE_SOURCE_HOSTS: LOOPBACK,
    DEFAULT_DOMAIN_DELAY_MS: String(delayMs),
    SOURCE_REQUESTS_PER_SECOND: '50',
    MAX_TASK_RETRIES: '1',
    RETRY_DELAY_MS: '500',
    // A scan that came due would retry the failed chapter within minutes, before a visitor has found it.
    SCANNER_INTERVAL_MS: String(DAY_MS),
    SHUTDOWN_TIMEOUT_MS: '1000',
    MIDNIGHT_SYNC_CRON: 'off',
    // The chapter that fails on purpose would scroll the address and the key away.
    LOG_LEVEL: 'fatal',
  });
}

/** So that each run has work to show. The key stays, and so does any series that a visitor fetched from elsewhere. */
export async function clearEarlierRun({ databasePath, dataFolder, libraryPath }: Settings): Promise<void> {
  ensureWritableFolder(dataFolder, FOLDER);
  const lock = lockUnlessInUse(databasePath);
  if (!lock) throw new CommandError(`A demo is already running in ${dataFolder}. Stop it first.`);
  try {
    await removeDatabase(databasePath);
    for (const { title } of SAMPLES) await rm(join(libraryPath, title), { recursive: true, force: true });
  } finally {
    lock.close();
  }
}
