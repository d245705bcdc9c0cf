import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { listFiles, strayFiles } from '../../bench/harness/simulators.js';
import { within } from '../../bench/harness/waiting.js';
import { SETTINGS } from '../settings.js';
import { TIDY } from './promises.js';

/** What a data folder keeps for good: the database, locks, and finished covers. */
const LASTING_FILE =
  /^(scraper\.db(-wal|-shm|\.lock)?|spool\.lock|backups\/nightly-[\d-]+\.db|covers\/\w+\/cover\.\w+)$/;

export async function checkLeftovers({ servers, findings }) {
  // The cleanup gets its turn, and a regular scan may be writing a file just now.
  let left;
  await within(3 * SETTINGS.CLEANUP_INTERVAL_MS, () => (left = leftovers(servers)).length === 0);
  for (const path of left) findings.add(TIDY, path);
}

function leftovers(servers) {
  const inLibrary = strayFiles(servers[0].env.LIBRARY_PATH).map((path) => join('library', path));
  return [...inLibrary, ...servers.flatMap(leftInDataFolder)];
}

function leftInDataFolder({ name, dataFolder }) {
  const spool = join(dataFolder, 'spool');
  // An archive is a folder, and is left over even if it is empty.
  const archives = existsSync(spool) ? readdirSync(spool).map((token) => join('spool', token)) : [];
  const others = listFiles(dataFolder).filter((path) => !path.startsWith('spool/') && !LASTING_FILE.test(path));
  return [...archives, ...others].map((path) => join(name, 'data', path));
}
