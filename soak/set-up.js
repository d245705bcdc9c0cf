import { join } from 'node:path';
import { startFleet } from '../bench/harness/fleet.js';
import { Server } from '../bench/harness/server.js';
import { is, startUpstream } from '../bench/harness/simulators.js';
import { createCatalogue } from './catalogue.js';
import { Faults } from './faults.js';
import { Inspector } from './inspector.js';
import { Killer } from './killer.js';
import { FolderLibrary, SiteLibrary } from './libraries.js';
import { Operator } from './operator.js';
import { Receiver } from './receiver.js';
import { SETTINGS } from './settings.js';
import { Workload } from './workload.js';

/** Starts the services and the product, and gives the parts of a run. No series is registered yet. */
export async function setUp(world, options, findings, random) {
  const upstream = await startUpstream(world);
  const { allSeries, env, domains } = await createCatalogue(world, upstream, options.chapters, random.fork());
  const library =
    options.library === 'site' ? new SiteLibrary(upstream) : new FolderLibrary(upstream, join(world.folder, 'library'));

  const { api, servers } = await startProduct(world, options.fleet, { ...SETTINGS, ...env, ...library.env });
  for (const [domain, fields] of Object.entries(domains)) {
    await api.ok('PUT', `/domains/${domain}`, { ...fields, watch: 'on' });
  }
  const receiver = new Receiver(findings);
  await receiver.subscribe(world, api);

  const faults = new Faults(random.fork());
  const inspector = new Inspector(allSeries, library, findings);
  world.fault = async (call) => {
    const answer = (await inspector.inspect(call)) ?? (await faults.answer(call));
    if (!answer && is.purge(call)) library.purgeTimes.push(call.startedAt);
    return answer;
  };

  const operator = new Operator(api, findings);
  const workload = new Workload(allSeries, operator, library, random.fork());
  const killer = new Killer(servers, workload, options, random.fork());
  return { world, upstream, allSeries, library, servers, receiver, faults, operator, workload, killer, findings };
}

async function startProduct(world, workerCount, settings) {
  if (workerCount > 0) return startFleet(world, workerCount, settings);
  const server = await Server.start(world, settings);
  return { api: server, servers: [server] };
}
