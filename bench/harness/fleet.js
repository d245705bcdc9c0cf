import { Server } from './server.js';

/** One API and `workerCount` workers on a throwaway PostgreSQL, all started at once. */
export async function startFleet(world, workerCount, settings) {
  const { startPostgres } = await import('../../scripts/lib/postgres.js');
  const postgres = await startPostgres();
  world.closers.push(() => postgres.stop());

  const create = (name, role) => Server.create(world, { ...settings, DATABASE_URL: postgres.url, ROLE: role }, name);
  const api = await create('api', 'api');
  const servers = [api];
  for (let number = 1; number <= workerCount; number++) servers.push(await create(`worker-${number}`, 'worker'));
  await Promise.all(servers.map((server) => server.start()));
  return { api, servers, databaseUrl: postgres.url };
}
