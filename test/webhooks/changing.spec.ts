import { randomUUID } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { HOUR_MS } from '../../src/common/time/clock.js';
import { startApp } from '../support/app.js';
import { serve } from '../support/http.js';
import { callsTo, failCalls, untilCalls, world } from '../support/world.js';
import { announce, emit, ROUTE, subscribe, trouble } from './receiver.js';
import { signatureOf } from './signature.js';

const addSeries = (app, title, tags = []) =>
  app.ok('POST', '/manga', {
    manga_url: `https://comics.example/manga/${title}/`,
    series_title: title,
    tags,
    auto_sync_enabled: false,
  });

describe('a filter', () => {
  it('lets through its series, those with its tags, and events of no series', async () => {
    const app = await startApp();
    const all = [await addSeries(app, 'crow', ['Weekly']), await addSeries(app, 'owl', ['weekly extra'])];
    const owl = await app.detail(all[1].id);
    const filters = [{}, { tags: ['WEEKLY'] }, { manga_ids: [owl.id.toUpperCase()] }];
    const receivers = [];
    for (const filter of [...filters, { tags: ['weekly'], manga_ids: [owl.manga_id] }]) {
      receivers.push(await subscribe(app, filter));
    }
    const unregistered = { manga_id: randomUUID(), series_title: 'stray' };
    for (const { manga_id, series_title } of [await app.detail(all[0].id), owl, unregistered]) {
      await emit(app, 'chapter.published', { manga_id, series_title, chapter_number: 1, chapter_title: null });
    }
    await trouble(app);

    for (const receiver of receivers) await receiver.waitFor(({ pending }) => pending === 0);
    const heard = receivers.map(({ gets }) => callsTo(gets).map(({ body }) => body.data.series_title ?? 'outage'));
    expect(heard.map((subjects) => subjects.sort().join(' '))).toEqual([
      'crow outage owl stray',
      'crow outage',
      'outage owl',
      'crow outage owl',
    ]);
    expect(receivers.flatMap(({ warnings }) => warnings)).toEqual([]);
    expect(await receivers[2].view()).toMatchObject({
      manga_ids: [owl.manga_id],
      series: [{ manga_id: owl.manga_id, series_title: 'owl' }],
    });
  });

  it('is warned of if nothing matches it', async () => {
    const id = randomUUID();
    const { warnings } = await subscribe(await startApp(), { tags: ['wekly'], manga_ids: [id] });
    expect(warnings).toEqual(['No series has the tag "wekly" yet.', `No registered series has the id ${id}.`]);
  });
});

describe('a change', () => {
  it('keeps what it leaves out, and is refused whole if it makes no sense', async () => {
    const app = await startApp();
    const receiver = await subscribe(app, { name: ' Phone ', events: ['job.failed'], tags: ['a'] });
    const kept = { name: 'Phone', url: receiver.url, format: 'standard', events: ['job.failed'] };
    const changed = await receiver.change({ tags: [] });
    expect([changed, changed.secret]).toMatchObject([{ ...kept, tags: [] }, undefined]);

    for (const [body, field] of [
      [{ name: 'Other', format: 'gotify' }, 'url'],
      [{ url: null }, 'url'],
      [{ events: [] }, 'events'],
      [{ name: 'two\nlines' }, 'name'],
      [{ manga_ids: ['Salt and Crow'] }, 'manga_ids'],
      [{ secret: 'mine' }, 'secret'],
    ]) {
      const { status, json } = await app.call('PUT', `${ROUTE}/${receiver.id}`, body);
      expect([status, json.field]).toEqual([400, field]);
    }
    expect(await receiver.view()).toMatchObject(kept);
    expect((await receiver.change({ name: null })).name).toBeNull();
    expect((await app.call('PUT', `${ROUTE}/unknown`, {})).status).toBe(404);
  });

  it('of the URL sends what is owed there at once, signed as before', async () => {
    const app = await startApp({ RETRY_DELAY_MS: HOUR_MS });
    const receiver = await subscribe(app, { reply: { status: 500 } });
    await announce(app);
    await receiver.waitFor(({ last_error }) => last_error);
    await receiver.change({ url: await serve(world, 'moved', () => ({ status: 204 })) });
    const [{ headers, raw }] = await untilCalls(({ service }) => service === 'moved');
    expect(headers['webhook-signature']).toBe(
      signatureOf(receiver.secret, headers['webhook-id'], headers['webhook-timestamp'], raw),
    );
  });

  it('of the URL, but not of the name, turns a disabled one on', async () => {
    const app = await startApp();
    const receiver = await subscribe(app, { reply: { status: 410 } });
    await receiver.test();
    expect((await receiver.change({ name: 'Gone' })).disabled).toBe(true);
    expect(await receiver.change({ url: `${receiver.origin}/new` })).toMatchObject({
      disabled: false,
      last_error: null,
    });
  });

  it("is not undone by the old receiver's late 410", async () => {
    const app = await startApp();
    const receiver = await subscribe(app);
    const url = await serve(world, 'moved', () => ({ status: 204 }));
    world.fault = (call) => (receiver.gets(call) ? receiver.change({ url }).then(() => ({ status: 410 })) : undefined);
    await announce(app);
    await untilCalls(({ service }) => service === 'moved');
    expect((await receiver.view()).disabled).toBe(false);
  });

  it('to `standard` gives the secret that it then signs with', async () => {
    const app = await startApp();
    const receiver = await subscribe(app, { format: 'discord' });
    const { secret } = await receiver.change({ format: 'standard' });
    await receiver.test();
    const [{ headers, raw }] = callsTo(receiver.gets);
    expect(headers['webhook-signature']).toBe(
      signatureOf(secret, headers['webhook-id'], headers['webhook-timestamp'], raw),
    );
  });
});

it('warns of a second subscription to the same URL, and makes it', async () => {
  const app = await startApp();
  const [first, other] = [await subscribe(app, { name: 'Phone' }), await subscribe(app)];
  const warnings = ['The subscription "Phone" has the same URL, so an event may arrive twice.'];
  expect((await first.change({ events: ['job.failed'] })).warnings).toEqual([]);
  const { status, data } = await app.call('POST', ROUTE, { url: first.url.replace('http', 'HTTP') });
  expect([status, data.warnings]).toEqual([201, warnings]);
  await app.ok('DELETE', `${ROUTE}/${data.id}`);
  expect((await other.change({ url: first.url })).warnings).toEqual(warnings);
});

it('keeps who made, changed and deleted a subscription, with no more of its URL than the origin', async () => {
  const app = await startApp();
  const { id, origin, change, gets, test } = await subscribe(app, { path: '/hush?token=hush', userinfo: 'hush:hush@' });
  failCalls(gets, { status: 500 });
  await test();
  await change({ name: 'Phone', url: `${origin}/hush-anew` });
  await change({ name: 'Phone' });
  const { key } = await app.ok('POST', '/keys', { name: 'deploy', role: 'admin' });
  await app.call('DELETE', `${ROUTE}/${id}`, undefined, { 'x-api-key': key });

  const { activity } = await app.ok('GET', '/activity');
  const entries = activity.filter(({ type }) => type.startsWith('subscription.'));
  expect(entries).toMatchObject([
    { type: 'subscription.deleted', actor: 'deploy', message: 'Deleted the subscription "Phone".' },
    { type: 'subscription.changed', message: 'Changed the name and url of the subscription "Phone".' },
    { type: 'subscription.created', actor: expect.any(String), data: { subscription_id: id, url: origin } },
  ]);
  expect(entries[1].data).toEqual({
    subscription_id: id,
    before: { name: null, url: origin },
    after: { name: 'Phone', url: origin },
  });
  expect(JSON.stringify(activity)).not.toMatch(/hush|whsec_/);
});
