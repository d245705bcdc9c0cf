// Does throughput grow in step with the workers? The services are slow, so that slots are the limit and not cores.
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { startFleet } from '../harness/fleet.js';
import { range, startUpstream } from '../harness/simulators.js';
import { World } from '../harness/world.js';
import { percent } from '../lib/figures.js';
import { addShelf, assertNoneDoubled, NO_DELAY, publishTimes, registerShelf } from '../lib/site.js';

const SLOTS = { MAX_CONCURRENT_SYNCS: 5, DEFAULT_CHAPTERS_PER_MANGA: 4 };
const SLOTS_PER_WORKER = SLOTS.MAX_CONCURRENT_SYNCS * SLOTS.DEFAULT_CHAPTERS_PER_MANGA;
const CONNECTION_LIMIT = 100;
const SAMPLE_EVERY_MS = 200;
const PATIENCE_MS = 120_000;
/** A wave is one chapter for each slot. The first is a warm-up, and the time is taken from the second to the last. */
const WAVES = 4;

export async function* measure(_world, { quick }) {
  const chapterMs = quick ? 2000 : 10_000;
  let oneWorker;
  for (const workers of quick ? [1, 2] : [1, 2, 4, 13]) {
    const world = new World();
    const { perSecond, connections } = await runFleet(world, workers, chapterMs).finally(() => world.close());
    oneWorker ??= perSecond;
    const ofLinear = perSecond / (workers * oneWorker);
    const ofSlots = perSecond / ((workers * SLOTS_PER_WORKER * 1000) / chapterMs);
    yield {
      what: `${workers} × ${SLOTS_PER_WORKER} slots and one API, ${chapterMs / 1000} s a chapter`,
      figure:
        `${percent(ofLinear)} of linear (${perSecond.toFixed(2)} chapters/s, ${percent(ofSlots)} of what the slots ` +
        `allow), ${connections} connections at the peak`,
      target: `at least 90%, within ${CONNECTION_LIMIT} connections`,
      isMet: ofLinear >= 0.9 && connections < CONNECTION_LIMIT,
    };
  }
}

async function runFleet(world, workers, chapterMs) {
  const upstream = await startUpstream(world, { detail: chapterMs * 0.1, zip: chapterMs / 2, upload: chapterMs * 0.4 });
  const { api, databaseUrl } = await startFleet(world, workers, { ...upstream.env, ...NO_DELAY, ...SLOTS });
  const observer = new pg.Client(databaseUrl);
  await observer.connect();
  world.closers.push(() => observer.end());

  // The domains allow twice what the slots do, and the backlog outlasts the run.
  const slots = workers * SLOTS_PER_WORKER;
  const shelf = addShelf(upstream, 'fleet', { domains: (2 * slots) / SLOTS.DEFAULT_CHAPTERS_PER_MANGA, chapters: 20 });
  await registerShelf(api, shelf);

  let connections = 0;
  const deadline = performance.now() + PATIENCE_MS;
  while (publishTimes(shelf).length < WAVES * slots) {
    if (performance.now() > deadline) throw new Error(`${workers} worker(s) did not finish ${WAVES} waves in time.`);
    connections = Math.max(connections, await countOtherConnections(observer));
    await sleep(SAMPLE_EVERY_MS);
  }
  assertNoneDoubled(shelf);
  return { perSecond: steadyRate(publishTimes(shelf), slots), connections };
}

/** Chapters arrive in bursts, so a count over a fixed window would depend on where it falls. Whole waves do not. */
function steadyRate(times, slots) {
  const chaptersBetween = (WAVES - 2) * slots;
  const spansMs = range(slots, 2 * slots - 1).map((index) => times[index + chaptersBetween] - times[index]);
  const meanMs = spansMs.reduce((sum, ms) => sum + ms) / slots;
  return (chaptersBetween * 1000) / meanMs;
}

async function countOtherConnections(observer) {
  const { rows } = await observer.query(
    "SELECT COUNT(*) FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()",
  );
  return Number(rows[0].count);
}
