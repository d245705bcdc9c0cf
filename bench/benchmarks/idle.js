// What a server costs while none of its many series is due.
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { listFiles } from '../harness/simulators.js';
import { until } from '../harness/waiting.js';
import { count, seconds, timed } from '../lib/figures.js';
import { registerDormant } from '../lib/registry.js';
import { startWithSite } from '../lib/site.js';
import { cpuMs } from '../lib/usage.js';

export { lacksProc as reasonToSkip } from '../lib/usage.js';

const HOUR_MS = 3_600_000;

export async function* measure(world, { quick }) {
  const seriesCount = quick ? 1000 : 100_000;
  const { server } = await startWithSite(world);
  await registerDormant(server, seriesCount);
  await server.kill();
  scheduleForLater(server.env.DATABASE_PATH);
  await server.start();
  let requests = 0;
  world.fault = () => void requests++;

  // A start has one-off costs. A minute after it come the hourly cleanup and the daily backup.
  await sleep(quick ? 1000 : 15_000);
  const chores = await usage(server, () => quick || untilBackedUp(server));
  // Longer than the scanner's interval, so that it holds a tick of that too.
  const rest = await usage(server, () => sleep(quick ? 3000 : 65_000));
  if (requests > 0) throw new Error(`The server was not idle: it made ${requests} requests.`);

  // Charged as if the backup were hourly too.
  const share = rest.usedMs / rest.spanMs + chores.usedMs / HOUR_MS;
  const parts = `${rest.usedMs} ms in ${seconds(rest.spanMs)}, and ${chores.usedMs} ms an hour for cleanup and backup`;
  yield {
    what: `Share of a core, idle with ${count(seriesCount)} series on auto-sync`,
    figure: `${(100 * share).toFixed(2)}% (${parts})`,
    target: 'under 1%',
    isMet: share < 0.01,
  };
}

async function usage(server, wait) {
  const beforeMs = cpuMs(server);
  const spanMs = await timed(wait);
  return { usedMs: cpuMs(server) - beforeMs, spanMs };
}

function untilBackedUp({ dataFolder }) {
  return until('the daily backup', 180_000, () => listFiles(dataFolder).some((path) => path.includes('nightly-')));
}

/** Turning auto-sync on through the API would scan each series. This leaves them as if that had just been done. */
function scheduleForLater(databasePath) {
  const database = new Sqlite(databasePath);
  database.exec(`UPDATE manga_registry SET
    auto_sync_enabled = TRUE,
    last_scanned_at = updated_at,
    last_scan_attempt_at = updated_at,
    next_scan_at = strftime('%Y-%m-%dT%H:%M:%fZ', 'now', '+1 hour', (abs(random()) % 18000) || ' seconds')`);
  database.close();
}
