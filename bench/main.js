// Runs the benchmarks that are named, or all. It exits with 1 if one misses its target or fails.
// A benchmark's `measure` yields `{ what, figure, target, isMet, isKnownLimit? }`. It may also have a `reasonToSkip`.
import { availableParallelism, cpus, loadavg, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { World } from './harness/world.js';

const BENCHMARKS = [
  'politeness',
  'bare-loop',
  'history-cost',
  'gallery-dl',
  'series',
  'backlog',
  'history',
  'folders',
  'growth',
  'bytes',
  'scans',
  'memory',
  'idle',
  'import',
  'adaptive',
  'freshness',
  'false-alarms',
  'fleet',
];
const USAGE = `Usage: npm run bench -- [name…] [--quick] [--tuning] [--postgres]
  Names: ${BENCHMARKS.join(', ')}
  --quick     tiny sizes, to see that the benchmarks run; no target is judged
  --tuning    for adaptive: the seeds that its constants were chosen on
  --postgres  for history: on a throwaway PostgreSQL, in place of SQLite`;

function readArguments() {
  try {
    const options = { quick: { type: 'boolean' }, tuning: { type: 'boolean' }, postgres: { type: 'boolean' } };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const unknown = positionals.find((name) => !BENCHMARKS.includes(name));
    if (unknown) throw new Error(`There is no benchmark "${unknown}".`);
    return { names: positionals.length > 0 ? positionals : BENCHMARKS, options: values };
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

function describeMachine() {
  const hardware = `${availableParallelism()} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
  const software = `${process.platform} ${process.arch}, Node ${process.versions.node}`;
  return `${hardware}, ${software}. Load at the start: ${loadavg()[0].toFixed(1)}.`;
}

/** Says whether all went well. */
async function run(name, options) {
  console.log(`\n${name}`);
  const { measure, reasonToSkip } = await import(`./benchmarks/${name}.js`);
  const reason = reasonToSkip?.();
  if (reason) {
    console.log(`  Skipped: ${reason}.`);
    return true;
  }

  const world = new World();
  let areAllMet = true;
  try {
    for await (const { what, figure, target, isMet, isKnownLimit } of measure(world, options)) {
      const miss = isKnownLimit ? 'missed, a known limit' : 'MISSED';
      const verdict = isMet ? 'met' : miss;
      console.log(`  ${what}: ${figure}. Target: ${target}: ${options.quick ? 'not judged' : verdict}.`);
      areAllMet &&= isMet || isKnownLimit;
    }
    return areAllMet || options.quick;
  } catch (error) {
    console.log(`  FAILED. ${error.stack}`);
    return false;
  } finally {
    await world.close();
  }
}

const { names, options } = readArguments();
console.log(describeMachine());
const unmet = [];
for (const name of names) {
  if (!(await run(name, options))) unmet.push(name);
}
if (unmet.length > 0) {
  console.log(`\nMissed or failed: ${unmet.join(', ')}.`);
  process.exitCode = 1;
}
