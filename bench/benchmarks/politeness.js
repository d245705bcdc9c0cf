// With the default limits, a domain's chapters start a second apart. How close does the product come to that?
import { percent, seconds } from '../lib/figures.js';
import { addShelf, msToPublish, startWithSite } from '../lib/site.js';

const DEFAULT_DELAY_MS = 1000;
const LATENCY = { scan: 50, detail: 100, zip: 300, upload: 300, backend: 20 };

export async function* measure(world, { quick }) {
  const shape = { domains: 5, chapters: quick ? 4 : 20 };
  const { upstream, server } = await startWithSite(world, {}, LATENCY);
  const tookMs = await msToPublish(server, addShelf(upstream, 'polite', shape));

  const gapsMs = (shape.chapters - 1) * DEFAULT_DELAY_MS;
  const scanAndOneChapterMs = Object.values(LATENCY).reduce((sum, ms) => sum + ms);
  const leastMs = gapsMs + scanAndOneChapterMs;
  if (tookMs < gapsMs) throw new Error(`The delay between chapters was not kept: all took ${seconds(tookMs)}.`);
  yield {
    what: `Share of what politeness allows, ${shape.chapters} chapters on each of ${shape.domains} domains`,
    figure: `${percent(leastMs / tookMs)} (${seconds(tookMs)} against ${seconds(leastMs)})`,
    target: 'at least 95%',
    isMet: leastMs / tookMs >= 0.95,
  };
}
