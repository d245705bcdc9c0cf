// The price of the history: the work of `bare-loop`, by servers that keep one and by servers that do not.
import { count, percent } from '../lib/figures.js';
import { addShelf, msToPublish, NO_DELAY, startWithSite } from '../lib/site.js';
import { cpuMs } from '../lib/usage.js';
import { shapeOf, SLOTS } from './bare-loop.js';

export { lacksProc as reasonToSkip } from '../lib/usage.js';

const WITHOUT_HISTORY = { NODE_OPTIONS: `--import=${new URL('../lib/without-history.js', import.meta.url).href}` };
/** In this order, a machine that gets steadily faster or slower favours neither. */
const KEEPS_HISTORY = [true, false, false, true];
const MOST_COST = 0.1;

export async function* measure(world, { quick }) {
  const shape = shapeOf(quick);
  const runs = [];
  for (const keepsHistory of KEEPS_HISTORY) runs.push(await run(world, shape, keepsHistory));

  const chapters = count(shape.domains * shape.chapters);
  yield judge(`Speed lost to the history, ${chapters} chapters with no delays`, runs, 'ms');
  yield judge("The history's share of the server's processor time", runs, 'cpuMs');
}

async function run(world, shape, keepsHistory) {
  const settings = { ...NO_DELAY, ...SLOTS, ...(!keepsHistory && WITHOUT_HISTORY) };
  const { upstream, server } = await startWithSite(world, settings);
  const cpuBeforeMs = cpuMs(server);
  const ms = await msToPublish(server, addShelf(upstream, 'ours', shape));
  const outcome = { keepsHistory, ms, cpuMs: cpuMs(server) - cpuBeforeMs };
  const { total } = await server.ok('GET', '/activity');
  if (total > 0 !== keepsHistory) throw new Error(`A server with keepsHistory=${keepsHistory} has ${total} entries.`);
  await server.kill();
  return outcome;
}

/** Each run is shown, since two of a kind may differ by more than the history costs. */
function judge(what, runs, field) {
  const [kept, bare] = [true, false].map((keeps) =>
    runs.filter(({ keepsHistory }) => keepsHistory === keeps).map((one) => one[field]),
  );
  const sum = (times) => times.reduce((total, ms) => total + ms);
  const list = (times) => `${times.map((ms) => (ms / 1000).toFixed(1)).join(' and ')} s`;
  const cost = 1 - sum(bare) / sum(kept);
  return {
    what,
    figure: `${percent(cost)} (${list(kept)} with it, ${list(bare)} without)`,
    target: `at most ${percent(MOST_COST)}`,
    isMet: cost <= MOST_COST,
  };
}
