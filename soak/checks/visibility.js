// If work is not moving, every monitor says why within a minute, and stops saying so when it is over.
import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '../../bench/harness/waiting.js';
import { VISIBLE } from './promises.js';

const PATIENCE_MS = 60_000;
const SAMPLE_EVERY_MS = 1000;

/** Whether each monitor shows a service or domain that is not up. */
async function readMonitors(operator) {
  const [overview, { domains, status, ...services }, metrics] = [
    await operator.get('/overview'),
    (await operator.health()).services,
    await operator.metrics(),
  ];
  return {
    health: Object.values(domains).some(Boolean) || Object.values(services).some(({ state }) => state !== 'up'),
    overview: [...overview.services, ...overview.held_domains].some(({ state }) => state !== 'up'),
    metrics: /^\w+service_up\S+ 0$|^\w+domains_held\S+ [1-9]/m.test(metrics),
    waiting_for: [...overview.syncing, ...overview.jobs].some(({ waiting_for }) => waiting_for),
  };
}

/** Runs beside the workload. */
export async function watchForSilentStalls({ operator, workload, findings }) {
  let [last, explainedAt] = [null, performance.now()];
  while (!workload.isOver) {
    await sleep(SAMPLE_EVERY_MS);
    const { chapters_waiting: waiting } = await operator.get('/overview');
    const state = `${waiting} ${workload.arrived}`;
    if (waiting === 0 || state !== last || Object.values(await readMonitors(operator)).every(Boolean)) {
      explainedAt = performance.now();
    }
    last = state;
    if (performance.now() - explainedAt < PATIENCE_MS) continue;
    findings.add(
      VISIBLE,
      `${waiting} chapter(s) waited for a minute, and the monitors showed ${JSON.stringify(await readMonitors(operator))}.`,
    );
    return;
  }
}

/** Once all is done: the scraper dies under two chapters, and comes back. */
export async function checkBlackout({ operator, upstream, world, findings }) {
  let shown;
  const expectAll = async (isShown, when) => {
    const agree = async () => Object.values((shown = await readMonitors(operator))).every((one) => one === isShown);
    if (!(await within(PATIENCE_MS, agree))) {
      findings.add(VISIBLE, `${when}, the monitors showed ${JSON.stringify(shown)}.`);
    }
  };
  await expectAll(false, 'After the faults');
  world.fault = (call) => (call.path === '/manga/chapter/detail' ? 'drop' : undefined);
  await operator.register(upstream.addSeries({ slug: 'blackout', chapters: [1, 2] }));
  await expectAll(true, 'With the scraper dead');
  world.fault = undefined;
  await expectAll(false, 'With the scraper back');
}
