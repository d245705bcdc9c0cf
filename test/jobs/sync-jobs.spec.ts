import { describe, expect, it } from '@jest/globals';
import { Database } from '../../src/database/database.js';
import { Task } from '../../src/sync/store/task.entity.js';
import { startWithSite, startWithUpstream } from '../support/app.js';
import { samePages } from '../support/files.js';
import { untilAtRest } from '../support/rest.js';
import { is, range } from '../support/upstream.js';
import { callsTo, failCalls, heal, holdCalls, until, untilCalls } from '../support/world.js';
import { syncJob } from './job.js';

const uploadOf = (number) => (call) => is.upload(call) && call.body.chapter_number === number;

async function start(settings = {}, shape = {}) {
  const { upstream, app } = await startWithUpstream(settings);
  return { upstream, app, series: upstream.addSeries({ slug: 'ranged', chapters: range(1, 6), ...shape }) };
}

describe('a range', () => {
  it('goes by position or by chapter number, and counts only what was missing', async () => {
    const { app, series } = await start({}, { chapters: range(11, 30), have: [14] });
    const byWeight = await syncJob(app, { ...series.body, start_weight: 3, end_weight: 6 });
    expect(await byWeight.reaches('completed')).toMatchObject({
      progress: { total: 3, completed: 3, failed: 0 },
      message: 'In the library already: 14.',
      tasks: [13, 15, 16].map((chapter_number) => ({ chapter_number, status: 'completed' })),
    });
    const byChapter = await syncJob(app, { ...series.body, start_chapter: 29 });
    await byChapter.reaches('completed');
    expect(series.published()).toEqual([13, 14, 15, 16, 29, 30]);

    const { jobs } = await app.ok('GET', '/sync-jobs?status=completed');
    expect(jobs.map(({ id }) => id)).toEqual([byChapter.id, byWeight.id]);
    expect([(await app.ok('GET', '/sync-jobs?status=failed')).total, (await app.ok('GET', '/manga')).total]).toEqual([
      0, 0,
    ]);
    await untilCalls(is.purge);
  });

  it("goes by the source's own weights where it has them", async () => {
    const chapters = [1, 2, 3].map((n) => ({
      title: `Chapter ${n}`,
      url: `https://comics.example/${n}`,
      weight: n * 100,
    }));
    const { app, series } = await start({}, { chapters });
    await (await syncJob(app, { ...series.body, start_weight: 150, end_weight: 200 })).reaches('completed');
    expect(series.published()).toEqual([2]);
  });

  it('that matches nothing completes, and says so', async () => {
    const { app, series } = await start();
    expect(await (await syncJob(app, { ...series.body, start_chapter: 7 })).reaches('completed')).toMatchObject({
      progress: { total: 0, completed: 0, failed: 0 },
      message: 'The range matches no chapter at the source.',
    });
  });

  it("leaves out the series' ignored chapters, but reaches below its start", async () => {
    const { app, series } = await start();
    await app.register({ ...series.body, auto_sync_enabled: false, start_chapter: 5, ignored_chapters: ['2-3'] });
    const job = await syncJob(app, { ...series.body, end_chapter: 4 });
    expect((await job.reaches('completed')).message).toBe('Ignored: 2–3.');
    expect(series.published()).toEqual([1, 4]);
  });

  it('is refused, by the name of the field, if it makes no sense', async () => {
    const { app, series } = await start();
    for (const [route, fields, named] of [
      ['/sync-jobs', { start_weight: 6, end_weight: 3 }, 'start_weight'],
      ['/sync-jobs', { start_chapter: 6, end_chapter: 3 }, 'start_chapter'],
      ['/sync-jobs', { end_weight: -1 }, 'end_weight'],
      ['/sync-jobs', { start_weight: 0, end_chapter: 3 }, 'end_chapter'],
      ['/sync-jobs', { manga_id: undefined }, 'manga_id'],
      ['/jobs', { start_chapter: 6, end_chapter: 3 }, 'start_chapter'],
      ['/jobs', { start_chapter: -1 }, 'start_chapter'],
      ['/jobs', { start_weight: 1 }, 'start_weight'],
      ['/jobs', { default_release_date: '2026-02-30' }, 'default_release_date'],
    ]) {
      const { status, json } = await app.call('POST', route, { ...series.body, ...fields });
      expect([status, json.error]).toEqual([400, expect.stringContaining(named)]);
    }
  });

  it('reaches the folder library, where a later registration finds it', async () => {
    const { app, site } = await startWithSite();
    const series = site.addSeries({ slug: 'salt', title: 'Salt and Crow', chapters: [1, 2, 3] });
    const done = await (await syncJob(app, { manga_url: series.url, end_chapter: 2 })).reaches('completed');
    expect([done.series_title, app.books().map(({ number }) => number)]).toEqual(['Salt and Crow', [1, 2]]);
    expect(samePages(app.books()[1].pages, series.pagesOf(2))).toBe(true);

    expect(await app.sync({ manga_url: series.url })).toMatchObject({
      manga_id: done.manga_id,
      sync_progress: { total: 1 },
    });
    expect(app.books().map(({ number }) => number)).toEqual([1, 2, 3]);
  });
});

describe('chapters that several want', () => {
  async function startContested() {
    const { app, series } = await start({ START_PAUSED: true });
    const early = await syncJob(app, { ...series.body, end_chapter: 4 });
    const late = await syncJob(app, { ...series.body, start_chapter: 3 });
    for (const job of [early, late]) await job.reaches('syncing');
    const register = async () => {
      const id = await app.register(series.body);
      await app.waitFor(id, ({ status }) => status === 'syncing');
      return id;
    };
    return { app, series, early, late, register };
  }

  it('have one task each, and count for everyone', async () => {
    const { app, series, early, late, register } = await startContested();
    const id = await register();
    expect(await app.get(Database).read.count(Task)).toBe(6);
    expect((await early.get()).waiting_for).toMatch(/paused/);
    await app.ok('POST', '/resume');
    for (const job of [early, late]) expect((await job.reaches('completed')).progress.completed).toBe(4);
    expect((await app.waitForStatus(id)).sync_progress.completed).toBe(6);
    expect([series.published(), callsTo(is.upload).length]).toEqual([range(1, 6), 6]);
  });

  it('go on for the other job when one is deleted', async () => {
    const { app, series, early, late } = await startContested();
    await early.remove();
    await app.ok('POST', '/resume');
    await late.reaches('completed');
    expect([series.published(), await app.get(Database).read.count(Task)]).toEqual([range(3, 6), 4]);
  });

  it('go on for the series when its jobs are deleted', async () => {
    const { app, series, early, late, register } = await startContested();
    const id = await register();
    for (const job of [early, late]) await job.remove();
    await app.ok('POST', '/resume');
    await app.waitForStatus(id);
    expect(series.published()).toEqual(range(1, 6));
  });

  it('go on for a job when the series is deleted', async () => {
    const { app, series, early, late, register } = await startContested();
    await late.remove();
    await app.ok('DELETE', `/manga/${await register()}`);
    await app.ok('POST', '/resume');
    await early.reaches('completed');
    expect([series.published(), await app.get(Database).read.count(Task)]).toEqual([range(1, 4), 4]);
  });

  it('stop when the job that revived them is deleted, and a job that had failed still gets them on retry', async () => {
    const { app, series } = await start({ MAX_TASK_RETRIES: 0 });
    failCalls((call) => is.upload(call) && call.body.chapter_number > 1, { status: 500 });
    const failed = await syncJob(app, series.body);
    await failed.reaches('failed');
    heal();
    await app.ok('POST', '/pause');
    const second = await syncJob(app, series.body);
    await second.reaches('syncing');
    await second.remove();
    await until('nothing to wait', async () => (await app.ok('GET', '/overview')).chapters_waiting === 0);

    await app.ok('POST', '/resume');
    await failed.retry();
    await failed.reaches('completed');
    expect(series.published()).toEqual(range(1, 6));
  });
});

describe('limits', () => {
  it('let MAX_CONCURRENT_SYNC_JOBS run, and the rest follow by priority, then age', async () => {
    const { app, upstream, series } = await start({ MAX_CONCURRENT_SYNC_JOBS: 1 }, { chapters: [1] });
    const release = holdCalls(is.zip);
    const jobs = [await syncJob(app, series.body)];
    await untilCalls(is.zip);
    for (const [slug, priority] of Object.entries({ older: 0, newer: 0, urgent: 5 })) {
      jobs.push(await syncJob(app, { ...upstream.addSeries({ slug, chapters: [1] }).body, priority }));
      app.clock.advance(10);
    }
    await untilAtRest();
    expect((await app.ok('GET', '/sync-jobs?status=pending')).total).toBe(3);
    release();
    for (const job of jobs) await job.reaches('completed');
    expect(callsTo(is.zip).map(({ body }) => body.seriesTitle)).toEqual(['ranged', 'urgent', 'older', 'newer']);
  });

  it('give no place to a job whose domain is switched off', async () => {
    const { app, upstream, series } = await start({ MAX_CONCURRENT_SYNC_JOBS: 1 }, { chapters: [1] });
    await app.setDomain('off.example', 0, 1, { is_active: false });
    const waiting = await syncJob(app, upstream.addSeries({ domain: 'off.example', slug: 'off', chapters: [1] }).body);
    expect((await waiting.reaches('scanning')).waiting_for).toMatch(/switched off/);
    await (await syncJob(app, series.body)).reaches('completed');
    await app.setDomain('off.example', 0, 1, { is_active: true });
    await waiting.reaches('completed');
  });

  it.each([
    { name: 'MAX_CONCURRENT_SYNC_CHAPTERS', ofJob: 2, ofDomain: 5 },
    { name: "the domain's limit", ofJob: 5, ofDomain: 2 },
  ])('keep a job within $name', async ({ ofJob, ofDomain }) => {
    const { app, series } = await start({ MAX_CONCURRENT_SYNC_CHAPTERS: ofJob });
    await app.setDomain('comics.example', 0, ofDomain);
    const release = holdCalls(is.zip);
    const job = await syncJob(app, series.body);
    await untilCalls(is.zip, 2);
    await untilAtRest();
    expect(
      callsTo(is.zip)
        .map(({ body }) => body.chapterNumber)
        .sort(),
    ).toEqual(['1', '2']);
    release();
    await job.reaches('completed');
  });
});

describe('a job', () => {
  it('fails with the cause, and a retry fetches only what failed', async () => {
    const { app, series } = await start();
    failCalls(uploadOf(2), { status: 500 });
    const job = await syncJob(app, { ...series.body, end_chapter: 3 });
    expect(await job.reaches('failed')).toMatchObject({
      progress: { total: 3, completed: 2, failed: 1 },
      error: expect.stringMatching(/Chapter 2: The uploader answered 500/),
    });
    heal();
    await job.retry();
    expect(await job.reaches('completed')).toMatchObject({
      progress: { total: 3, completed: 3, failed: 0 },
      error: null,
    });
    expect([series.published(), callsTo(is.zip).length]).toEqual([[1, 2, 3], 3]);
    expect((await app.call('POST', `${job.path}/retry`)).status).toBe(400);
  });

  it('fails if its scan does, and a retry scans again', async () => {
    const { app, series } = await start();
    failCalls(is.list, { status: 500 });
    const job = await syncJob(app, series.body);
    expect((await job.reaches('failed')).error).toMatch(/scraper.*500/);
    heal();
    await job.retry();
    await job.reaches('completed');
    expect(series.published()).toEqual(range(1, 6));
  });

  it.each([
    { name: 'its scan', call: is.list },
    { name: 'its chapters', call: is.zip },
  ])('breaks off $name when it is deleted, and frees its place', async ({ call }) => {
    const { app, series } = await start({ MAX_CONCURRENT_SYNC_JOBS: 1, MAX_CONCURRENT_SYNC_CHAPTERS: 1 });
    failCalls(call, 'hang', 1);
    const job = await syncJob(app, series.body);
    const [hanging] = await untilCalls(call);
    const next = await syncJob(app, { ...series.body, start_chapter: 6 });
    await job.remove();
    await until('the request to be broken off', () => hanging.endedAt);
    await next.reaches('completed');
    expect([series.published(), await job.exists()]).toEqual([[6], false]);
  });

  it('goes on after a restart', async () => {
    const { app, series } = await start();
    failCalls(uploadOf(4), 'hang', 1);
    const job = await syncJob(app, series.body);
    await untilCalls(uploadOf(4));
    await app.restart();
    expect((await job.reaches('completed')).progress).toEqual({ total: 6, completed: 6, failed: 0 });
    expect(series.published()).toEqual(range(1, 6));
  });

  it('drops a chapter that is ignored meanwhile', async () => {
    const { app, series } = await start({ START_PAUSED: true });
    const id = await app.register({ ...series.body, auto_sync_enabled: false });
    const job = await syncJob(app, series.body);
    await job.reaches('syncing');
    await app.update(id, { ignored_chapters: ['1-4'] });
    await app.ok('POST', '/resume');
    expect((await job.reaches('completed')).progress.total).toBe(2);
    expect(series.published()).toEqual([5, 6]);
  });

  it('fails when its series is blocked, and none is made or retried until that is lifted', async () => {
    const { app, series } = await start({ START_PAUSED: true });
    const id = await app.register({ ...series.body, auto_sync_enabled: false });
    const job = await syncJob(app, series.body);
    await job.reaches('syncing');
    await app.update(id, { blocked: true });
    expect(await job.get()).toMatchObject({ status: 'failed', error: 'The series was blocked.' });
    expect(await app.get(Database).read.count(Task)).toBe(0);
    for (const [path, body] of [['/sync-jobs', series.body], ['/jobs', series.body], [`${job.path}/retry`]]) {
      expect((await app.call('POST', path, body)).status).toBe(409);
    }

    await app.update(id, { blocked: false });
    await app.ok('POST', '/resume');
    await job.retry();
    await job.reaches('completed');
    expect(series.published()).toEqual(range(1, 6));
  });

  it('waits for a domain that is switched off, and follows it when it moves', async () => {
    const { app, upstream, series } = await start();
    upstream.addSeries({ domain: 'moved.example', slug: 'ranged', chapters: [1, 2], mangaId: series.mangaId });
    await app.setDomain('comics.example', 0, 3, { is_active: false });
    await app.setDomain('moved.example', 0, 3);
    const job = await syncJob(app, series.body);
    await job.waitFor(({ waiting_for }) => waiting_for === 'comics.example is switched off.');
    await app.ok('PUT', '/manga/update-domain', { old_domain: 'comics.example', new_domain: 'moved.example' });
    expect((await job.reaches('completed')).manga_url).toBe('https://moved.example/manga/ranged/');
    expect(series.published()).toEqual([1, 2]);
  });
});
