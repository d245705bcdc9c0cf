import { expect, it } from '@jest/globals';
import { Database } from '../../src/database/database.js';
import { WriteScope } from '../../src/database/write-scope.js';
import { SyncService } from '../../src/sync/index.js';
import { Lane, Task } from '../../src/sync/store/task.entity.js';
import { taskRepository } from '../../src/sync/store/task.repository.js';
import { startWithUpstream } from '../support/app.js';

async function startWithWaitingChapters() {
  const { app, upstream } = await startWithUpstream({ START_PAUSED: true });
  const { id, manga_id: mangaId } = await app.sync(
    upstream.addSeries({ slug: 'crow', chapters: [1, 2] }).body,
    'syncing',
  );
  const database = app.get(Database);
  const write = (work) => database.write(work, WriteScope.series(mangaId));
  return { app, id, mangaId, write, lanes: () => database.read.find(Lane), tasks: await database.read.find(Task) };
}

it('derives the status and the lanes from a change to tasks, with no call that asks for it', async () => {
  const { app, id, write, lanes, tasks } = await startWithWaitingChapters();
  await write((tx) => taskRepository.change(tx, tasks[0], { status: 'failed', error: 'Gone.' }));
  await write((tx) => taskRepository.change(tx, tasks[1], { domain: 'other.example' }));
  expect(await app.detail(id)).toMatchObject({ status: 'syncing', sync_progress: { total: 2, failed: 1 } });
  expect(await lanes()).toMatchObject([{ domain: 'other.example' }]);

  await write(async (tx) => taskRepository.remove(tx, await taskRepository.byId(tx, tasks[1].id)));
  expect([(await app.detail(id)).status, await lanes()]).toEqual(['error', []]);
});

it('settles nothing of a write that fails', async () => {
  const { app, id, write, lanes, tasks } = await startWithWaitingChapters();
  const failing = write(async (tx) => {
    for (const task of tasks) await taskRepository.remove(tx, task);
    throw new Error('Changed my mind.');
  });
  await expect(failing).rejects.toThrow('Changed my mind.');
  expect([(await app.detail(id)).status, (await lanes()).length]).toEqual(['syncing', 1]);
});

it("leaves the caller's objects as they were", async () => {
  const { app, id, tasks } = await startWithWaitingChapters();
  const sync = app.get(SyncService);
  await sync.withSeries(id, async (tx, series) => {
    await sync.retryTasks(tx, tasks.map(Object.freeze));
    await sync.changeSeries(tx, Object.freeze(series), { priority: 5, blocked: true });
  });
  expect(await app.detail(id)).toMatchObject({ priority: 5, blocked: true, status: 'idle' });
});
