// How long a large CSV takes to import, and whether the server goes on answering meanwhile.
import { setTimeout as sleep } from 'node:timers/promises';
import { Server } from '../harness/server.js';
import { startUpstream } from '../harness/simulators.js';
import { count, seconds, timed } from '../lib/figures.js';
import { dormantSeries } from '../lib/registry.js';

/** Kubernetes gives a probe this long, unless told otherwise. */
const SLOWEST_HEALTH_MS = 1000;
const PROBE_PAUSE_MS = 20;

export async function* measure(world, { quick }) {
  const { env } = await startUpstream(world);
  const rows = quick ? 200 : 10_000;
  const small = await importIntoNewServer(world, env, rows);
  const large = await importIntoNewServer(world, env, 10 * rows);

  const costPerRow = large.tookMs / 10 / small.tookMs;
  yield {
    what: `Time for each row, from ${count(small.rows)} to ${count(large.rows)} rows`,
    figure: `${costPerRow.toFixed(2)}× (${seconds(small.tookMs)} → ${seconds(large.tookMs)} in all)`,
    target: 'at most 2×',
    isMet: costPerRow <= 2,
  };
  for (const { rows, slowestHealthMs } of [small, large]) {
    yield {
      what: `Slowest answer from /health, during ${count(rows)} rows`,
      figure: `${Math.round(slowestHealthMs)} ms`,
      target: `under ${SLOWEST_HEALTH_MS} ms`,
      isMet: slowestHealthMs < SLOWEST_HEALTH_MS,
    };
  }
}

async function importIntoNewServer(world, env, rows) {
  const server = await Server.start(world, env, `import-${rows}`);
  const csv = toCsv(dormantSeries(rows));
  let isImporting = true;
  const importing = timed(async () => {
    const { created } = await server.ok('POST', '/manga/import', csv).finally(() => (isImporting = false));
    if (created !== rows) throw new Error(`Only ${created} of ${rows} series were created.`);
  });
  const [tookMs, slowestHealthMs] = await Promise.all([importing, slowestHealthWhile(server, () => isImporting)]);
  await server.kill();
  return { rows, tookMs, slowestHealthMs };
}

async function slowestHealthWhile(server, goesOn) {
  let slowestMs = 0;
  while (goesOn()) {
    slowestMs = Math.max(slowestMs, await timed(() => server.ok('GET', '/health')));
    await sleep(PROBE_PAUSE_MS);
  }
  return slowestMs;
}

function toCsv(records) {
  const lines = [Object.keys(records[0]), ...records.map((record) => Object.values(record))];
  return lines.map((cells) => cells.join(',')).join('\n');
}
