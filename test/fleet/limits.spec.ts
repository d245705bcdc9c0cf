import { describe, expect, it } from '@jest/globals';
import { peakConcurrency } from '../support/http.js';
import { fetches, is, range } from '../support/upstream.js';
import { callsTo, failCalls, holdCalls, moment, until, untilCalls, world } from '../support/world.js';
import { createFleet, ONE_SLOT, synced } from './fleet.js';

/** The most that `calls` can number if they are `gapMs` apart, and none was sent before `sinceMs`. */
const mostSince = (sinceMs, calls, gapMs) => Math.floor((calls.at(-1).startedAt - sinceMs) / gapMs) + 1;

describe('for the fleet as a whole', () => {
  it("a domain's concurrency and delay hold, and so does the purge interval", async () => {
    const fleet = await createFleet({ ...ONE_SLOT, CACHE_PURGE_INTERVAL_MS: 1500 });
    const [api] = await fleet.addTogether('all', 'worker', 'worker');
    await api.setDomain('narrow.example', 0, 2);
    await api.setDomain('slow.example', 700, 3);
    const release = holdCalls(is.zip);
    const narrow = fleet.upstream.addSeries({ domain: 'narrow.example', slug: 'narrow', chapters: range(1, 8) });
    const id = await api.register(narrow.body);
    await untilCalls(is.zip, 2);
    await moment();
    const releasedAt = performance.now();
    release();
    await synced(api, id);
    expect(peakConcurrency(fetches(world, 'narrow.example'))).toBe(2);

    const slow = fleet.upstream.addSeries({ domain: 'slow.example', slug: 'slow', chapters: range(1, 6) });
    const registeredAt = performance.now();
    await synced(api, await api.register(slow.body));
    expect(mostSince(registeredAt, fetches(world, 'slow.example'), 700)).toBeGreaterThanOrEqual(6);
    expect([narrow.published(), slow.published()]).toEqual([range(1, 8), range(1, 6)]);

    await untilCalls((call) => is.purge(call) && call.startedAt > slow.rows.at(-1).at);
    expect(callsTo(is.purge).length).toBeLessThanOrEqual(mostSince(releasedAt, callsTo(is.purge), 1500));
  });

  it('a key that one worker finds refused or throttled is shown so by the API', async () => {
    const fleet = await createFleet(ONE_SLOT);
    const keys = { UPLOADER_API_KEY: 'revoked,tired,sound' };
    fleet.upstream.keys.uploader = ['tired', 'sound'];
    const [api] = await Promise.all([fleet.add('api', keys), fleet.add('worker', keys)]);
    failCalls((call) => call.headers['x-api-key'] === 'tired', { status: 429, headers: { 'retry-after': '600' } });
    await synced(api, await api.register(fleet.upstream.addSeries({ slug: 'keyed', chapters: [1, 2] }).body));
    await until(
      'the API to hear',
      async () => String((await api.health()).services.uploader.keys) === 'set_aside,resting,ready',
    );
  });

  it("one worker's 429 pauses all, and a machine that joins with a slow clock does not shorten the pause", async () => {
    const fleet = await createFleet({ ...ONE_SLOT, MAX_TASK_RETRIES: 0 });
    const [api] = await fleet.addTogether('all', 'worker');
    failCalls(is.pages, { status: 429, headers: { 'retry-after': '600' } }, 1);
    const id = await api.register(fleet.upstream.addSeries({ slug: 'limited', chapters: range(1, 4) }).body);
    const throttles = () => fleet.query(`SELECT until FROM holds WHERE kind = 'throttle'`);
    await until('the pause', async () => (await throttles()).length === 1);
    const before = await throttles();

    const anHourBehind = '--import=data:text/javascript,Date.now=(now=>()=>now()-3600000)(Date.now)';
    const late = await fleet.add('api', { NODE_OPTIONS: anHourBehind });
    await moment();
    expect([await throttles(), callsTo(is.pages).length]).toEqual([before, 1]);
    expect((await late.detail(id)).waiting_for).toBeTruthy();
    expect(late.output).toMatch(/clock is .* s off PostgreSQL's/);
  });

  it('an outage is announced once, and its end too', async () => {
    const fleet = await createFleet({ CIRCUIT_BREAKER_THRESHOLD: 2, CIRCUIT_BREAKER_RESET_MS: 300 });
    const [api] = await fleet.addTogether('all', 'worker');
    const logged = (text) => fleet.members.flatMap(({ output }) => output.match(new RegExp(text, 'g')) ?? []).length;
    failCalls(is.upload, { status: 502 });
    const series = fleet.upstream.addSeries({ slug: 'down', chapters: range(1, 6) });
    const id = await api.register(series.body);
    await until('the outage', () => logged('Work waits') > 0);
    await untilCalls(is.upload, callsTo(is.upload).length + 7);
    expect(logged('Work waits')).toBe(1);
    failCalls(is.upload, undefined);
    await synced(api, id);
    expect([series.published(), logged('Work goes on')]).toEqual([range(1, 6), 1]);
  });

  it('a night that has come is run once, and its counts add up', async () => {
    const fleet = await createFleet({ MIDNIGHT_SYNC_CRON: '0 0 29 2 *', MIDNIGHT_SYNC_RATE_LIMIT: 0 });
    const api = await fleet.add('all');
    for (const n of range(1, 6)) {
      await synced(api, await api.register(fleet.upstream.addSeries(ownDomain(n, [1])).body));
    }
    await api.stop();
    await fleet.query(
      `UPDATE stored_values SET value = jsonb_set(value::jsonb, '{at}', '1')::text WHERE name = 'nightly_next'`,
    );
    const listsBefore = callsTo(is.list).length;

    await Promise.all([api.start(), fleet.addTogether('worker', 'worker')]);
    const lastRun = async () => (await api.ok('GET', '/nightly-sync')).last_run;
    await until('the run to end', async () => (await lastRun())?.ended_at);
    await moment();
    expect(await lastRun()).toMatchObject({ total: 6, completed: 6, failed: 0, not_reached: 0 });
    expect(callsTo(is.list)).toHaveLength(2 * listsBefore);
  });
});

it('ends the round of two last chapters that end together on different workers', async () => {
  const fleet = await createFleet(ONE_SLOT);
  const [api] = await fleet.addTogether('all', 'worker');
  for (const n of range(1, 8)) {
    await api.setDomain(`${n}.example`, 0, 2);
    const series = fleet.upstream.addSeries(ownDomain(n, [1, 2]));
    const release = holdCalls(is.create);
    const id = await api.register(series.body);
    await untilCalls(is.create, 2 * n);
    release();
    expect(await synced(api, id)).toMatchObject({ backend_chapter_count: 2, sync_progress: { completed: 2 } });
  }
});

it('issues no tickets for a backlog that has to wait, and lets other domains pass it', async () => {
  const fleet = await createFleet({ PENDING_AGE_SECONDS: 1, PROCESSOR_INTERVAL_MS: 50 });
  const api = await fleet.add('all');
  await api.setDomain('comics.example', 3_600_000, 3);
  const backlog = fleet.upstream.addSeries({ slug: 'backlog', chapters: range(1, 300) });
  await api.register(backlog.body);
  await synced(api, await api.register(fleet.upstream.addSeries(ownDomain(1, [1, 2])).body));
  await until('the first chapter', () => backlog.rows.length === 1);

  const issued = () => fleet.query(`SELECT COUNT(*)::int FROM bullmq.event WHERE event = 'added'`);
  await until('an empty queue', async () => (await fleet.query('SELECT 1 FROM bullmq.job')).length === 0);
  await moment();
  const before = await issued();
  for (let times = 0; times < 6; times++) await moment();
  expect([await issued(), backlog.published()]).toEqual([before, [1]]);
  expect(before[0].count).toBeLessThan(50);
});

it('with SKIP_QUEUE_ENQUEUE, starts a scan and its chapters only when each is PENDING_AGE_SECONDS old', async () => {
  const fleet = await createFleet({ SKIP_QUEUE_ENQUEUE: true, PENDING_AGE_SECONDS: 1.5 });
  const [api] = await fleet.addTogether('api', 'worker');
  const series = fleet.upstream.addSeries({ slug: 'aged', chapters: [1, 2] });
  const registeredAt = performance.now();
  await synced(api, await api.register(series.body));
  const [[list], [pages]] = [callsTo(is.list), callsTo(is.pages)];
  expect(Math.min(list.startedAt - registeredAt, pages.startedAt - list.startedAt)).toBeGreaterThan(1400);
  expect(series.published()).toEqual([1, 2]);
});

function ownDomain(n, chapters) {
  return { domain: `${n}.example`, slug: `s${n}`, chapters };
}
