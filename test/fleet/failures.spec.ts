import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import { startPostgres } from '../../scripts/lib/postgres.js';
import { is, range } from '../support/upstream.js';
import { afterTest, callsTo, heal, holdCalls, moment, until, untilCalls } from '../support/world.js';
import { createFleet, listenTo, ONE_SLOT, publishedIn, synced, workersOf } from './fleet.js';
import { DatabaseProxy } from './proxy.js';

/** With no attempt to spare, a chapter that is blamed for its worker's trouble fails the test. */
const SETTINGS = { ...ONE_SLOT, WORKER_LEASE_MS: 4000, MAX_TASK_RETRIES: 0 };

/** Two processes with one slot each. The victim reaches the database through a proxy, and the survivor is the API. */
async function startPair(victimIs = 'the leader') {
  const fleet = await createFleet(SETTINGS);
  const proxy = await DatabaseProxy.to(fleet.env.DATABASE_URL);
  const [victim, survivor] = [fleet.create('worker', { DATABASE_URL: proxy.url }), fleet.create('all')];
  for (const member of victimIs === 'the leader' ? [victim, survivor] : [survivor, victim]) await member.start();
  await survivor.setDomain('comics.example', 0, 2);
  const series = fleet.upstream.addSeries({ slug: 'shared', chapters: range(1, 4) });

  /** Registers the series, and gives its id once both wait for the reply to such a call. */
  async function catchBothAt(step) {
    const releases = [victim, survivor].map(({ made }) => holdCalls((call) => step(call) && made(call)));
    const id = await survivor.register(series.body);
    for (const { made } of [victim, survivor]) await untilCalls((call) => step(call) && made(call));
    return { id, releaseVictim: releases[0], releaseSurvivor: releases[1] };
  }

  const aliveCount = async () => (await workersOf(survivor)).filter((worker) => worker.is_alive).length;

  /** Shows that the victim has dropped its old work, and takes new work with no restart. */
  async function expectVictimBack() {
    await until('its heartbeat', async () => (await aliveCount()) === 2);
    await survivor.stop();
    const api = await fleet.add('api');
    const next = fleet.upstream.addSeries({ slug: 'next', chapters: [1] });
    await synced(api, await api.register(next.body));
    expect([series.published(), next.published()]).toEqual([range(1, 4), [1]]);
  }
  return { fleet, proxy, victim, survivor, series, catchBothAt, aliveCount, expectVictimBack };
}

describe.each(['the leader', 'a follower'])('when %s', (victimIs) => {
  it('is killed while its create is on the way, that chapter is found, not sent again, and purged', async () => {
    const { victim, survivor, series, catchBothAt, aliveCount } = await startPair(victimIs);
    const { id, releaseVictim, releaseSurvivor } = await catchBothAt(is.create);
    await victim.stop('SIGKILL');
    releaseVictim();
    releaseSurvivor();
    expect((await synced(survivor, id)).sync_progress).toEqual({ total: 4, completed: 4, failed: 0 });
    expect([series.published(), callsTo(is.create).length]).toEqual([range(1, 4), 4]);
    await untilCalls((call) => is.purge(call) && call.startedAt > series.rows.at(-1).at);
    await until('the list to show it silent', async () => (await aliveCount()) === 1);
  });

  it('is frozen during an upload, it loses the chapter, and creates nothing when it wakes', async () => {
    const { victim, survivor, catchBothAt, expectVictimBack } = await startPair(victimIs);
    const { id, releaseVictim, releaseSurvivor } = await catchBothAt(is.upload);
    victim.freeze();
    releaseVictim();
    releaseSurvivor();
    await synced(survivor, id);
    victim.thaw();
    await expectVictimBack();
  });
});

it('ends the transaction of a frozen worker, whose locks would hold up the fleet', async () => {
  const { proxy, victim, survivor, catchBothAt, expectVictimBack } = await startPair();
  const { id, releaseVictim, releaseSurvivor } = await catchBothAt(is.upload);
  const frozen = new Promise<void>((resolve) => {
    proxy.onSend = (text) => {
      if (!text.includes('UPDATE "manga_sync_tasks"')) return;
      proxy.onSend = () => undefined;
      victim.freeze();
      resolve();
    };
  });
  releaseVictim();
  await frozen;
  releaseSurvivor();
  await synced(survivor, id);
  victim.thaw();
  await expectVictimBack();
});

it('takes back the scan of a killed worker', async () => {
  const fleet = await createFleet(SETTINGS);
  const victim = await fleet.add('all');
  holdCalls(is.list);
  const series = fleet.upstream.addSeries({ slug: 'unscanned', chapters: [1] });
  const id = await victim.register(series.body);
  await untilCalls(is.list);
  await victim.stop('SIGKILL');
  heal();
  await synced(await fleet.add('all'), id);
  expect(series.published()).toEqual([1]);
});

it("frees a killed worker's claim even while every other slot is busy", async () => {
  const { fleet, victim, catchBothAt } = await startPair('a follower');
  await catchBothAt(is.upload);
  await victim.stop('SIGKILL');
  const claims = () => fleet.query('SELECT 1 FROM manga_sync_tasks WHERE claimed_by IS NOT NULL');
  await until('one claim to be left', async () => (await claims()).length === 1);
});

describe('a worker that is cut off', () => {
  it.each(['silence', 'refuse'])('drops its work unasked, and comes back (%s)', async (cut) => {
    const { proxy, victim, survivor, catchBothAt, expectVictimBack } = await startPair();
    const { id, releaseVictim, releaseSurvivor } = await catchBothAt(is.upload);
    const [upload] = callsTo((call) => is.upload(call) && victim.made(call));
    proxy[cut]();
    releaseSurvivor();
    await synced(survivor, id);
    await until('it to hang up on the uploader', () => upload.endedAt);
    releaseVictim();
    proxy.mend();
    await expectVictimBack();
  });

  it('does not hammer the database', async () => {
    const fleet = await createFleet();
    const proxy = await DatabaseProxy.to(fleet.env.DATABASE_URL);
    await fleet.add('worker', { DATABASE_URL: proxy.url });
    const api = await fleet.add('api');
    // The second request for a ticket follows one that got a ticket, so the worker is not waiting for a hint.
    let [requests, cutAt] = [0, 0];
    proxy.onSend = (text) => {
      if (!text.includes('move_to_active') || ++requests !== 2) return;
      proxy.refuse();
      [proxy.attempts, cutAt] = [0, performance.now()];
    };
    await api.register(fleet.upstream.addSeries({ slug: 'busy', chapters: [1] }).body);
    await until('the cut', () => cutAt);
    await sleep(2000);
    expect(proxy.attempts / ((performance.now() - cutAt) / 1000)).toBeLessThan(50);
  });
});

it('does not wait for the term of a leader that died before the clock was set back', async () => {
  const fleet = await createFleet();
  await (await fleet.add('worker')).stop('SIGKILL');
  await fleet.query('UPDATE workers SET leads_until = leads_until + 3600000');
  const heir = await fleet.add('all');
  await synced(heir, await heir.register(fleet.upstream.addSeries({ slug: 'rewound', chapters: [1] }).body));
});

it('rides out a restart of PostgreSQL, and still carries events and notices a death afterwards', async () => {
  const postgres = await startPostgres({ fsync: 'off' });
  afterTest(postgres.stop);
  const fleet = await createFleet({ ...SETTINGS, DATABASE_URL: postgres.url });
  const [api, victim] = await fleet.addTogether('api', 'worker', 'worker');
  await api.setDomain('comics.example', 0, 2);
  const events = await listenTo(api);
  const series = fleet.upstream.addSeries({ slug: 'steady', chapters: range(1, 6) });
  const release = holdCalls(is.create);
  const id = await api.register(series.body);
  await untilCalls(is.create, 2);

  await postgres.restart(async () => {
    release();
    expect((await api.call('GET', '/health/ready')).status).toBe(503);
    await until('the cause in the log', () => api.output.includes('The database check failed.'));
    expect((await api.call('GET', '/health/live')).status).toBe(200);
    expect((await api.call('GET', '/manga')).status).toBe(503);
    await sleep(SETTINGS.WORKER_LEASE_MS);
  });
  expect((await synced(api, id)).sync_progress).toEqual({ total: 6, completed: 6, failed: 0 });
  expect(series.published()).toEqual(range(1, 6));

  const releaseAll = holdCalls(is.upload);
  const next = fleet.upstream.addSeries({ slug: 'next', chapters: [11, 12] });
  const nextId = await api.register(next.body);
  await untilCalls((call) => is.upload(call) && call.body.manga_id === next.mangaId && victim.made(call));
  await victim.stop('SIGKILL');
  releaseAll();
  await synced(api, nextId);
  await until('the events', () => [11, 12].every((number) => publishedIn(events).includes(number)));
  await moment();
  expect(next.published()).toEqual([11, 12]);
});
