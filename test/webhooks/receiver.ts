import { SECOND_MS } from '../../src/common/time/clock.js';
import { Database } from '../../src/database/database.js';
import { Events } from '../../src/events/events.js';
import { serve } from '../support/http.js';
import { callsTo, until, world } from '../support/world.js';

export const ROUTE = '/webhooks/subscriptions';

/** A subscription, with a server of its own that answers with `reply`. */
export async function subscribe(app, { path = '/hook', userinfo = '', reply = { status: 204 }, ...fields }: any = {}) {
  const origin = await serve(world, 'receiver', () => reply);
  const url = origin.replace('//', `//${userinfo}`) + path;
  return { ...(await subscribeTo(app, { url, ...fields })), origin, gets: (call) => call.url.origin === origin };
}

export async function subscribeTo(app, body) {
  const { id, url, secret, warnings } = await app.ok('POST', ROUTE, body);
  const view = async () => (await app.ok('GET', ROUTE)).subscriptions.find((one) => one.id === id);
  const waitFor = (test) => until(`a subscription with ${test}`, () => view().then((one) => test(one) && one));
  const change = (changes) => app.ok('PUT', `${ROUTE}/${id}`, changes);
  return { id, url, secret, warnings, view, waitFor, change, test: () => app.ok('POST', `${ROUTE}/${id}/test`) };
}

export const emit = (app, type, data) => app.get(Database).write((tx) => app.get(Events).emit(tx, type, data));

export const trouble = (app) => emit(app, 'service.down', { service: 'the uploader', reason: 'It is.' });

/** Stores the events of these chapters in one step, as a burst. */
export function announce(app, titles = ['Salt and Crow'], numbers = [1]) {
  return app.get(Database).write(async (tx) => {
    for (const title of titles) {
      for (const chapter_number of numbers) {
        const data = { manga_id: title, series_title: title, chapter_number, chapter_title: null };
        await app.get(Events).emit(tx, 'chapter.published', data);
      }
    }
  });
}

/** Lets the time pass in which a burst is gathered. */
export async function gathered(app, receiver) {
  await app.advance(10 * SECOND_MS);
  await receiver.waitFor(({ pending }) => pending === 0);
  return callsTo(receiver.gets);
}
