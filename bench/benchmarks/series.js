// Ten times the series may cost at most twice the latency.
import { registerDormant } from '../lib/registry.js';
import { NO_DELAY, startWithSite } from '../lib/site.js';
import { compareTenfold } from '../lib/tenfold.js';

export { lacksProc as reasonToSkip } from '../lib/usage.js';

export async function* measure(world, { quick }) {
  const site = await startWithSite(world, NO_DELAY);
  yield* compareTenfold(site, 'series', quick ? 100 : 10_000, (more) => registerDormant(site.server, more));
}
