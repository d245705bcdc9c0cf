import { setImmediate } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import { Database } from '../../src/database/database.js';
import { StoredValue } from '../../src/database/stored-value.js';
import { startApp, startWithUpstream } from '../support/app.js';
import { range } from '../support/upstream.js';

describe('writes', () => {
  it('lose nothing when they overlap, and one that fails takes back only its own', async () => {
    const database = (await startApp()).get(Database);
    const counter = new StoredValue<number>('test-counter');
    const committed = [];
    const add = (n) =>
      database.write(async (tx) => {
        const before = (await counter.get(tx)) ?? 0;
        await setImmediate();
        await counter.set(tx, before + 1);
        tx.afterCommit(() => committed.push(n));
        if (n % 4 === 0) throw new Error('Refused.');
      });
    await Promise.allSettled(range(1, 40).map(add));
    expect([await counter.get(database.read), committed.length]).toEqual([30, 30]);
  });

  it('are not seen by readers before they are committed', async () => {
    const database = (await startApp()).get(Database);
    const value = new StoredValue<string>('test-value');
    const seen = await database.write((tx) => value.set(tx, 'new').then(() => value.get(database.read)));
    expect([seen, await value.get(database.read)]).toEqual([undefined, 'new']);
  });

  it('keep every count right while many series sync at once', async () => {
    const { upstream, app } = await startWithUpstream();
    const all = range(1, 8).map((n) =>
      upstream.addSeries({ domain: `${n}.example`, slug: `s${n}`, chapters: range(1, 6) }),
    );
    for (const detail of await Promise.all(all.map(({ body }) => app.sync(body)))) {
      expect(detail).toMatchObject({ backend_chapter_count: 6, sync_progress: { total: 6, completed: 6 } });
    }
    for (const series of all) expect(series.published()).toEqual(range(1, 6));
  });
});

describe('settings that name the other kind of library', () => {
  const FOLDER = { UPLOADER_BASE_URL: '', BACKEND_API_URL: '' };

  it('are refused, unless SWITCH_LIBRARY is on for one start', async () => {
    const { upstream, app } = await startWithUpstream();
    const { id } = await app.sync(upstream.addSeries({ slug: 'moving', chapters: [1, 2] }).body);
    await expect(app.restart(FOLDER)).rejects.toThrow(/site library.*SWITCH_LIBRARY/);
    await app.start({ SWITCH_LIBRARY: true });
    await app.restart({ SWITCH_LIBRARY: false });
    await app.advance(7 * 3_600_000);
    expect((await app.waitForStatus(id)).backend_chapter_count).toBe(2);
    expect(app.books().map(({ number }) => number)).toEqual([1, 2]);
    await expect(app.restart(upstream.env)).rejects.toThrow(/folder library.*SWITCH_LIBRARY/);
  });

  it('are taken while there is no series', async () => {
    const { app } = await startWithUpstream();
    await app.restart(FOLDER);
    expect((await app.ok('GET', '/library/unclaimed')).folders).toEqual([]);
  });
});
