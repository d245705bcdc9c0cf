// Runs the product under kills and faults, then checks its promises.
// The seed fixes the series, their stories, the kills and each service's dice. The timing of processes still varies.
import { Random } from '../bench/harness/random.js';
import { World } from '../bench/harness/world.js';
import { checkChapters } from './checks/chapters.js';
import { checkEvents } from './checks/events.js';
import { checkLeftovers } from './checks/leftovers.js';
import { ANSWERS } from './checks/promises.js';
import { checkReviews } from './checks/reviews.js';
import { checkStatuses } from './checks/statuses.js';
import { checkBlackout, watchForSilentStalls } from './checks/visibility.js';
import { Findings } from './findings.js';
import { commandFor, readOptions } from './options.js';
import { setUp } from './set-up.js';
import { settle } from './settle.js';

const REPORT_EVERY_MS = 15_000;

const log = (text) => console.log(`${Math.round(performance.now() / 1000)} s: ${text}`);

async function soak(run, options) {
  const { workload, killer, faults } = run;
  const report = () => log(`At ${workload.progress} of ${options.chapters} chapters. Kills: ${killer.kills}.`);
  const reporter = setInterval(report, REPORT_EVERY_MS);
  await Promise.all([workload.run(() => killer.caughtUp()), killer.run(), watchForSilentStalls(run)]).finally(() =>
    clearInterval(reporter),
  );

  const { deliveries } = await run.operator.queue();
  log(
    `The faults stop, at ${workload.arrived} chapters and ${deliveries} events owed. The operator retries what failed.`,
  );
  faults.isOn = false;
  await settle(run);

  log('Checking.');
  for (const check of [checkStatuses, checkEvents, checkReviews, checkLeftovers, checkChapters, checkBlackout]) {
    await check(run);
  }
}

function printCounts({ allSeries, faults, killer, operator, receiver }) {
  faults.print();
  console.log(`Kills: ${killer.kills}.`);
  console.log(`Operator, over ${allSeries.length} series: ${operator.actions}.`);
  console.log(`Signed events received: ${receiver.events.size}.`);
}

const options = readOptions();
const world = new World();
const findings = new Findings();
console.log(commandFor(options));
let run;
try {
  run = await setUp(world, options, findings, new Random(options.seed));
  await soak(run, options);
} catch (error) {
  // After an interrupt, the servers are gone by our own hand.
  if (world.isClosing) await world.close();
  findings.add(ANSWERS, `The run was cut short. ${error.stack}`);
}
if (run) printCounts(run);
findings.print();

await world.close({ keepsFolder: !findings.isEmpty });
if (findings.isEmpty) log(`Clean: seed ${options.seed}, ${options.chapters} chapters, each there once and whole.`);
else log(`FAILED with seed ${options.seed}. Logs and data are in ${world.folder}. Repeat: ${commandFor(options)}`);
// A run that was cut short still has stories waiting.
process.exit(findings.isEmpty ? 0 : 1);
