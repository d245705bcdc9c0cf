import 'reflect-metadata';
import { describe, expect, it } from '@jest/globals';
import pg from 'pg';
import { DataSource } from 'typeorm';
import { MIGRATIONS } from '../../src/database/migrations.js';
import { openPostgres } from '../../src/database/open-postgres.js';
import { ENTITIES } from '../../src/entities.js';
import { is, range } from '../support/upstream.js';
import { afterTest, callsTo, holdCalls, moment, until, untilCalls } from '../support/world.js';
import { createFleet, listenTo, ONE_SLOT, publishedIn, synced, workersOf } from './fleet.js';

const migrate = async (fleet) => (await openPostgres(fleet.env.DATABASE_URL, ENTITIES, 30_000)).close();

describe('the schema', () => {
  it('is what the entities say', async () => {
    const fleet = await createFleet();
    await migrate(fleet);
    const options = { url: fleet.env.DATABASE_URL, entities: ENTITIES, driver: pg, installExtensions: false };
    const dataSource = await new DataSource({ type: 'postgres', ...options }).initialize();
    afterTest(() => dataSource.destroy());
    expect((await dataSource.driver.createSchemaBuilder().log()).upQueries.map(({ query }) => query)).toEqual([]);
  });

  it('of a newer version is refused, and left untouched', async () => {
    const fleet = await createFleet();
    await migrate(fleet);
    await fleet.query(`INSERT INTO scraper_worker_migrations (timestamp, name) VALUES (9, 'FromTheFuture9')`);
    const { code, output } = await fleet.create('worker').run();
    expect([code, output.trim()]).toEqual([1, expect.stringMatching(/^.*newer version.*FromTheFuture9.*$/)]);
    expect(await fleet.query('SELECT 1 FROM stored_values UNION SELECT 1 FROM workers')).toEqual([]);
  });
});

it('names DATABASE_URL, and no password, when the database does not exist', async () => {
  const fleet = await createFleet();
  const url = Object.assign(new URL(fleet.env.DATABASE_URL), { pathname: 'absent', password: 'not-to-be-shown' });
  const { code, output } = await fleet.create('all', { DATABASE_URL: url.href }).run();
  expect([code, output]).toEqual([1, expect.stringMatching(/^DATABASE_URL: cannot connect/)]);
  expect(output).not.toContain(url.password);
});

describe('processes', () => {
  it("that start at once migrate once, choose one leader, and show a worker's events on every API", async () => {
    const fleet = await createFleet();
    const [api, all] = await fleet.addTogether('api', 'all', 'worker', 'worker');
    expect(await fleet.query('SELECT name FROM scraper_worker_migrations ORDER BY id')).toEqual(
      MIGRATIONS.map(({ name }) => ({ name })),
    );
    const workers = await workersOf(api);
    expect(workers.map(({ role }) => role).sort()).toEqual(['all', 'worker', 'worker']);
    expect(workers.filter((worker) => worker.is_leader).length).toBeLessThan(2);

    const streams = [await listenTo(api), await listenTo(all)];
    const series = fleet.upstream.addSeries({ slug: 'shared', chapters: range(1, 9) });
    await synced(all, await api.register(series.body));
    for (const events of streams) {
      await until('every event', () => publishedIn(events).length >= 9);
      await until('the progress', () => events.some(({ data }) => data.sync_progress?.completed === 9));
      expect(publishedIn(events).sort()).toEqual(range(1, 9));
    }
    expect([series.published(), callsTo(api.made)]).toEqual([range(1, 9), []]);
  });

  it('of the role api do no work, which waits for a worker that serves nothing but health and metrics', async () => {
    const fleet = await createFleet();
    const api = await fleet.add('api');
    const series = fleet.upstream.addSeries({ slug: 'early', chapters: [1, 2] });
    const id = await api.register(series.body);
    await moment();
    expect([callsTo(() => true), await workersOf(api)]).toEqual([[], []]);

    const worker = await fleet.add('worker');
    await synced(api, id);
    expect(series.published()).toEqual([1, 2]);
    for (const path of ['/health', '/health/live', '/health/ready', '/metrics']) {
      expect([path, (await worker.call('GET', path)).status]).toEqual([path, 200]);
    }
    for (const path of ['/', '/docs', '/manga', '/workers', '/events', '/health/../manga']) {
      const { status, text } = await worker.call('GET', path);
      expect([path, status, text]).toEqual([path, 404, expect.stringContaining('is a worker')]);
    }
    expect((await worker.call('POST', '/pause')).status).toBe(404);
    expect(await api.call('GET', '/backup')).toMatchObject({ status: 409, text: expect.stringContaining('pg_dump') });
  });
});

it('lists a worker with its load; on SIGTERM it hands over the lead, finishes its chapter and leaves', async () => {
  const fleet = await createFleet({ ...ONE_SLOT, SHUTDOWN_TIMEOUT_MS: 100_000 });
  const [api, leader] = await fleet.addTogether('api', 'worker');
  const release = holdCalls((call) => is.upload(call) && leader.made(call));
  const series = fleet.upstream.addSeries({ slug: 'handed-over', chapters: range(1, 4) });
  const id = await api.register(series.body);
  await untilCalls(is.upload);
  await until('the load', async () => (await workersOf(api))[0].chapters_running === 1);
  expect(await workersOf(api)).toMatchObject([{ role: 'worker', chapter_slots: 1, is_leader: true, is_alive: true }]);

  const exit = leader.stop('SIGTERM');
  await fleet.add('worker');
  await until('the other chapters', () => series.rows.length === 3);
  const [stopping] = await workersOf(api);
  expect(stopping.is_leader).toBe(false);
  await until('a heartbeat', async () => (await workersOf(api))[0].last_seen_at > stopping.last_seen_at);

  release();
  expect(await exit).toBe(0);
  await synced(api, id);
  expect([series.published(), callsTo(is.upload).length]).toEqual([range(1, 4), 4]);
  expect((await workersOf(api)).map(({ id }) => id === stopping.id)).toEqual([false]);
});

it('hands over at once a chapter that a stopping worker cannot finish, at the cost of no attempt', async () => {
  const fleet = await createFleet({ MAX_TASK_RETRIES: 0, WORKER_LEASE_MS: 600_000 });
  const worker = await fleet.add('all');
  holdCalls((call) => is.upload(call) && worker.made(call));
  const series = fleet.upstream.addSeries({ slug: 'hung', chapters: [1] });
  const id = await worker.register(series.body);
  await untilCalls(is.upload);
  const other = await fleet.add('all');
  expect(await worker.stop('SIGTERM')).toBe(0);
  await synced(other, id);
  expect([series.published(), callsTo(is.zip).length]).toEqual([[1], 1]);
});
