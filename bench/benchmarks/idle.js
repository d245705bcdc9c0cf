// What a server costs while none of its many series is due.
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { count, seconds, timed } from '../lib/figures.js';
import { registerDormant } from '../lib/registry.js';
import { startWithSite } from '../lib/site.js';
import { cpuMs } from '../lib/usage.js';

export { lacksProc as reasonToSkip } from '../lib/usage.js';

export async function* measure(world, { quick }) {
  const seriesCount = quick ? 1000 : 100_000;
  const { server } = await startWithSite(world);
  await registerDormant(server, seriesCount);
  await server.kill();
  scheduleForLater(server.env.DATABASE_PATH);
  await server.start();
  let requests = 0;
  world.fault = () => void requests++;

  // A start has one-off costs. The window is longer than the scanner's interval, so it holds a tick of that too.
  await sleep(quick ? 1000 : 15_000);
  const cpuBeforeMs = cpuMs(server);
  const windowMs = await timed(() => sleep(quick ? 3000 : 65_000));
  const usedMs = cpuMs(server) - cpuBeforeMs;
  if (requests > 0) throw new Error(`The server was not idle: it made ${requests} requests.`);
  yield {
    what: `Share of a core, idle with ${count(seriesCount)} series on auto-sync`,
    figure: `${((100 * usedMs) / windowMs).toFixed(2)}% (${usedMs} ms in ${seconds(windowMs)})`,
    target: 'under 1%',
    isMet: usedMs / windowMs < 0.01,
  };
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
