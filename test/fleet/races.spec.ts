// Transactions that overlap, which SQLite's single writer never lets them do.
import { describe, expect, it } from '@jest/globals';
import { HOUR_MS } from '../../src/common/time/clock.js';
import { Database } from '../../src/database/database.js';
import { sql } from '../../src/database/sql.js';
import { StoredValue } from '../../src/database/stored-value.js';
import { Holds } from '../../src/limits/holds.js';
import { startApp } from '../support/app.js';
import { range } from '../support/upstream.js';

/** Gives a function that each of `count` parties calls, and that ends when all have. */
function meeting(count) {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return () => {
    if (--count === 0) open();
    return opened;
  };
}

describe('writes', () => {
  const counter = new StoredValue<number>('test-counter');
  const add = async (tx) => counter.set(tx, ((await counter.get(tx)) ?? 0) + 1);

  it('take turns with those of their scope and those of none, across processes', async () => {
    const first = await startApp();
    const databases = [first, await startApp({ DATABASE_URL: first.env.DATABASE_URL })].map((app) => app.get(Database));
    await Promise.all(range(1, 60).map((n) => databases[n % 2].write(add, n % 3 ? 'same' : undefined)));
    expect(await counter.get(databases[0].read)).toBe(60);
  });

  it('of different scopes run side by side, and are run again after a deadlock', async () => {
    const database = (await startApp({ WORKER_LEASE_MS: 60_000 })).get(Database);
    const meet = meeting(2);
    const committed = [];
    const cross = (own, other) =>
      database.write(async (tx) => {
        tx.afterCommit(() => committed.push(own));
        await meet();
        await tx.lock(other);
        await add(tx);
      }, own);
    await Promise.all([cross('a', 'b'), cross('b', 'a')]);
    expect([await counter.get(database.read), committed.sort()]).toEqual([2, ['a', 'b']]);
  });

  it('store text with a NUL or a question mark in it', async () => {
    const database = (await startApp()).get(Database);
    const text = await database.write((tx) => tx.value(sql`SELECT ${'why\0?'}::text || ${'?'}::text`));
    expect(text).toBe('why??');
  });
});

it('a probe does not shorten the pause that a 429 has begun since the probe was offered', async () => {
  const app = await startApp();
  const [database, holds] = [app.get(Database), app.get(Holds)];
  const service = { key: 'uploader', name: 'the uploader' };
  const until = Date.now() + HOUR_MS;
  await database.write((tx) => holds.place(tx, service, { kind: 'outage', reason: 'Down.' }));
  const offered = await holds.find(database.read, service);
  await database.write((tx) => holds.place(tx, service, { kind: 'throttle', reason: 'Too many.', until }), 'holds');
  await database.write((tx) => holds.takeProbes(tx, [offered], 'chapter'), 'chapters');
  expect(await holds.find(database.read, service)).toMatchObject({ kind: 'throttle', until });
});
