// Ten times the chapters waiting on one slow domain may cost at most twice the latency.
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from '../harness/simulators.js';
import { NO_DELAY, startWithSite, untilStatus } from '../lib/site.js';
import { compareTenfold } from '../lib/tenfold.js';

export { lacksProc as reasonToSkip } from '../lib/usage.js';

const DOMAIN = 'slow.example';
const SETTLING_MS = 500;

export async function* measure(world, { quick }) {
  const { upstream, server } = await startWithSite(world, NO_DELAY);
  await server.ok('PUT', `/domains/${DOMAIN}`, { delay_between_chapters_ms: 600_000, max_concurrent_chapters: 1 });
  const chapters = range(1, quick ? 100 : 1000);

  async function grow(more) {
    for (let added = 0; added < more; added += chapters.length) {
      const series = upstream.addSeries({ domain: DOMAIN, slug: `long-${upstream.sources.size}`, chapters });
      await server.ok('POST', '/manga', series.body);
      await untilStatus(server, series.mangaId, 'syncing');
    }
    await sleep(SETTLING_MS);
  }
  yield* compareTenfold({ upstream, server }, 'waiting chapters', quick ? 100 : 10_000, grow);
}
