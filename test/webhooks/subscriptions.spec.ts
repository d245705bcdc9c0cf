import { describe, expect, it } from '@jest/globals';
import { notLinkLocal } from '../../src/common/http/public-addresses.js';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../src/common/time/clock.js';
import { Database } from '../../src/database/database.js';
import { Delivery, ListenerState } from '../../src/events/outbox.entities.js';
import { syncJob } from '../jobs/job.js';
import { startApp, startWithUpstream } from '../support/app.js';
import { startProcess } from '../support/process.js';
import { untilAtRest } from '../support/rest.js';
import { is, range, startUpstream } from '../support/upstream.js';
import { callsTo, failCalls, heal, holdCalls, until, untilCalls, world } from '../support/world.js';
import { announce, gathered, ROUTE, subscribe, trouble } from './receiver.js';
import { signatureOf } from './signature.js';

/** The fields that the OpenAPI document promises for an event's `data`. */
function documentedFields(document, type) {
  const resolve = ({ $ref }) => document.components.schemas[$ref.split('/').pop()];
  const { post } = document.paths[ROUTE].post.callbacks.event['{$request.body#/url}'];
  const events = post.requestBody.content['application/json'].schema.oneOf.map(resolve);
  return resolve(events.find(({ properties }) => properties.type.enum[0] === type).properties.data).required;
}

describe('a subscription', () => {
  it('is refused, by the name of the field, if it makes no sense', async () => {
    const app = await startApp();
    const url = 'https://hooks.example/manga';
    for (const [body, named] of [
      [{}, 'url'],
      [{ url: 'ftp://hooks.example/' }, 'url'],
      [{ url: 'hooks.example/manga' }, 'url'],
      [{ url: 'https://ntfy.example/', format: 'ntfy' }, 'url'],
      [{ url, events: ['chapter.eaten'] }, 'events'],
      [{ url, events: ['progress'] }, 'events'],
      [{ url, events: [] }, 'events'],
      [{ url, format: 'fax' }, 'format'],
    ]) {
      const { status, json } = await app.call('POST', ROUTE, body);
      expect([status, json.error]).toEqual([400, expect.stringContaining(named)]);
    }
    expect((await app.call('POST', `${ROUTE}/unknown/test`)).status).toBe(404);
  });

  it.each(['viewer', 'editor'])('shows the role %s only its origin, whatever the receiver echoes', async (role) => {
    const app = await startApp();
    const receiver = await subscribe(app, { path: '/hush-path?token=hush-token', userinfo: 'hush-user:hush-word@' });
    const { key } = await app.ok('POST', '/keys', { name: role, role });
    const echo = { headers: { location: '/hush-path' }, json: { error: 'hush-token', description: 'hush-token' } };
    for (const status of [302, 401, 500]) {
      failCalls(receiver.gets, { status, ...echo }, 1);
      await receiver.test();
      const { json } = await app.call('GET', ROUTE, undefined, { 'x-api-key': key });
      expect(json.data.subscriptions).toMatchObject([
        { url: receiver.origin, last_error: expect.stringContaining(`${status}`) },
      ]);
      expect(JSON.stringify(json)).not.toContain('hush');
    }
    expect((await receiver.view()).url).toContain('hush-token');
  });

  it('gets the types that it asked for, as they are documented', async () => {
    const { app, upstream } = await startWithUpstream({ MAX_TASK_RETRIES: 0 });
    const [all, some] = [await subscribe(app), await subscribe(app, { events: ['job.failed'] })];
    const series = upstream.addSeries({ slug: 'told', chapters: [1] });
    failCalls(is.upload, { status: 500 });
    const job = await syncJob(app, series.body);
    await job.reaches('failed');
    const { id } = await app.sync(series.body, 'error');
    heal();
    await app.rescan(id);
    await job.retry();
    await job.reaches('completed');

    for (const one of [all, some]) await one.waitFor(({ pending }) => pending === 0);
    const types = callsTo(all.gets).map(({ body }) => body.type);
    expect(types.sort()).toEqual([
      'chapter.published',
      'job.completed',
      'job.failed',
      'series.failed',
      'series.recovered',
    ]);
    const document = (await app.call('GET', '/docs-json')).json;
    for (const { body } of callsTo(all.gets)) {
      expect(Object.keys(body.data).sort()).toEqual(documentedFields(document, body.type).sort());
    }
    expect(callsTo(some.gets).map(({ body }) => body.data)).toEqual([
      {
        job_id: job.id,
        kind: 'sync',
        manga_id: series.mangaId,
        series_title: 'told',
        error: expect.stringMatching(/500/),
      },
    ]);
  });

  it('gets signed deliveries, repeated until they arrive, across kill -9', async () => {
    const upstream = await startUpstream(world);
    const server = await startProcess(upstream.env);
    const receiver = await subscribe(server, { path: '/private-path' });
    expect(JSON.stringify(await receiver.view())).not.toContain(receiver.secret);
    failCalls(receiver.gets, { status: 500 });
    const series = upstream.addSeries({ slug: 'announced', chapters: [7] });
    await server.sync(series.body);
    const [first] = await untilCalls(receiver.gets, 2);
    await server.stop('SIGKILL');
    expect(server.output).toMatch(/delivery.*failed/);
    expect(server.output).not.toContain('private-path');
    heal();
    await server.start();

    const [{ headers, raw, body }] = await untilCalls((call) => receiver.gets(call) && call.status === 204);
    expect(body).toMatchObject({
      type: 'chapter.published',
      data: { manga_id: series.mangaId, series_title: 'announced', chapter_number: 7 },
    });
    expect([headers['webhook-id'], raw]).toEqual([first.headers['webhook-id'], first.raw]);
    expect(headers['webhook-signature']).toBe(
      signatureOf(receiver.secret, headers['webhook-id'], headers['webhook-timestamp'], raw),
    );
    expect(await receiver.waitFor(({ pending }) => pending === 0)).toMatchObject({
      last_delivery: { type: 'chapter.published', succeeded: true },
      last_error: null,
    });
  });

  it('is owed nothing once it is removed', async () => {
    const app = await startApp({ RETRY_DELAY_MS: HOUR_MS });
    const receiver = await subscribe(app);
    failCalls(receiver.gets, { status: 500 });
    await announce(app);
    await receiver.waitFor(({ last_error }) => last_error);
    await app.ok('DELETE', `${ROUTE}/${receiver.id}`);
    await announce(app);
    const { read } = app.get(Database);
    expect([await receiver.view(), await read.count(Delivery), await read.count(ListenerState)]).toEqual([
      undefined,
      0,
      0,
    ]);
  });

  it('gets no more of a burst once it is removed', async () => {
    const app = await startApp();
    const receiver = await subscribe(app);
    const release = holdCalls(receiver.gets);
    await announce(app, ['burst'], range(1, 5));
    await untilCalls(receiver.gets);
    await app.ok('DELETE', `${ROUTE}/${receiver.id}`);
    release();
    await untilAtRest();
    expect(callsTo(receiver.gets)).toHaveLength(1);
    expect(await app.get(Database).read.count(ListenerState)).toBe(0);
  });
});

describe('a receiver in trouble', () => {
  it('is sent again only that event of a burst which it refused', async () => {
    const app = await startApp();
    const receiver = await subscribe(app);
    failCalls((call) => receiver.gets(call) && call.body.data.chapter_number === 120, { status: 500 }, 1);
    await announce(app, ['burst'], range(1, 150));
    expect(await receiver.waitFor(({ pending }) => pending === 0)).toMatchObject({ last_error: null });
    const numbers = callsTo(receiver.gets).map(({ body }) => body.data.chapter_number);
    expect(numbers.sort((a, b) => a - b)).toEqual([...range(1, 120), ...range(120, 150)]);
  });

  it('delays no other, and no chapter', async () => {
    const { app, upstream } = await startWithUpstream({ FETCH_TIMEOUT_MS: HOUR_MS });
    const [dead, alive] = [await subscribe(app), await subscribe(app)];
    failCalls(dead.gets, 'hang');
    await app.sync(upstream.addSeries({ slug: 'told', chapters: range(1, 3) }).body);
    await untilCalls(alive.gets, 3);
    expect([(await untilCalls(dead.gets)).length, (await dead.view()).pending]).toEqual([1, 3]);
  });

  it('is tried after RETRY_DELAY_MS, then ever less often, for a day', async () => {
    const app = await startApp({ RETRY_DELAY_MS: 10 * MINUTE_MS });
    const receiver = await subscribe(app);
    failCalls(receiver.gets, { status: 500 });
    await announce(app);
    for (const [index, minutes] of [10, 20, 40, 60].entries()) {
      await until(
        'the failure to be stored',
        async () => (await app.get(Database).read.find(Delivery))[0].failures === index + 1,
      );
      await app.advance((minutes - 1) * MINUTE_MS);
      await untilAtRest();
      expect(callsTo(receiver.gets)).toHaveLength(index + 1);
      await app.advance(MINUTE_MS);
    }
    await until('the fifth failure', async () => (await app.get(Database).read.find(Delivery))[0].failures === 5);
    await app.advance(DAY_MS);
    expect((await receiver.waitFor(({ pending }) => pending === 0)).last_error).toBe('The receiver answered 500.');
  });

  it.each([
    { name: 'Retry-After', reply: { status: 429, headers: { 'retry-after': '600' } } },
    { name: "Discord's retry_after", reply: { status: 429, json: { retry_after: 600.5 } } },
  ])('is left alone for as long as $name says', async ({ reply }) => {
    const app = await startApp();
    const receiver = await subscribe(app);
    failCalls(receiver.gets, reply, 1);
    await announce(app);
    await receiver.waitFor(({ last_error }) => last_error);
    await app.advance(9 * MINUTE_MS);
    await untilAtRest();
    expect(callsTo(receiver.gets)).toHaveLength(1);
    await app.advance(2 * MINUTE_MS);
    await receiver.waitFor(({ pending }) => pending === 0);
  });

  it('has no redirect followed, and none of its words kept', async () => {
    const app = await startApp();
    const receiver = await subscribe(app);
    for (const status of [301, 307, 400]) {
      failCalls(
        receiver.gets,
        { status, headers: { location: `${receiver.origin}/confidential` }, json: { error: 'confidential' } },
        1,
      );
      expect(await receiver.test()).toMatchObject({
        succeeded: false,
        error: expect.stringContaining(`answered ${status}`),
      });
      expect(JSON.stringify(await receiver.view())).not.toContain('confidential');
    }
    expect(world.calls.map(({ path }) => path)).toEqual(['/hook', '/hook', '/hook']);
  });

  it('is switched off by a 410, and on by a test that arrives', async () => {
    const app = await startApp({ RETRY_DELAY_MS: HOUR_MS });
    const receiver = await subscribe(app);
    failCalls(receiver.gets, { status: 410 }, 1);
    await announce(app, ['refused']);
    await receiver.waitFor(({ disabled, pending }) => disabled && pending === 0);
    await announce(app, ['unheard']);
    expect((await receiver.test()).succeeded).toBe(true);
    await announce(app, ['heard']);
    const calls = await untilCalls(receiver.gets, 3);
    expect(calls.map(({ body }) => body.data.series_title ?? body.type)).toEqual([
      'refused',
      'subscription.test',
      'heard',
    ]);
  });

  it.each([
    { address: '169.254.10.20', isAllowed: false },
    { address: '::ffff:169.254.10.20', isAllowed: false },
    { address: 'fe80::1', isAllowed: false },
    { address: '192.168.1.20', isAllowed: true },
    { address: '127.0.0.1', isAllowed: true },
  ])('may be at $address: $isAllowed', ({ address, isAllowed }) => {
    expect(notLinkLocal('hooks.example', address) === null).toBe(isAllowed);
  });
});

describe('a message for people', () => {
  it('tells Discord of a burst at once, with titles that mention nobody and format nothing', async () => {
    const app = await startApp();
    const receiver = await subscribe(app, { format: 'discord', path: '/api/webhooks/1/token?thread_id=5' });
    await announce(app, ['Salt and Crow', '# *Hello* @everyone [x](y)'], range(1, 200));
    const [{ query, body }, ...others] = await gathered(app, receiver);
    expect([Object.fromEntries(query), body.allowed_mentions, others]).toEqual([
      { thread_id: '5', wait: 'true' },
      { parse: [] },
      [],
    ]);
    expect(body.content.split('\n').sort()).toEqual([
      'Salt and Crow: chapters 1–200',
      String.raw`\# \*Hello\* @everyone \[x\](y): chapters 1–200`,
    ]);
  });

  it("goes to an ntfy server's root, with the topic and the URL's credentials", async () => {
    const app = await startApp();
    const receiver = await subscribe(app, { format: 'ntfy', path: '/ntfy/manga', userinfo: 'ann:p%40ss@' });
    await announce(app);
    expect(await gathered(app, receiver)).toMatchObject([
      {
        path: '/ntfy/',
        headers: { authorization: `Basic ${btoa('ann:p@ss')}` },
        body: { topic: 'manga', message: 'Salt and Crow: chapter 1', priority: 3 },
      },
    ]);
  });

  it("stays within each service's size limit", async () => {
    const app = await startApp();
    const [discord, ntfy] = [await subscribe(app, { format: 'discord' }), await subscribe(app, { format: 'ntfy' })];
    await announce(
      app,
      range(1, 100).map((number) => `${number} ${'塩*"'.repeat(40)}`),
    );
    const [[{ body }], [call]] = [await gathered(app, discord), await gathered(app, ntfy)];
    for (const text of [body.content, call.body.message]) expect(text).toMatch(/… and \d+ more\.$/);
    expect(body.content.length).toBeLessThanOrEqual(2000);
    expect(Buffer.byteLength(call.body.message)).toBeLessThanOrEqual(4096);
    expect(Buffer.byteLength(call.raw)).toBeLessThanOrEqual(8192);
  });

  it('tells of an outage once, however many series meet it, and of its end', async () => {
    const { app, upstream } = await startWithUpstream({
      CIRCUIT_BREAKER_THRESHOLD: 3,
      CIRCUIT_BREAKER_RESET_MS: 30 * SECOND_MS,
    });
    const [ntfy, standard] = [
      await subscribe(app, { format: 'ntfy' }),
      await subscribe(app, { events: ['service.down'] }),
    ];
    failCalls((call) => call.service === 'backend', { status: 503 });
    const manga = range(1, 8).map(
      (number) => upstream.addSeries({ slug: `s${number}`, chapters: [1], have: [1] }).body,
    );
    await app.ok('POST', '/manga/bulk', { manga });
    await untilCalls(standard.gets);
    expect((await gathered(app, ntfy)).map(({ body }) => [body.message, body.priority])).toEqual([
      ['The backend is down, and work waits. The backend answered 503.', 4],
    ]);

    heal();
    await app.advance(31 * SECOND_MS);
    await ntfy.waitFor(({ pending }) => pending > 0);
    expect((await gathered(app, ntfy))[1].body.message).toMatch(/^The backend is back\./);
    expect(callsTo(standard.gets)).toHaveLength(1);
  });
});

describe('a backlog of good news', () => {
  it('lets trouble go first', async () => {
    const app = await startApp();
    const receiver = await subscribe(app);
    failCalls(receiver.gets, { status: 503, headers: { 'retry-after': '60' } }, 1);
    await announce(app, undefined, range(1, 300));
    await receiver.waitFor(({ last_error }) => last_error);
    await trouble(app);
    await app.advance(2 * MINUTE_MS);
    expect((await untilCalls(receiver.gets, 2))[1].body.type).toBe('service.down');
  });

  it('gets digests ever further apart, which trouble does not wait for', async () => {
    const app = await startApp();
    const receiver = await subscribe(app, { format: 'ntfy' });
    for (const number of range(1, 120)) {
      await announce(app, undefined, [number]);
      await app.advance(30 * SECOND_MS);
      await receiver.view();
    }
    const inAnHour = callsTo(receiver.gets).length;
    expect([inAnHour > 4, inAnHour < 14]).toEqual([true, true]);
    await trouble(app);
    await app.advance(10 * SECOND_MS);
    await untilCalls((call) => receiver.gets(call) && call.raw.includes('is down'));
  });
});
