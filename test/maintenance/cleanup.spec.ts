import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, jest } from '@jest/globals';
import { DAY_MS, HOUR_MS } from '../../src/common/time/clock.js';
import { Settings } from '../../src/config/settings.js';
import { Database } from '../../src/database/database.js';
import { Delivery } from '../../src/events/outbox.entities.js';
import { Transaction } from '../../src/database/transaction.js';
import { Cleanup } from '../../src/maintenance/cleanup.js';
import { JobTask, SyncJob } from '../../src/sync-jobs/sync-job.entity.js';
import { ScanReport } from '../../src/sync/store/series.entity.js';
import { Spool } from '../../src/sources/spool.js';
import { Task } from '../../src/sync/store/task.entity.js';
import { batchJob, isBatch, syncJob } from '../jobs/job.js';
import { startApp, startWithSite, startWithUpstream } from '../support/app.js';
import { is, range } from '../support/upstream.js';
import { failCalls, heal, until, untilCalls } from '../support/world.js';

const SELDOM = { check_interval_minutes: 100_000 };
const count = (app, entity) => app.get(Database).read.count(entity);

function cleanAfter(app, days) {
  app.clock.advance(days * DAY_MS);
  return app.get(Cleanup).run();
}

describe('cleanup', () => {
  it('removes jobs that ended JOB_TTL_DAYS ago, with all that they left', async () => {
    const { app, upstream } = await startWithUpstream({ MAX_TASK_RETRIES: 0, BATCH_WORKER_INTERVAL_MS: 20 });
    const bodyOf = (slug, have = []) => upstream.addSeries({ slug, chapters: [1, 2], have }).body;
    const jobs = [
      await syncJob(app, bodyOf('sync')),
      await batchJob(app, bodyOf('batch')),
      await batchJob(app, bodyOf('one-by-one', [1])),
    ];
    for (const job of jobs) await job.reaches('completed');
    failCalls(is.upload, { status: 500 });
    jobs.push(await syncJob(app, bodyOf('failed')));
    await jobs.at(-1).reaches('failed');

    await cleanAfter(app, 6.9);
    for (const job of jobs) expect(await job.exists()).toBe(true);
    expect(await count(app, Task)).toBe(5);
    await cleanAfter(app, 0.2);
    for (const job of jobs) expect(await job.exists()).toBe(false);
    for (const entity of [SyncJob, JobTask, Task, ScanReport]) expect(await count(app, entity)).toBe(0);
  });

  it("keeps unfinished jobs with their progress, chapter records, and a series' failed chapters", async () => {
    const { app, upstream } = await startWithUpstream({ MAX_TASK_RETRIES: 0, MAX_CONCURRENT_SYNC_CHAPTERS: 1 });
    const [broken, slow, batch] = ['broken', 'slow', 'batch'].map((slug) =>
      upstream.addSeries({ slug, chapters: [1, 2] }),
    );
    const secondUpload = (call) => is.upload(call) && call.body.chapter_number === 2;
    failCalls(secondUpload, { status: 500 });
    const { id } = await app.sync({ ...broken.body, ...SELDOM }, 'error');
    const failedJob = await syncJob(app, broken.body);
    await failedJob.reaches('failed');
    const chapters = await app.chapters(id);
    failCalls((call) => secondUpload(call) || isBatch.scrapePoll(call), 'hang');
    const [running, polling] = [await syncJob(app, slow.body), await batchJob(app, batch.body)];
    await untilCalls((call) => secondUpload(call) && call.body.manga_id === slow.mangaId);
    await polling.reaches('scrape_polling');

    await cleanAfter(app, 30);
    expect([await failedJob.exists(), await polling.exists()]).toEqual([false, true]);
    expect((await running.get()).tasks.map(({ status }) => status)).toEqual(['completed', 'uploading']);
    expect([await app.chapters(id), await count(app, Task)]).toEqual([chapters, 3]);
    heal();
    expect((await app.ok('POST', `/manga/${id}/retry`)).retrying).toEqual([2]);
  });

  it('leaves the files of a job, which a later one finds again', async () => {
    const { app, site } = await startWithSite();
    const { url } = site.addSeries({ slug: 'salt', chapters: [1, 2] });
    await (await syncJob(app, { manga_url: url, end_chapter: 1 })).reaches('completed');
    await cleanAfter(app, 8);
    expect((await (await syncJob(app, { manga_url: url })).reaches('completed')).progress.total).toBe(1);
    expect(app.books().map(({ number }) => number)).toEqual([1, 2]);
  });

  it('removes old deliveries in small steps, and none that is still being tried', async () => {
    const app = await startApp({ JOB_TTL_DAYS: 0 });
    await app.get(Database).write(async (tx) => {
      for (const number of range(0, 1200)) {
        const expiresAt = app.clock.now() + (number === 0 ? HOUR_MS : -HOUR_MS);
        await tx.insert(Delivery, {
          listenerId: 'gone',
          eventId: `${number}`,
          event: {},
          failures: 0,
          readyAt: 0,
          expiresAt,
        });
      }
    });
    const run = jest.spyOn(Transaction.prototype, 'run');
    await cleanAfter(app, 0);
    expect(Math.max(...(await Promise.all(run.mock.results.map(({ value }) => value))))).toBeLessThanOrEqual(500);
    expect(await app.get(Database).read.find(Delivery)).toMatchObject([{ eventId: '0' }]);
  });

  it('removes archives that no task has, once nothing can be writing them', async () => {
    const { app, upstream } = await startWithUpstream({ DEFAULT_CHAPTERS_PER_MANGA: 1 });
    failCalls(is.upload, 'hang');
    await app.register(upstream.addSeries({ slug: 'held', chapters: [1] }).body);
    await untilCalls(is.upload);
    const [inUse, orphaned] = ['a', 'c'].map((digit) => digit.repeat(32));
    const { token: fresh } = await app.get(Spool).collect(1, async () => undefined);
    await app.get(Database).write(async (tx) => tx.update(Task, (await tx.find(Task))[0], { archiveToken: inUse }));
    const spool = join(app.get(Settings).dataFolder, 'spool');
    for (const name of [inUse, fresh, orphaned, 'notes']) {
      mkdirSync(join(spool, name), { recursive: true });
      if (name !== fresh) utimesSync(join(spool, name), 0, 0);
    }
    await cleanAfter(app, 0);
    expect(readdirSync(spool).sort()).toEqual([inUse, fresh, 'notes'].sort());
  });

  it('runs on its timer', async () => {
    const { app, upstream } = await startWithUpstream({ CLEANUP_INTERVAL_MS: 50, JOB_TTL_DAYS: 0.5 });
    const job = await syncJob(app, upstream.addSeries({ slug: 'done', chapters: [1] }).body);
    await job.reaches('completed');
    app.clock.advance(13 * HOUR_MS);
    await until('the job to go', async () => !(await job.exists()));
  });
});
