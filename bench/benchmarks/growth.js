// What must not slow down, or hold the server up, as a registry, a series or the number of domains grows.
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from '../harness/simulators.js';
import { count, medianOf, timed } from '../lib/figures.js';
import { registerDormant } from '../lib/registry.js';
import { addShelf, msToPublish, NO_DELAY, startWithSite, untilStatus } from '../lib/site.js';
import { judgeFlat } from '../lib/tenfold.js';
import { cpuMs } from '../lib/usage.js';

export { lacksProc as reasonToSkip } from '../lib/usage.js';

const LONGEST_STALL_MS = 250;

export async function* measure(world, { quick }) {
  yield await manyDomains(world, quick ? [2, 20] : [10, 1000], quick ? 40 : 5000);
  yield await longSeries(world, quick ? 500 : 19_000);
  yield* manySeries(world, quick ? 1000 : 100_000);
}

function judgeStall(what, ms) {
  return {
    what,
    figure: `${ms.toFixed(1)} ms`,
    target: `at most ${LONGEST_STALL_MS} ms`,
    isMet: ms <= LONGEST_STALL_MS,
  };
}

async function* manySeries(world, size) {
  const { server } = await startWithSite(world);
  await registerDormant(server, size);
  const msToGet = (query) => medianOf(5, () => timed(() => server.ok('GET', `/manga?page_size=100&${query}`)));
  yield judgeStall(`The first page of ${count(size)} idle series`, await msToGet('status=idle'));
  yield judgeStall('Their last page by title', await msToGet(`status=idle&sort=series_title&page=${size / 100}`));
  await server.kill();
}

async function longSeries(world, length) {
  const { upstream, server } = await startWithSite(world);
  await server.ok('POST', '/pause');
  const { id } = await server.ok(
    'POST',
    '/manga',
    upstream.addSeries({ slug: 'long', chapters: range(1, length) }).body,
  );
  let [isScanning, longestMs] = [true, 0];
  const scanned = untilStatus(server, id, 'syncing').finally(() => (isScanning = false));
  while (isScanning) {
    longestMs = Math.max(longestMs, await timed(() => server.call('GET', '/health/live')));
    await sleep(5);
  }
  await scanned;
  await server.kill();
  return judgeStall(`The longest stall in a first scan of ${count(length)} chapters`, longestMs);
}

/** The same series and chapters either way, so that only the domains differ. */
async function manyDomains(world, [few, many], chapters) {
  const costs = [];
  for (const domains of [few, many]) {
    const { upstream, server } = await startWithSite(world, { ...NO_DELAY, MAX_CONCURRENT_SYNCS: 10 });
    await msToPublish(server, addShelf(upstream, 'warm', { domains: few, chapters: 20 }));
    const shelf = range(1, many).map((number) =>
      upstream.addSeries({
        domain: `d${number % domains}.example`,
        slug: `s${number}`,
        chapters: range(1, chapters / many),
      }),
    );
    const before = cpuMs(server);
    await msToPublish(server, shelf);
    costs.push((cpuMs(server) - before) / chapters);
    await server.kill();
  }
  return judgeFlat(`A chapter's processor time, from ${few} to ${count(many)} domains`, ...costs);
}
