import { describe, expect, it } from '@jest/globals';
import { HOUR_MS, MINUTE_MS } from '../../src/common/time/clock.js';
import { Database } from '../../src/database/database.js';
import { BatchJob } from '../../src/jobs/batch-job.entity.js';
import { startWithSite, startWithUpstream } from '../support/app.js';
import { startProcess } from '../support/process.js';
import { untilAtRest } from '../support/rest.js';
import { is, range, startUpstream } from '../support/upstream.js';
import { callsTo, failCalls, heal, holdCalls, until, untilCalls, world } from '../support/world.js';
import { batchJob, isBatch, syncJob } from './job.js';

const QUICK_POLLS = { BATCH_WORKER_INTERVAL_MS: 20 };
const STILL_RUNNING = { json: { status: 'processing', progress: 50, data: { status: 'processing', progress: 50 } } };
const listsLibrary = (call) => call.service === 'backend' && call.path.endsWith('/list');
const starts = () => [isBatch.scrape, isBatch.upload].map((kind) => callsTo(kind).length);
const untilNoJobIsStored = (app) =>
  until('the job to go', async () => !(await app.get(Database).read.exists(BatchJob)));

async function start(settings = {}, shape = {}) {
  const { upstream, app } = await startWithUpstream({ ...QUICK_POLLS, ...settings });
  return { upstream, app, series: upstream.addSeries({ slug: 'batch', chapters: range(1, 5), ...shape }) };
}

describe('a batch job', () => {
  it('scrapes, uploads and purges, and the series learns of its chapters', async () => {
    const { app, series } = await start();
    const id = await app.register({ ...series.body, start_chapter: 9 });
    await app.waitForStatus(id);
    failCalls(isBatch.uploadPoll, STILL_RUNNING);
    const fields = { start_chapter: 2, end_chapter: 4, default_release_date: '2026-01-31' };
    const job = await batchJob(app, { ...series.body, ...fields });
    await job.waitFor(({ status, progress_pct }) => status === 'upload_polling' && progress_pct === 75);
    expect(callsTo(is.purge)).toEqual([]);
    heal();

    const { zip_url, progress_pct } = await job.reaches('completed');
    expect([progress_pct, series.published()]).toEqual([100, [2, 3, 4]]);
    expect([...callsTo(isBatch.scrape), ...callsTo(isBatch.upload)].map(({ body }) => body)).toEqual([
      { mangaUrl: series.url, mangaId: series.mangaId, startChapter: 2, endChapter: 4, async: true },
      { zip_url, manga_id: series.mangaId, series_title: 'batch', default_release_date: '2026-01-31' },
    ]);
    await untilCalls(is.purge);
    await app.waitFor(id, ({ backend_chapter_count }) => backend_chapter_count === 3);
    expect((await app.ok('GET', '/jobs?status=completed')).jobs).toMatchObject([{ id: job.id }]);
    expect((await app.call('POST', `${job.path}/retry`)).status).toBe(400);
  });

  it('resumes its polls after kill -9, and never repeats an upload that the crash left in doubt', async () => {
    const upstream = await startUpstream(world);
    const server = await startProcess({ ...upstream.env, ...QUICK_POLLS });
    const [polled, doubtful] = ['polled', 'doubtful'].map((slug) => upstream.addSeries({ slug, chapters: [1, 2] }));
    failCalls(isBatch.upload, 'hang');
    const doubtfulJob = await batchJob(server, doubtful.body);
    await untilCalls(isBatch.upload);
    failCalls(isBatch.scrapePoll, STILL_RUNNING);
    const polledJob = await batchJob(server, polled.body);
    await polledJob.reaches('scrape_polling');
    await server.stop('SIGKILL');
    heal();
    await server.start();

    await polledJob.reaches('completed');
    expect((await doubtfulJob.reaches('failed')).error).toMatch(/not known whether the upload started/);
    expect([polled.published(), starts()]).toEqual([
      [1, 2],
      [2, 2],
    ]);
  });

  it.each([
    { setting: 'MAX_CONCURRENT_SCRAPE', begin: isBatch.scrape, poll: isBatch.scrapePoll, waiting: 'pending' },
    { setting: 'MAX_CONCURRENT_UPLOAD', begin: isBatch.upload, poll: isBatch.uploadPoll, waiting: 'scrape_completed' },
  ])('waits for a place within $setting, by priority, then age', async ({ setting, begin, poll, waiting }) => {
    const { app, upstream } = await start({ [setting]: 1 });
    failCalls(poll, STILL_RUNNING);
    const [jobs, slugs] = [[], {}];
    for (const [slug, priority] of Object.entries({ first: 0, older: 0, newer: 0, urgent: 5 })) {
      const series = upstream.addSeries({ slug, chapters: [1] });
      slugs[series.mangaId] = slug;
      jobs.push(await batchJob(app, { ...series.body, priority }));
      await (slug === 'first' ? untilCalls(poll) : jobs.at(-1).reaches(waiting));
      app.clock.advance(10);
    }
    await untilAtRest();
    expect(callsTo(begin)).toHaveLength(1);
    heal();
    for (const job of jobs) await job.reaches('completed');
    const order = callsTo(begin).map(({ body }) => slugs[body.mangaId ?? body.manga_id]);
    expect(order).toEqual(['first', 'urgent', 'older', 'newer']);
  });

  it('is polled on the scraper host that started it', async () => {
    const { app, upstream } = await startWithUpstream(async (services) => ({
      ...QUICK_POLLS,
      SCRAPER_BASE_URL: `${services.env.SCRAPER_BASE_URL},${await services.startScraperHost('second')}`,
    }));
    failCalls(isBatch.scrapePoll, STILL_RUNNING, 3);
    for (const slug of ['one', 'two']) {
      await (await batchJob(app, upstream.addSeries({ slug, chapters: [1] }).body)).reaches('completed');
    }
    const hosts = (kind) => callsTo(kind).map(({ service }) => service);
    const [one, two] = hosts(isBatch.scrape);
    expect(one).not.toBe(two);
    expect(hosts(isBatch.scrapePoll)).toEqual([one, one, one, one, two]);
  });

  it('waits, and says why, while publishing is paused or its domain is off, and follows a move', async () => {
    const { app, upstream, series } = await start({ START_PAUSED: true });
    const moved = upstream.addSeries({
      domain: 'moved.example',
      slug: 'batch',
      chapters: [7],
      mangaId: series.mangaId,
    });
    const job = await batchJob(app, series.body);
    await job.waitFor(({ progress_message }) => /paused/.test(progress_message));
    await app.setDomain('comics.example', 0, 3, { is_active: false });
    await app.ok('POST', '/resume');
    await job.waitFor(({ progress_message }) => progress_message === 'comics.example is switched off.');
    expect(world.calls).toEqual([]);

    await app.setDomain('moved.example', 0, 3);
    await app.ok('PUT', '/manga/update-domain', { old_domain: 'comics.example', new_domain: 'moved.example' });
    expect((await job.reaches('completed')).manga_url).toBe(moved.url);
    expect(series.published()).toEqual([7]);
  });
});

describe('no chapter is doubled', () => {
  it.each([
    { name: 'the library has some of the range', have: [3], published: [2, 3, 4] },
    { name: 'some of it is ignored', options: { ignored_chapters: [3] }, published: [2, 4] },
    { name: 'the scraper has no batch call', absent: isBatch.scrape, published: [2, 3, 4] },
    { name: 'the uploader has no batch call', absent: isBatch.upload, published: [2, 3, 4] },
  ])('when $name, since chapters then go one by one', async ({ have, options, absent, published }) => {
    const { app, series } = await start({}, { have });
    await app.register({ ...series.body, auto_sync_enabled: false, ...options });
    if (absent) failCalls(absent, { status: 404 });
    const job = await batchJob(app, { ...series.body, start_chapter: 2, end_chapter: 4 });
    expect(await job.reaches('completed')).toMatchObject({
      progress_pct: 100,
      progress_message: expect.stringMatching(/one by one/),
    });
    expect([series.published(), callsTo(isBatch.uploadPoll)]).toEqual([published, []]);
    expect((await app.ok('GET', '/sync-jobs')).total).toBe(0);
  });

  it('when it arrives during the scrape', async () => {
    const { app, series } = await start();
    failCalls(isBatch.scrapePoll, STILL_RUNNING);
    const job = await batchJob(app, series.body);
    await job.reaches('scrape_polling');
    await (await syncJob(app, { ...series.body, end_chapter: 1 })).reaches('completed');
    heal();
    await job.reaches('completed');
    expect([series.published(), starts()]).toEqual([range(1, 5), [1, 0]]);
  });

  it('when it is in flight as the upload is due', async () => {
    const { app, series } = await start();
    const release = holdCalls(is.upload);
    const single = await syncJob(app, { ...series.body, end_chapter: 1 });
    await untilCalls(is.upload);
    const job = await batchJob(app, series.body);
    await job.waitFor(({ progress_message }) => /Waiting for other work/.test(progress_message));
    release();
    for (const one of [single, job]) await one.reaches('completed');
    expect([series.published(), starts()]).toEqual([range(1, 5), [1, 0]]);
  });

  it('when it is being fetched as the upload is due', async () => {
    const { app, series } = await start();
    const release = holdCalls(is.zip);
    const single = await syncJob(app, { ...series.body, end_chapter: 1 });
    await untilCalls(is.zip);
    const job = await batchJob(app, series.body);
    await job.waitFor(({ progress_message }) => /Waiting for other work/.test(progress_message));
    release();
    for (const one of [single, job]) await one.reaches('completed');
    expect(series.published()).toEqual(range(1, 5));
  });

  it('by auto-sync or a second batch, which wait until the upload has ended', async () => {
    const { app, series } = await start();
    failCalls(isBatch.uploadPoll, STILL_RUNNING);
    const first = await batchJob(app, { ...series.body, end_chapter: 3 });
    await first.reaches('upload_polling');
    const second = await batchJob(app, { ...series.body, start_chapter: 3 });
    const id = await app.register(series.body);
    await app.waitFor(id, ({ waiting_for }) => waiting_for === 'A batch job is uploading to this series.');
    await second.waitFor(({ progress_message }) => /Waiting for other work/.test(progress_message));
    expect(callsTo(is.pages)).toEqual([]);
    heal();
    await second.reaches('completed');
    await app.waitForStatus(id);
    expect([series.published(), callsTo(isBatch.upload).length]).toEqual([range(1, 5), 1]);
  });

  it.each([
    { name: 'a lost reply', fault: 'lose-reply' },
    { name: 'a 500', fault: { status: 500 } },
    { name: 'a reply with no id', fault: { json: {} } },
  ])('after $name to the upload, which fails the job and holds the series a while', async ({ fault }) => {
    const { app, series } = await start({ UPLOAD_TIMEOUT_MS: HOUR_MS });
    failCalls(isBatch.upload, fault, 1);
    const job = await batchJob(app, series.body);
    expect((await job.reaches('failed')).error).toMatch(/not known whether the upload started/);
    await job.remove();
    const id = await app.register(series.body);
    await app.waitFor(id, ({ waiting_for }) => /may still be running/.test(waiting_for));
    await app.advance(HOUR_MS);
    await app.waitForStatus(id);
    expect([series.published(), starts()]).toEqual([range(1, 5), [1, 1]]);
  });

  it('by the retry of an upload that did take effect', async () => {
    const { app, series } = await start();
    failCalls(isBatch.upload, 'lose-reply', 1);
    const job = await batchJob(app, series.body);
    await job.reaches('failed');
    series.rows.push(...[1, 2].map((chapter_number) => ({ chapter_id: `id-${chapter_number}`, chapter_number })));
    await job.retry();
    await job.reaches('completed');
    expect([series.published(), starts()]).toEqual([range(1, 5), [1, 1]]);
  });
});

describe('a failure', () => {
  it('takes ten poll errors in a row', async () => {
    const { app, series } = await start();
    let polls = 0;
    world.fault = (call) => (isBatch.scrapePoll(call) ? (++polls === 10 ? STILL_RUNNING : { status: 500 }) : undefined);
    const job = await batchJob(app, series.body);
    expect((await job.reaches('failed')).error).toMatch(/10 calls in a row failed.*scraper answered 500/);
    expect(polls).toBe(20);
  });

  it.each([
    { name: 'an expired scrape', call: isBatch.scrapePoll, reply: { status: 404 }, error: /expired/, made: [2, 1] },
    { name: 'an expired upload', call: isBatch.uploadPoll, reply: { status: 404 }, error: /expired/, made: [1, 2] },
    {
      name: 'a failed scrape',
      call: isBatch.scrapePoll,
      reply: { json: { data: { status: 'failed', error: 'No images' } } },
      error: /scraper's batch failed: No images/,
      made: [2, 1],
    },
    {
      name: 'a refused upload',
      call: isBatch.upload,
      reply: { status: 400, json: { error: 'Bad title' } },
      error: /400: Bad title/,
      made: [1, 2],
    },
    {
      name: 'a ZIP that is gone',
      call: isBatch.uploadPoll,
      reply: { json: { status: 'failed', error: 'Failed to download ZIP: 404' } },
      error: /download ZIP/,
      made: [2, 2],
    },
    {
      name: 'a series that the backend lacks',
      call: listsLibrary,
      reply: { status: 404 },
      error: /backend/,
      made: [1, 1],
    },
  ])('by $name is retried, with the ZIP if there is one', async ({ call, reply, error, made }) => {
    const { app, series } = await start();
    failCalls(call, reply, 1);
    const job = await batchJob(app, series.body);
    expect((await job.reaches('failed')).error).toMatch(error);
    await job.retry();
    expect((await job.reaches('completed')).error).toBeNull();
    expect([series.published(), starts()]).toEqual([range(1, 5), made]);
  });

  it.each(['scrape', 'scrapePoll', 'upload', 'uploadPoll'])(
    'does not follow from a 429 to the %s, which is waited out',
    async (kind) => {
      const { app, series } = await start();
      failCalls(isBatch[kind], { status: 429, headers: { 'retry-after': '600' } }, 1);
      const job = await batchJob(app, series.body);
      await untilCalls(isBatch[kind]);
      await job.waitFor(({ progress_message }) => /^Waiting\. /.test(progress_message));
      await untilAtRest();
      expect(callsTo(isBatch[kind])).toHaveLength(1);
      await app.advance(11 * MINUTE_MS);
      await job.reaches('completed');
      expect(series.published()).toEqual(range(1, 5));
    },
  );

  it('of a chapter that goes by itself fails the job, and a retry mends it', async () => {
    const { app, series } = await start({ MAX_TASK_RETRIES: 0 }, { have: [1] });
    failCalls(is.upload, { status: 500 }, 1);
    const job = await batchJob(app, series.body);
    expect((await job.reaches('failed')).error).toMatch(/1 chapter\(s\) failed/);
    await job.retry();
    await job.reaches('completed');
    expect(series.published()).toEqual(range(1, 5));
  });
});

describe.each([
  { action: 'deleting the job', stop: (_app, job) => job.remove(), ended: untilNoJobIsStored },
  {
    action: 'blocking the series',
    stop: async (app, job) => app.update((await job.get()).manga_id, { blocked: true }),
    ended: (_app, job) => job.waitFor(({ status, error }) => status === 'completed' || /blocked/.test(error)),
  },
])('$action', ({ stop, ended }) => {
  async function startRegistered(shape = {}) {
    const started = await start({}, shape);
    await started.app.register({ ...started.series.body, auto_sync_enabled: false });
    return started;
  }

  it.each([
    { name: 'while the library is listed', call: listsLibrary, made: [0, 0] },
    { name: 'during the scrape', call: isBatch.scrapePoll, made: [1, 0] },
    { name: 'while chapters go one by one', call: is.zip, have: [1], made: [0, 0] },
  ])('$name starts nothing more', async ({ call, have = [], made }) => {
    const { app, series } = await startRegistered({ have });
    const release = holdCalls(call);
    const job = await batchJob(app, series.body);
    await untilCalls(call);
    await stop(app, job);
    release();
    await ended(app, job);
    await untilAtRest();
    expect([series.published(), starts()]).toEqual([have, made]);
  });

  it('lets an upload that has started end, and purges', async () => {
    const { app, series } = await startRegistered();
    const release = holdCalls(isBatch.upload);
    const job = await batchJob(app, series.body);
    await untilCalls(isBatch.upload);
    await stop(app, job);
    release();
    await ended(app, job);
    await untilCalls(is.purge);
    expect(series.published()).toEqual(range(1, 5));
  });

  it('repeats no upload that was turned away meanwhile', async () => {
    const { app, series } = await startRegistered();
    failCalls(isBatch.upload, { status: 429, headers: { 'retry-after': '1' } }, 1);
    const release = holdCalls(isBatch.upload);
    const job = await batchJob(app, series.body);
    await untilCalls(isBatch.upload);
    await stop(app, job);
    release();
    await ended(app, job);
    expect([series.published(), starts()]).toEqual([[], [1, 1]]);
  });
});

describe('with the folder library', () => {
  it('the whole range goes one by one', async () => {
    const { app, site } = await startWithSite();
    const series = site.addSeries({ slug: 'salt', title: 'Salt and Crow', chapters: [1, 2, 3] });
    const job = await batchJob(app, { manga_url: series.url, start_chapter: 2 });
    expect(await job.reaches('completed')).toMatchObject({ series_title: 'Salt and Crow', zip_url: null });
    expect(app.books().map(({ number }) => number)).toEqual([2, 3]);

    const empty = await batchJob(app, { manga_url: series.url, start_chapter: 9 });
    expect((await empty.reaches('completed')).progress_message).toMatch(/matches no chapter/);
  });
});
