import 'reflect-metadata';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { Settings } from '../../src/config/settings.js';
import { migrateToPostgres } from '../../src/fleet/migrate-to-postgres.js';
import { ENTITIES } from '../../src/entities.js';
import { is, range } from '../support/upstream.js';
import { asEnvironment, callsTo, heal, holdCalls, untilCalls } from '../support/world.js';
import { createFleet, synced } from './fleet.js';

/** A server on SQLite, and the fleet that it is to move to. */
async function startAlone() {
  const fleet = await createFleet();
  const alone = await fleet.add('all', { DATABASE_URL: '' });
  const migrate = (changes = {}) => {
    const settings = Settings.from(asEnvironment({ ...alone.env, DATABASE_URL: fleet.env.DATABASE_URL, ...changes }));
    return migrateToPostgres(settings, ENTITIES);
  };
  return { fleet, alone, migrate };
}

it('copies every row, and the fleet goes on with the work that was in flight', async () => {
  const { fleet, alone, migrate } = await startAlone();
  const done = fleet.upstream.addSeries({ slug: 'done', chapters: [...range(1, 600), 600.5], have: range(1, 600) });
  const { id } = await alone.sync({ ...done.body, series_title: `Why? 100% "done" \\ 完結 🐦` });
  await alone.setDomain('off.example', 1234, 2, { is_active: false });
  const views = async (server) => [
    await server.detail(id),
    await server.chapters(id),
    (await server.ok('GET', '/domains')).domains.filter((domain) => domain.is_configured),
  ];
  const midway = fleet.upstream.addSeries({ slug: 'midway', chapters: range(1, 3) });
  const before = await views(alone);
  holdCalls(is.upload);
  const midwayId = await alone.register(midway.body);
  await untilCalls(is.upload, 4);
  await alone.stop('SIGKILL');
  heal();

  const copied = await migrate();
  expect(copied).toHaveLength(ENTITIES.length);
  expect(copied).toContainEqual({ table: 'chapters', rows: 604 });
  for (const { table, rows } of copied) {
    expect([table, await fleet.query(`SELECT COUNT(*)::int FROM ${table}`)]).toEqual([table, [{ count: rows }]]);
  }

  const api = await fleet.add('all');
  await synced(api, midwayId);
  expect([midway.published(), callsTo(is.zip).length]).toEqual([range(1, 3), 4]);
  expect(await views(api)).toEqual(before);
});

it('refuses a source or target in use, a missing source and a target with data', async () => {
  const { fleet, alone, migrate } = await startAlone();
  await alone.sync(fleet.upstream.addSeries({ slug: 'once', chapters: [1] }).body);
  await expect(migrate()).rejects.toThrow(/Another server/);
  await alone.stop();
  await expect(migrate({ DATABASE_URL: '' })).rejects.toThrow(/DATABASE_URL must/);
  await expect(migrate({ DATABASE_PATH: join(alone.folder, 'absent.db') })).rejects.toThrow(/no database at/);

  const worker = await fleet.add('worker');
  await expect(migrate()).rejects.toThrow(/fleet is running/);
  await worker.stop();
  await migrate();
  await expect(migrate()).rejects.toThrow(/has data already/);
  expect(await fleet.query('SELECT series_title FROM manga_registry')).toEqual([{ series_title: 'once' }]);
});
